"""SIGNOR's tables of causal interactions, with either header or, from its API, none."""

from collections.abc import Iterable, Iterator

from ..formats.tables import Header, Row, Shape, keyword
from .facts import Fact
from .relations import (
    NOT_PROTEIN,
    NOTE,
    Outcome,
    citing,
    incomplete,
    modification,
    process,
    regulation,
)

LAYOUT = Header(
    ["entitya", "typea", "entityb", "typeb", "effect", "mechanism"], ["pmid"]
)
# The tables of complexes and of families list members, not interactions.
MEMBERS_LAYOUT = Header(["signorid", "listofentities"])
GENE_PRODUCTS = {
    "protein",
    "proteinfamily",
    "complex",
    "fusionprotein",
    "mirna",
    "ncrna",
}
EFFECTS = ("upregulates", "downregulates", "formcomplex", "unknown")
# The same columns in the answer of getData.php, which has no header.
BARE_LAYOUT = Shape(
    lambda cells: (
        keyword(cells[8]).startswith(EFFECTS)
        and not GENE_PRODUCTS.isdisjoint([keyword(cells[1]), keyword(cells[5])])
    ),
    width=22,
    columns=(0, 1, 4, 5, 8, 9, 21),
)


def read_members(rows: Iterable[Row]) -> Iterator[Outcome]:
    return ("a list of members, not an interaction" for _ in rows)


def read_signor(rows: Iterable[Row]) -> Iterator[Outcome]:
    for where, (a, type_a, b, type_b, effect, mechanism, pmid) in rows:
        if not (type_a or b or type_b or effect):
            yield NOTE
        elif not (a and type_a and b and type_b):
            raise incomplete(where, "a SIGNOR", "ENTITYA, TYPEA, ENTITYB and TYPEB")
        elif not {keyword(type_a), keyword(type_b)} <= GENE_PRODUCTS:
            yield NOT_PROTEIN
        elif keyword(effect) == "formcomplex":
            yield "a subunit and its own complex"
        else:
            yield citing(pmid, causal_facts(a, b, keyword(effect), keyword(mechanism)))


def causal_facts(a: str, b: str, effect: str, mechanism: str) -> list[Fact]:
    """A row states a mechanism, and its effect: the consequence for B."""
    sign = effect.startswith("upregulates") - effect.startswith("downregulates")
    facts = modification(mechanism, a, b)
    if mechanism == "binding":
        facts.append(process("binding", a, b))
    if mechanism == "relocalization":
        facts.append(regulation(0, a, process("transport", b)))
    if "stabilization" in effect + mechanism:
        facts.append(regulation(-sign, a, process("degradation", b)))
    if sign or not facts:
        facts.append(regulation(sign, a, b))
    if mechanism.startswith("transcriptional") or effect.endswith("pression"):
        facts.append(regulation(sign, a, process("expression", b)))
    return facts
