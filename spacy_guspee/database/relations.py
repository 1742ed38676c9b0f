"""The facts that pathway databases' relations stand for, in GENIA's event types."""

from ..events.schema import GENIA_SIGNS, genia_types
from .facts import Fact

# What a reader makes of one row: its facts, or why it is skipped.
Outcome = list[Fact] | str
NOT_PROTEIN = "a chemical, phenotype or other participant that is no protein"
# A row over large complexes says little of any one pair of their members.
MAX_ROW_FACTS = 1000
TOO_LARGE = f"complexes that would give over {MAX_ROW_FACTS} facts"

REGULATIONS = {
    sign: (name,) if sign else tuple(sorted(GENIA_SIGNS))
    for name, sign in GENIA_SIGNS.items()
}
PROCESSES = {
    "expression": ("Gene_expression", "Transcription"),
    "phosphorylation": ("Phosphorylation",),
    "transport": ("Localization",),
    "degradation": ("Protein_catabolism",),
    "binding": ("Binding",),
    "state-change": tuple(sorted(genia_types({}))),
}


def process(name: str, *themes: str) -> Fact:
    arguments = sorted((("Theme", theme) for theme in themes), key=repr)
    return Fact(PROCESSES[name], tuple(arguments))


def regulation(sign: int, cause: str, theme: str | Fact) -> Fact:
    """Sign 0 leaves the type open, so that the fact supports either sign."""
    return Fact(REGULATIONS[sign], (("Cause", cause), ("Theme", theme)))
