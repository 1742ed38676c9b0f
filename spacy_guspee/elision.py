"""Names that leave out the start of the one before: "ERK1/2", "IL-4, -5 and -13"."""

import re

GREEK = "alpha|beta|gamma|delta|epsilon|zeta|theta"
ENDING = rf"(?:\d{{1,3}}(?:{GREEK}|[A-Za-z])?|(?:{GREEK})\d?|[A-Za-z]\d?)"
ELIDED = re.compile(rf"-?{ENDING}")
SEPARATOR = re.compile(r"/|,? (?:and/or|and|or|but not) |, ")
# By an elided name's first character: what it stands in place of.
NUMBER = re.compile(rf"\d+(?:-?(?:{GREEK})|[A-Za-z])?(?:-[35]p)?\Z")
LETTER = re.compile(rf"(?:{GREEK})\d?\Z|(?:(?<=[\W\d])[a-z]|(?<=[\W\da-z])[A-Z])\d?\Z")


def completed(elided: str, previous: str) -> str | None:
    """Return "IL-5" for "-5" after "IL-4"; None if the two do not fit."""
    ending = elided.lstrip("-")
    replaced = (NUMBER if ending[0].isdigit() else LETTER).search(previous)
    if not (replaced and replaced.start() and replaced[0] != ending):
        return None
    is_alike = ending[0].isdigit() or (
        (ending[0].isupper(), len(ending) > 2)
        == (replaced[0][0].isupper(), len(replaced[0]) > 2)
    )
    return previous[: replaced.start()] + ending if is_alike else None
