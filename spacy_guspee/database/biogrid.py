"""BioGRID's own tables, TAB 2 and TAB 3."""

from collections.abc import Iterable, Iterator

from ..formats.tables import Header, Row, keyword
from .relations import (
    COLOCALIZED,
    GENETIC,
    NOTE,
    UNNAMED,
    Outcome,
    citing,
    incomplete,
    modification,
    process,
)

LAYOUT = Header(
    [
        "officialsymbolinteractora",
        "officialsymbolinteractorb",
        "experimentalsystemtype",
    ],
    ["experimentalsystem(name)?", "modification", "publicationsource|pubmedid"],
)


def read_biogrid(rows: Iterable[Row]) -> Iterator[Outcome]:
    for where, (a, b, kind, system, change, source) in rows:
        if not (b or kind):
            yield NOTE
        elif not (a and b and keyword(kind) in ("physical", "genetic")):
            raise incomplete(where, "a BioGRID", "two symbols, and physical or genetic")
        elif keyword(kind) == "genetic":
            yield GENETIC
        elif keyword(system) == "colocalization":
            yield COLOCALIZED
        elif "-" in (a, b):
            yield UNNAMED
        else:
            # In a biochemical activity the bait, A, modifies the hit.
            facts = [process("binding", a, b), *modification(keyword(change), a, b)]
            yield citing(source, facts)
