"""What an abbreviation stands for, once its text has defined it."""

import re

from ..definitions import long_form
from ..events.structures import Identifier
from .lexicon import Identifiers, Names

PROTEIN_WORD = re.compile(
    r"\b(factor|protein|receptor|gene|antigen|ligand|molecule|inhibitor|subunit|enzyme"
    r"|hormone|transporter|channel|peptide|chain|complex|activator|regulator|family"
    r"|\w+(?<!dise)(?<!rele)(?<!ph)(?<!cre)(?<!\bb)(?<!\bc)ase|\w+kine?)s?\b",
    re.I,
)


def defined_meaning(names: Names, short: str, long: str) -> Identifiers:
    """Return what a short form stands for in a text that defines it as the long form."""
    candidates, defined = names.lookup(short), names.lookup(long)
    if names.is_overridden(short):
        return candidates
    is_guess = not names.is_listed(long)
    if is_guess and candidates and candidates[0].name == short:
        defined = tuple(found for found in candidates if found in defined)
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
    return gene is not None and long_form(short, gene.description) is not None


def _stems(name: str) -> set[str]:
    """Return the beginnings of the words that tell one gene's name from another's."""
    words = re.findall("[a-z]{4,}", name.lower())
    return {
        word[:6]
        for word in words
        if not PROTEIN_WORD.fullmatch(word) or word.endswith("ase")
    }
