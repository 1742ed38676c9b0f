"""OmniPath's tables of interactions, of enzymes and substrates, and of complexes."""

import re
from collections.abc import Iterable, Iterator
from itertools import product

from ..formats.tables import Header, Row, flag, keyword
from .facts import Fact
from .relations import (
    NOT_PROTEIN,
    NOTE,
    Outcome,
    bounded,
    citing,
    complex_of,
    incomplete,
    modification,
    process,
    regulation,
)

INTERACTIONS_LAYOUT = Header(
    [
        ("sourcegenesymbol", "source"),
        ("targetgenesymbol", "target"),
        ("isstimulation", "consensusstimulation"),
        ("isinhibition", "consensusinhibition"),
    ],
    [
        "references",
        "source",
        "target",
        "isdirected",
        "type",
        "entitytypesource",
        "entitytypetarget",
    ],
)
ENZYMES_LAYOUT = Header(
    [
        ("enzymegenesymbol", "enzyme"),
        ("substrategenesymbol", "substrate"),
        "modification",
    ],
    ["references"],
)
COMPLEXES_LAYOUT = Header(["componentsgenesymbols"], ["references"])
COMPLEX = "COMPLEX:"
SMALL_MOLECULES = {"smallmoleculeprotein", "smallmolecule", "drug"}


def read_interactions(rows: Iterable[Row]) -> Iterator[Outcome]:
    for where, cells in rows:
        a, b, stimulates, inhibits, references, a_id, b_id, directed, *types = cells
        a, b = a or a_id, b or b_id
        if not (b or stimulates or inhibits):
            yield NOTE
        elif not (a and b):
            raise incomplete(where, "an OmniPath", "a source and a target")
        # Small molecules go by their numbers in PubChem.
        elif (a_id or a).isdigit() or SMALL_MOLECULES & set(map(keyword, types)):
            yield NOT_PROTEIN
        else:
            signs = [1] * flag(where, stimulates) + [-1] * flag(where, inhibits)
            if not signs and flag(where, directed or "1"):
                signs = [0]
            on_expression = keyword(types[0]).endswith("transcriptional")
            pairs = product(_members(a, a_id), _members(b, b_id))
            facts = (f for pair in pairs for f in _facts(*pair, signs, on_expression))
            yield _citing(references, bounded(facts))


def _citing(references: str, outcome: Outcome) -> Outcome:
    """Each PMID stands after the resource that cited it: "SIGNOR:123;HPRD:456"."""
    return citing(re.sub("[^;]*:", "", references), outcome)


def _members(name: str, id_: str = "") -> list[str]:
    """A complex is written "JUN_FOS", with the id "COMPLEX:P05412_P01100"."""
    if id_ and not id_.upper().startswith(COMPLEX):
        return [name]
    return list(filter(None, name.rpartition(":")[2].split("_")))


def _facts(a: str, b: str, signs: list[int], on_expression: bool) -> list[Fact]:
    theme = process("expression", b) if on_expression else b
    return [regulation(sign, a, theme) for sign in signs] or [process("binding", a, b)]


def read_enzymes(rows: Iterable[Row]) -> Iterator[Outcome]:
    for where, (enzyme, substrate, kind, references) in rows:
        if not (substrate or kind):
            yield NOTE
        elif not (enzyme and substrate and kind):
            needs = "an enzyme, a substrate and a modification"
            raise incomplete(where, "an OmniPath", needs)
        else:
            pairs = product(_members(enzyme), _members(substrate))
            facts = (f for pair in pairs for f in modification(keyword(kind), *pair))
            outcome = bounded(facts) or f"no event type for {kind.lower()}"
            yield _citing(references, outcome)


def read_complexes(rows: Iterable[Row]) -> Iterator[Outcome]:
    for _, (components, references) in rows:
        members = _members(components)
        yield _citing(references, complex_of(members)) if members else NOTE
