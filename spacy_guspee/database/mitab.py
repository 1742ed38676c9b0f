"""PSI-MITAB 2.5 to 2.8, as BioGRID and IntAct write it, and SIGNOR as CausalTAB."""

import re
from collections.abc import Iterable, Iterator

from ..formats.tables import Header, Row, Shape, keyword
from .facts import Fact
from .relations import (
    COLOCALIZED,
    GENETIC,
    NOT_PROTEIN,
    NOTE,
    UNNAMED,
    Outcome,
    citing,
    incomplete,
    modification,
    process,
)
from .signor import causal_facts

LAYOUT = Header(
    [
        *(f"x?ids?interactor{side}" for side in "ab"),
        *(f"altids?interactor{side}" for side in "ab"),
        *(f"alias(es)?interactor{side}" for side in "ab"),
        "interactiondetectionmethods?",
        "interactiontypes?",
    ],
    [
        "negative",
        "causalregulatorymechanism",
        "causalstatement",
        "publicationid(entifier)?s?",
        *(f"biologicalroles?interactor{side}" for side in "ab"),
    ],
)
# PSICQUIC's services send no header.
BARE_LAYOUT = Shape(
    lambda cells: ":" in cells[0] and cells[9].lower().startswith("taxid:"),
    width=46,
    columns=(0, 1, 2, 3, 4, 5, 6, 11, 35, 44, 45, 8, 16, 17),
)

# Fields are `database:value(description)`, parted by bars. The best name comes first.
NAMES = [
    re.compile(rf'(?:^|\|){before}:"?({value})"?{after}(?:\||$)', re.I)
    for before, value, after in (
        ("[^|:]+", '[^|"]+', r"\(gene name\)"),
        ("entrez gene/locuslink", r'(?=\d*[^\d|"])[^|"]+(?<!\))', ""),
        ("uniprot(?:kb|/swiss-prot)", r'[^|"(]+', ""),
        ("[^|:]+", '[^|"]+', r"\(display_short\)"),
    )
]
GENE_NUMBER = re.compile(r"entrez gene/locuslink:(\d+)", re.I)
CHEMICAL = re.compile(r"chebi|chembl|pubchem|drugbank", re.I)
# By the ids and names of the PSI-MI vocabulary. All of BioGRID's genetic interactions
# have the method MI:0254, genetic interference.
IS_GENETIC = re.compile(r"MI:0(254|208)|genetic interaction|sensu biogrid", re.I)
IS_PHYSICAL = re.compile(
    r"MI:(0407|0914|0915|0218|2364)|(reaction|binding|bond|cleavage)\)|^-$", re.I
)


def read_mitab(rows: Iterable[Row]) -> Iterator[Outcome]:
    for where, cells in rows:
        a, b = cells[0:6:2], cells[1:6:2]
        method, kind, negative, mechanism, statement, papers = cells[6:12]
        effect = _term(statement)
        if not any(cells[1:]):
            yield NOTE
        elif not (a[0] and b[0] and kind):
            raise incomplete(
                where, "a MITAB", "two interactors and an interaction type"
            )
        elif keyword(negative) == "true":
            yield "an interaction that was shown not to occur"
        elif IS_GENETIC.search(method + kind):
            yield GENETIC
        elif "MI:0403" in kind.upper():
            yield COLOCALIZED
        elif not (effect or IS_PHYSICAL.search(kind)):
            yield f"no event type for {kind}"
        elif CHEMICAL.match(a[0]) or CHEMICAL.match(b[0]):
            yield NOT_PROTEIN
        elif not all(names := (_name(a), _name(b))):
            yield UNNAMED
        elif effect:
            yield citing(
                papers, causal_facts(*names, effect, _mechanism(kind, mechanism))
            )
        else:
            changes = _changes(kind, names, cells[12:])
            yield citing(papers, [process("binding", *names), *changes])


def _changes(kind: str, names: tuple[str, str], roles: list[str]) -> list[Fact]:
    """The order of interactors means nothing: only their roles tell the enzyme."""
    by_role = dict(zip(map(_term, roles), names, strict=True))
    if not {"enzyme", "enzymetarget"} <= by_role.keys():
        return []
    reaction = _term(kind).removesuffix("reaction").removeprefix("protein")
    return modification(reaction, by_role["enzyme"], by_role["enzymetarget"])


def _term(cell: str) -> str:
    """Return "directinteraction" for `psi-mi:"MI:0407"(direct interaction)`."""
    return keyword(cell.partition("(")[2])


def _mechanism(kind: str, causal_mechanism: str) -> str:
    """Return SIGNOR's word for it."""
    if _term(causal_mechanism).startswith("transcriptional"):
        return _term(causal_mechanism)
    if _term(kind) in ("directinteraction", "physicalassociation"):
        return "binding"
    return _term(kind).removesuffix("reaction")


def _name(cells: list[str]) -> str:
    """cells: An interactor's identifiers, its alternative ones and its aliases."""
    fields = "|".join(cells)
    if found := next(filter(None, (name.search(fields) for name in NAMES)), None):
        return found[1]
    number = GENE_NUMBER.search(fields)
    return f"NCBIGene:{number[1]}" if number else ""
