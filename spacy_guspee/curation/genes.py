"""The curator's names for genes: in a gene list, in decisions, and in the page's search."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence, Set
from pathlib import Path

from ..database.decisions import Decision, without_repeats
from ..errors import InputError
from ..events.structures import Mention, name_key
from ..formats.files import spreadsheet_lines
from ..formats.tables import is_date
from ..names import Names
from ..names.identifiers import ids_of
from .tally import Row

HEADING = re.compile(r"(hgnc|approved|gene)?(gene|symbol|name|id)s?")
SEPARATOR = re.compile(r"[\t,;]")


def read_genes(path: Path) -> list[str]:
    """Read a name from each line, or from each cell if there is only one line."""
    lines = [
        (where, [cell for part in SEPARATOR.split(line) if (cell := part.strip(' "'))])
        for where, line in spreadsheet_lines(path)
        if not line.lstrip().startswith("#")
    ]
    lines = [(where, cells) for where, cells in lines if cells]
    headings = [bool(HEADING.fullmatch(name_key(c))) for _, r in lines[:1] for c in r]
    if any(headings):
        column = headings.index(True)
        cells = [(where, row[column : column + 1]) for where, row in lines[1:]]
    else:
        cells = [(where, row[:1] if lines[1:] else row) for where, row in lines]
    for where, name in ((where, name) for where, row in cells for name in row):
        if is_date(name):
            raise InputError(
                f"{where}: a spreadsheet turned a gene symbol into the date {name!r}. "
                "Type it again, as text."
            )
    if not (genes := [name for _, row in cells for name in row]):
        raise InputError(f"{path} lists no gene. Write one name or identifier a line.")
    return genes


def about_genes(
    rows: Sequence[Row], genes: Iterable[str], names: Names
) -> tuple[list[Row], list[str]]:
    """Return the rows on any of the genes or their families, and the genes without one."""
    wanted = defaultdict(set)
    for gene in (genes := list(genes)):
        symbol = names.canonical(gene)
        readings = [symbol, *(found.name for found in names.lookup(symbol)[:1])]
        for name in (gene, *readings, *names.families(readings[-1])):
            wanted[name_key(name)].add(gene)

    def genes_of(mention: Mention) -> set[str]:
        keys = map(name_key, (mention.name, *ids_of(mention)[:1]))
        return {gene for key in keys for gene in wanted.get(key, ())}

    found = [genes_of(row.source) | genes_of(row.target) for row in rows]
    met = set().union(*found)
    kept = [row for row, own in zip(rows, found, strict=True) if own]
    return kept, [gene for gene in genes if gene not in met]


def in_the_list_s_names(
    rows: Mapping[str, Decision], listed: Set[str], names: Names
) -> list[Decision]:
    """Let a decision on "p53" meet the facts on TP53. listed: The list's name keys."""

    def rename(name: str) -> str:
        return name if name_key(name) in listed else names.canonical(name)

    renamed = {
        where: row._replace(source=rename(row.source), target=rename(row.target))
        for where, row in rows.items()
    }
    return list(without_repeats(renamed).values())
