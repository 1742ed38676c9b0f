"""The share of events from raw text that survive a change of spelling throughout."""

import random
import re
import sys
import textwrap
from collections import Counter
from collections.abc import Callable
from functools import partial

from spacy.tokens import Doc

import spacy_guspee
from spacy_guspee.events.structures import Event, Mention
from spacy_guspee.pipeline.loading import Recipe, load_for_extraction

from .experiment import gold, percent, print_table

GREEK = dict(zip(["alpha", "beta", "gamma", "delta", "kappa"], "αβγδκ", strict=True))
GREEK_NAME = re.compile("|".join(GREEK))
LONG_WORD = re.compile(r"\b[A-Za-z][a-z]{7,}\b")


def wrapped(text: str) -> str:
    return "\r\n".join(
        line
        for paragraph in text.split("\n")
        for line in textwrap.wrap(paragraph, 80, break_long_words=False)
    )


def broken(mark: str, text: str) -> str:
    """Put the mark at a random place in every word of eight or more letters."""
    rng = random.Random(0)

    def cut(word: re.Match[str]) -> str:
        place = rng.randint(2, len(word[0]) - 3)
        return word[0][:place] + mark + word[0][place:]

    return LONG_WORD.sub(cut, text)


CHANGES: dict[str, Callable[[str], str]] = {
    "wrapped at 80 columns, CRLF": wrapped,
    "double spaces": partial(re.sub, " ", "  "),
    "no-break spaces": partial(re.sub, " ", "\xa0"),
    "Greek letters": partial(GREEK_NAME.sub, lambda name: GREEK[name[0]]),
    **{f"U+{ord(dash):X} for hyphens": partial(re.sub, "-", dash) for dash in "‐‑–"},
    "a line end after every hyphen": partial(re.sub, r"(?<=\w)-(?=\w)", "-\n"),
    "a hyphenated line end in every long word": partial(broken, "-\n"),
    "a soft hyphen in every long word": partial(broken, "\xad"),
}


def letters(text: str) -> str:
    """Return what no change touches."""
    return GREEK_NAME.sub(lambda name: GREEK[name[0]], re.sub(r"[\W_]", "", text))


def described(doc: Doc) -> Counter[object]:
    text = doc.text

    def describe(value: Event | Mention) -> object:
        if isinstance(value, Mention):
            return len(letters(text[: value.start_char])), letters(value.text)
        arguments = tuple((role, describe(inner)) for role, inner in value.arguments)
        marks = value.negated, value.speculated
        return value.type, describe(value.trigger), arguments, marks

    return Counter(map(describe, doc._.events))


def main(part: str = "devel") -> None:
    texts = [document.text for document in gold(part)]
    columns = []
    for nlp in (spacy_guspee.load(), load_for_extraction(Recipe())):
        before = list(map(described, nlp.pipe(texts)))
        kept = (
            map(
                Counter.__and__,
                before,
                map(described, nlp.pipe(map(change, texts))),
                strict=True,
            )
            for change in CHANGES.values()
        )
        total = sum(map(Counter.total, before))
        columns.append(percent(*(sum(map(Counter.total, k)) / total for k in kept)))
    print_table(
        ["Change", "`load()`", "`guspee extract`"], zip(CHANGES, *columns, strict=True)
    )


if __name__ == "__main__":
    main(*sys.argv[1:])
