"""SIF, and Pathway Commons' extended SIF: `A relation B` on each row."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache

from ..formats.tables import SEPARATORS, Header, Row, Shape, keyword
from .facts import Fact
from .relations import (
    MODIFICATIONS,
    NAMED_ASPECTS,
    NOT_PROTEIN,
    PMID_COLUMN,
    Outcome,
    citing,
    incomplete,
    process,
    regulation,
)

SIGNS = {
    **dict.fromkeys(["activates", "activation", "activate", "stimulates"], 1),
    **dict.fromkeys(["increases", "induces", "up-regulates", "stimulation"], 1),
    **dict.fromkeys(["inhibits", "inhibition", "inhibit", "represses"], -1),
    **dict.fromkeys(["decreases", "down-regulates", "repression"], -1),
    **dict.fromkeys(["regulates", "controls", "regulation"], 0),
}
# Each relation's sign, and the process that it regulates, if any.
REGULATING: dict[str, tuple[int, str | None]] = {
    **{word: (sign, None) for word, sign in SIGNS.items()},
    **{
        f"{verb}-{name}-of": (SIGNS[verb], name)
        for verb in ("increases", "decreases", "controls")
        for name in NAMED_ASPECTS
    },
    **{
        f"{prefix}{name.removesuffix('ion')}es": (sign, name)
        for prefix, sign in (("", 1), ("de", -1))
        for name in MODIFICATIONS
        if name.endswith("ation")
    },
    "cleaves": (1, "cleavage"),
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

# A table of edges may give a sign in place of a relation.
PLUS_OR_MINUS_ONE = re.compile(r"[-−+]|[-−+]?1([.,]0+)?(e\+?0+)?", re.I)
NUMBER = re.compile(r"[-+]?[\d.,]+(e[-+]?\d+)?", re.I)

_NAME = "(gene|node|protein)?(name|symbol)?"
_PARTY = "(gene|node|protein|entity|interactor|participant)(name|symbol)?"
# Beside "regulator" or "source_gene", a "source" is where the row came from.
SOURCE = (
    f"(regulator|subject|from|upstream){_NAME}|{_PARTY}[a1]",
    f"source(?=.){_NAME}",
    "source",
)
TARGET = (f"(target(?=.)|regulated|object|to|downstream){_NAME}|{_PARTY}[b2]", "target")
EFFECT = "effect|sign|regulation(type)?|mor|mode(ofregulation)?"
RELATION = (f"(interaction|relation(ship)?|edge)(type)?|predicate|{EFFECT}", "type")


@lru_cache(1 << 8)
def relation_of(cell: str) -> str | None:
    if PLUS_OR_MINUS_ONE.fullmatch(cell):
        return "inhibits" if cell[0] in "-−" else "activates"
    return "regulates" if keyword(cell) == "unknown" else KNOWN.get(keyword(cell))


EXTENDED_LAYOUT = Header(
    ["participanta", "interactiontype", "participantb"], [PMID_COLUMN]
)
HEADED_LAYOUT = Header(
    [SOURCE, RELATION, TARGET],
    [RELATION, PMID_COLUMN],
    confirm=lambda rows: any(
        relation_of(row[1]) or relation_of(row[3]) for row in rows
    ),
    separators=f"{SEPARATORS} ",
)
LAYOUT = Shape(
    lambda cells: bool(cells[2]) and keyword(cells[1]) in KNOWN,
    width=3,
    separators=f"{SEPARATORS} ",
)


def read_sif(rows: Iterable[Row]) -> Iterator[Outcome]:
    for where, (source, given, target, *_) in rows:
        yield _outcome(where, source, [given], [target])


def read_extended_sif(rows: Iterable[Row]) -> Iterator[Outcome]:
    for where, (source, given, target, pmids) in rows:
        word = keyword(given)
        # A second table describes the participants.
        if not (word == "participanttype" or word.endswith("reference")):
            yield citing(pmids, _outcome(where, source, [given], [target]))


def read_headed_sif(rows: Iterable[Row]) -> Iterator[Outcome]:
    """A row may have both a kind of interaction and an effect, and both count."""
    for where, (source, first, target, second, pmids) in rows:
        yield citing(pmids, _outcome(where, source, [first, second], [target]))


def read_cytoscape_sif(rows: Iterable[Row]) -> Iterator[Outcome]:
    """A row may list several targets. A number is one only among numbered nodes."""
    for where, (source, given, target, *others) in rows:
        is_numbered = source.isdigit() or target.isdigit()
        more = (c for c in others if _is_name(c) or (is_numbered and c.isdigit()))
        yield _outcome(where, source, [given], [target, *more])


def _is_name(cell: str) -> bool:
    return any(map(str.isalpha, cell)) and not NUMBER.fullmatch(cell)


def _outcome(where: str, source: str, given: list[str], targets: list[str]) -> Outcome:
    relations = set(filter(None, map(relation_of, given)))
    if not (any(given) or targets[0]):
        return "no relation"
    if not relations:
        return f"the unknown relation {given[0]!r}"
    if not (source and targets[0]):
        raise incomplete(where, "a SIF", f"a name on each side of {given[0]!r}")
    if relations & NEIGHBOURING:
        return "neighbours in a pathway, with no event between them"
    genes = [name for name in targets if "chebi:" not in (source + name).lower()]
    if relations & CHEMICAL or not genes:
        return NOT_PROTEIN
    return [f for name in genes for r in relations for f in _facts(source, r, name)]


def _facts(source: str, relation: str, target: str) -> list[Fact]:
    if relation in BINDING:
        return [process("binding", source, target)]
    sign, name = REGULATING[relation]
    themes: list[str | Fact] = [process(name, target)] if name else []
    if name in (None, "state-change"):
        themes.append(target)
    return [regulation(sign, source, theme) for theme in themes]
