"""The facts that pathway databases' relations stand for, in GENIA's event types."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import combinations, islice

from ..errors import InputError
from ..events.relations import BINDS, GENERAL, Relation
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
    "transport": ("Localization",),
    "degradation": ("Protein_catabolism",),
    "binding": ("Binding",),
    "state-change": tuple(sorted(GENIA.names)),
}
MODIFICATIONS = (
    "phosphorylation",
    "ubiquitination",
    "acetylation",
    "methylation",
    "sumoylation",
    "cleavage",
    "neddylation",
    "palmitoylation",
    "glycosylation",
    "hydroxylation",
    "adp-ribosylation",
    "prenylation",
)
# What a database's or a list's `increases-X-of` may name. "modification" is any other.
NAMED_ASPECTS = (*PROCESSES, *MODIFICATIONS, "modification")
REACTIONS = {name.replace("-", ""): name for name in MODIFICATIONS} | {
    "ribosylation": "adp-ribosylation",
    "farnesylation": "prenylation",
    "geranylgeranylation": "prenylation",
}
# As in "polyubiquitination" and "trimethylation".
MODIFYING = re.compile(f"(de)?(?:mono|di|tri|poly)?({'|'.join(REACTIONS)})")
PMID = re.compile(
    r"(?:^|[;,|\s])(?:(?:pubmed|pmid):?\s?)?([1-9]\d{0,8})(?:\.0)?(?=$|[;,|\s(])", re.I
)
PMID_COLUMN = "(interaction)?(pmid|pubmed(id)?)s?|references?(pmid)?"


@lru_cache(1 << 14)
def process(name: str, *themes: str) -> Fact:
    """A process that GENIA lacks is spelled as in the EPI corpus: "Ubiquitination"."""
    types = PROCESSES.get(name) or [name.capitalize()]
    return sorted_fact(types, (("Theme", theme) for theme in themes))


def regulation(sign: int, cause: str, theme: str | Fact) -> Fact:
    """Sign 0 leaves the type open, so that the fact supports either sign."""
    return Fact(REGULATIONS[sign], (("Cause", cause), ("Theme", theme)))


def flat_fact(source: str, relation: Relation, target: str) -> Fact:
    """Return the fact that flattens to the relation."""
    if relation == BINDS:
        return process("binding", source, target)
    aspect, sign = relation
    theme = target if aspect == GENERAL else process(aspect, target)
    return regulation(sign, source, theme)


def modifying(kind: str) -> Relation | None:
    """Return what a reaction such as "deacetylation" does, if it is a modification."""
    found = MODIFYING.fullmatch(kind)
    return Relation(REACTIONS[found[2]], -1 if found[1] else 1) if found else None


def modification(kind: str, enzyme: str, substrate: str) -> list[Fact]:
    """Return nothing for a modification that has no event type."""
    relation = modifying(kind)
    return [flat_fact(enzyme, relation, substrate)] if relation else []


def citing(references: str, outcome: Outcome) -> Outcome:
    """references: A cell such as `123;456`, or `pubmed:123|doi:10.1/x`."""
    if isinstance(outcome, str) or not (documents := _pmids(references)):
        return outcome
    return [Fact(fact.types, fact.arguments, documents) for fact in outcome]


@lru_cache(1 << 12)
def _pmids(references: str) -> tuple[str, ...]:
    return tuple(sorted(set(PMID.findall(references))))


def complex_of(members: Sequence[str]) -> Outcome:
    groups = combinations(members, min(len(members), 2))
    return bounded(process("binding", *group) for group in groups)


def bounded(facts: Iterable[Fact]) -> Outcome:
    first = list(islice(facts, MAX_ROW_FACTS + 1))
    return TOO_LARGE if len(first) > MAX_ROW_FACTS else first


def incomplete(where: str, name: str, needs: str) -> InputError:
    return InputError(f"{where}: {name} row needs {needs}. Mend or delete the row.")
