"""SIF, and Pathway Commons' extended SIF: `A relation B` on each row."""

from collections.abc import Iterable, Iterator

from ..errors import InputError
from ..formats.tables import SEPARATORS, Header, Row, Shape, keyword
from .facts import Fact
from .relations import NOT_PROTEIN, PROCESSES, Outcome, process, regulation

SIGNS = {
    **dict.fromkeys(["activates", "activation", "activate", "stimulates"], 1),
    **dict.fromkeys(["increases", "induces", "up-regulates"], 1),
    **dict.fromkeys(["inhibits", "inhibition", "inhibit", "represses"], -1),
    **dict.fromkeys(["decreases", "down-regulates"], -1),
    **dict.fromkeys(["regulates", "controls"], 0),
}
# Each relation's sign, and the process that it regulates, if any.
REGULATING: dict[str, tuple[int, str | None]] = {
    **{word: (sign, None) for word, sign in SIGNS.items()},
    **{
        f"{verb}-{name}-of": (SIGNS[verb], name)
        for verb in ("increases", "decreases", "controls")
        for name in PROCESSES
    },
    "phosphorylates": (1, "phosphorylation"),
    "dephosphorylates": (-1, "phosphorylation"),
    "pd": (0, "expression"),
}
BINDING = {"binds", "binding", "in-complex-with", "interacts-with", "pp"}
CHEMICAL = {
    "chemical-affects",
    "consumption-controlled-by",
    "controls-production-of",
    "controls-transport-of-chemical",
    "reacts-with",
    "used-to-produce",
}
NEIGHBOURING = {"neighbor-of", "catalysis-precedes"}
KNOWN = {
    keyword(name): name for name in (*REGULATING, *BINDING, *CHEMICAL, *NEIGHBOURING)
}

EXTENDED_LAYOUT = Header(["participanta", "interactiontype", "participantb"])
LAYOUT = Shape(
    lambda cells: bool(cells[2]) and keyword(cells[1]) in KNOWN,
    width=3,
    separators=f"{SEPARATORS} ",
)


def read_sif(rows: Iterable[Row], many_targets: bool = False) -> Iterator[Outcome]:
    """many_targets: Cells after the third are targets too, as in Cytoscape's files."""
    for where, (source, given, target, *others) in rows:
        word = keyword(given)
        # The extended format's second table describes the participants.
        if word == "participanttype" or word.endswith("reference"):
            continue
        if not (given or target):
            yield "no relation"
        elif not (relation := KNOWN.get(word)):
            yield f"the unknown relation {given!r}"
        elif not (source and target):
            raise InputError(
                f"{where}: a SIF row needs a name on each side of {given!r}. "
                "Mend or delete the row."
            )
        elif relation in NEIGHBOURING:
            yield "neighbours in a pathway, with no event between them"
        elif relation in CHEMICAL or "chebi:" in (source + target).lower():
            yield NOT_PROTEIN
        else:
            more = [c for c in others if many_targets and any(map(str.isalpha, c))]
            yield [
                f for name in (target, *more) for f in _facts(source, relation, name)
            ]


def _facts(source: str, relation: str, target: str) -> list[Fact]:
    if relation in BINDING:
        return [process("binding", source, target)]
    sign, name = REGULATING[relation]
    themes: list[str | Fact] = [process(name, target)] if name else []
    if name in (None, "state-change"):
        themes.append(target)
    return [regulation(sign, source, theme) for theme in themes]
