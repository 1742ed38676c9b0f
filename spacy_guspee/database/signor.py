"""SIGNOR's tables of causal interactions, in either layout."""

from collections.abc import Iterable, Iterator

from ..errors import InputError
from ..formats.tables import Header, Row, keyword
from .facts import Fact
from .relations import NOT_PROTEIN, Outcome, process, regulation

LAYOUT = Header(["entitya", "typea", "entityb", "typeb", "effect", "mechanism"])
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
PHOSPHORYLATION_SIGNS = {"phosphorylation": 1, "dephosphorylation": -1}


def read_signor(rows: Iterable[Row]) -> Iterator[Outcome]:
    for where, (a, type_a, b, type_b, effect, mechanism) in rows:
        if not (type_a or b or type_b or effect):
            yield "a note"
        elif not (a and type_a and b and type_b):
            raise InputError(
                f"{where}: a SIGNOR row needs ENTITYA, TYPEA, ENTITYB and TYPEB. "
                "Mend or delete the row."
            )
        elif not {keyword(type_a), keyword(type_b)} <= GENE_PRODUCTS:
            yield NOT_PROTEIN
        elif keyword(effect) == "formcomplex":
            yield "a subunit and its own complex"
        else:
            yield _facts(a, b, keyword(effect), keyword(mechanism))


def _facts(a: str, b: str, effect: str, mechanism: str) -> list[Fact]:
    sign = effect.startswith("upregulates") - effect.startswith("downregulates")
    facts = []
    if mechanism in PHOSPHORYLATION_SIGNS:
        # The effect is the consequence for B, not the sign of its phosphorylation.
        sign_of_step = PHOSPHORYLATION_SIGNS[mechanism]
        facts.append(regulation(sign_of_step, a, process("phosphorylation", b)))
    if mechanism == "binding":
        facts.append(process("binding", a, b))
    if "stabilization" in effect + mechanism:
        facts.append(regulation(-sign, a, process("degradation", b)))
    facts = facts or [regulation(sign, a, b)]
    if mechanism.startswith("transcriptional") or effect.endswith("pression"):
        facts.append(regulation(sign, a, process("expression", b)))
    return facts
