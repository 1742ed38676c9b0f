"""Read the public name tables as rows."""

import csv
import re
from collections.abc import Iterator
from typing import NamedTuple

from .sources import corpus_folder

PLACEHOLDER = re.compile(
    r"\d{5}|Rik$|^Gm\d|-ps\d*$|^(DKFZ|[bd][AJ]\d|RP\d+-|D\w+[EW][rs][tu])"
)


class HumanGene(NamedTuple):
    id: str
    symbol: str
    name: str
    aliases: list[str]
    orthologs: list[str]  # MGI's identifiers
    locus: str


def is_placeholder(name: str) -> bool:
    """Tell the numbers of clones and predicted genes, which papers do not use."""
    return bool(PLACEHOLDER.search(name))


def rows(folder: str, name: str) -> list[list[str]]:
    with (corpus_folder(f"pathways/{folder}") / name).open(encoding="utf8") as file:
        if name.endswith(".csv"):
            return list(csv.reader(file))
        return list(csv.reader(file, delimiter="\t", quoting=csv.QUOTE_NONE))[1:]


def human_genes() -> Iterator[HumanGene]:
    for row in rows("hgnc", "hgnc_entries.tsv"):
        id_, symbol, name, status, aliases, _, _, mouse, _, previous, _, locus, _ = row
        if status == "Approved":
            others = [*filter(None, f"{aliases}, {previous}".split(", "))]
            yield HumanGene(id_, symbol, name, others, mouse.split(", "), locus)


def mouse_genes() -> Iterator[tuple[str, str, list[str]]]:
    """Yield each identifier, symbol and synonyms."""
    for number, symbol, synonyms, _ in rows("mgi", "mgi_entries.tsv"):
        if not is_placeholder(symbol):
            others = [s for s in synonyms.split("|") if s and not is_placeholder(s)]
            yield f"MGI:{number}", symbol, others
