"""Abbreviations that a text defines, after Schwartz and Hearst (2003)."""

import re
from collections.abc import Collection

from ..events.structures import Identifier
from .lexicon import Identifiers, Names

BRACKETED = re.compile(r"\s[(\[]([^()\[\],;]{2,80})[)\],;]")
CLAUSE_END = re.compile(r"[.;:]\s|[()\[\]]")
MAX_SHORT = 12  # characters
MAX_LONG = 200
PROTEIN_WORD = re.compile(
    r"\b(factor|protein|receptor|gene|antigen|ligand|molecule|inhibitor|subunit|enzyme"
    r"|hormone|transporter|channel|peptide|chain|complex|activator|regulator|family"
    r"|\w+(?<!dise)(?<!rele)(?<!ph)(?<!cre)(?<!\bb)(?<!\bc)ase|\w+kine?)s?\b",
    re.I,
)


def find_definitions(text: str, wanted: Collection[str]) -> dict[str, str]:
    """Return the first long form of each wanted short form that the text defines."""
    found: dict[str, str] = {}
    for match in BRACKETED.finditer(text):
        inside = match[1].strip()
        before = text[max(0, match.start() - MAX_LONG) : match.start()]
        last_word = before.rpartition(" ")[2]
        if inside in wanted and (long := _long_form(inside, before)):
            found.setdefault(inside, long)
        elif last_word in wanted and _long_form(last_word, inside) == inside:
            found.setdefault(last_word, inside)
    return found


def _long_form(short: str, before: str) -> str | None:
    """Match the short form's characters from the right; the first must start a word."""
    characters = [c for c in short.lower() if c.isalnum()]
    if len(short) > MAX_SHORT or len(characters) < 2:
        return None
    limit = min(len(characters) + 5, 2 * len(characters))
    window = " ".join(CLAUSE_END.split(before)[-1].split()[-limit:])
    place = len(window)
    for number, character in reversed(list(enumerate(characters))):
        place -= 1
        while place >= 0 and (
            window[place].lower() != character
            or (number == 0 and place > 0 and window[place - 1].isalnum())
        ):
            place -= 1
        if place < 0:
            return None
    long = window[place:]
    return long if len(long) > len(short) + 2 and short not in long.split() else None


def defined_meaning(names: Names, short: str, long: str) -> Identifiers:
    """Return what a short form stands for in a text that defines it as the long form."""
    candidates, defined = names.lookup(short), names.lookup(long)
    if names.is_overridden(short):
        return candidates
    if defined or names.is_overridden(long):
        return tuple(found for found in candidates if found in defined) or defined
    words = _stems(long)
    shared = {
        found: len(words & _stems(gene.description))
        for found in candidates
        if (gene := names.gene(found.id))
    }
    if most := max(shared.values(), default=0):
        return tuple(found for found, count in shared.items() if count == most)
    # Only a few bare capitals coincide by chance: "aortic regurgitation (AR)".
    if len(short) > 4 or not (short.isalpha() and short.isupper() and words):
        return candidates
    *_, head = [long, *re.findall(r"\w{3,}", long)]
    if not PROTEIN_WORD.fullmatch(head):
        return ()
    return tuple(found for found in candidates if not _spells(names, found, short))


def _spells(names: Names, found: Identifier, short: str) -> bool:
    """Tell whether a gene's own name spells the short form out: "catalase" for CAT."""
    gene = names.gene(found.id)
    return gene is not None and _long_form(short, gene.description) is not None


def _stems(name: str) -> set[str]:
    """Return the beginnings of the words that tell one gene's name from another's."""
    words = re.findall("[a-z]{4,}", name.lower())
    return {
        word[:6]
        for word in words
        if not PROTEIN_WORD.fullmatch(word) or word.endswith("ase")
    }
