"""The facts that pathway databases' relations stand for, in GENIA's event types."""

from collections.abc import Iterable, Sequence
from itertools import combinations, islice

from ..errors import InputError
from ..events.schema import GENIA, GENIA_SIGNS
from .facts import Fact, sorted_fact

# What a reader makes of one row: its facts, or why it is skipped.
Outcome = list[Fact] | str
NOT_PROTEIN = "a chemical, phenotype or other participant that is no protein"
# A row over large complexes says little of any one pair of their members.
MAX_ROW_FACTS = 1000
TOO_LARGE = f"complexes that would give over {MAX_ROW_FACTS} facts"
NOTE = "a note"
GENETIC = "a genetic interaction, which is no binding"
COLOCALIZED = "a colocalization, which is no binding"
UNNAMED = "a participant without a name"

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
    "state-change": tuple(sorted(GENIA.names)),
}
PHOSPHORYLATION_SIGNS = {"phosphorylation": 1, "dephosphorylation": -1}


def process(name: str, *themes: str) -> Fact:
    return sorted_fact(PROCESSES[name], (("Theme", theme) for theme in themes))


def regulation(sign: int, cause: str, theme: str | Fact) -> Fact:
    """Sign 0 leaves the type open, so that the fact supports either sign."""
    return Fact(REGULATIONS[sign], (("Cause", cause), ("Theme", theme)))


def modification(kind: str, enzyme: str, substrate: str) -> list[Fact]:
    """Return nothing for a modification that has no event type."""
    sign = PHOSPHORYLATION_SIGNS.get(kind)
    return (
        [regulation(sign, enzyme, process("phosphorylation", substrate))]
        if sign
        else []
    )


def complex_of(members: Sequence[str]) -> Outcome:
    groups = combinations(members, min(len(members), 2))
    return bounded(process("binding", *group) for group in groups)


def bounded(facts: Iterable[Fact]) -> Outcome:
    first = list(islice(facts, MAX_ROW_FACTS + 1))
    return TOO_LARGE if len(first) > MAX_ROW_FACTS else first


def incomplete(where: str, name: str, needs: str) -> InputError:
    return InputError(f"{where}: {name} row needs {needs}. Mend or delete the row.")
