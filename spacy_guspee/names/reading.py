"""Read name tables: HGNC, FamPlex and the user's own synonyms."""

import re
from collections.abc import Iterable
from itertools import chain
from pathlib import Path

from ..collector import collector_paused
from ..errors import InputError
from ..formats.files import numbered_lines
from ..formats.folders import find_files
from ..formats.omissions import Omissions
from ..formats.tables import (
    TABLE_SUFFIXES,
    Header,
    Row,
    Shape,
    find_data_files,
    is_date,
    keyword,
    read_table,
)
from .folding import fold
from .identifiers import FAMILY, SYMBOL, standard_id, standard_ids
from .lexicon import NO_GENE, Names, Rank

NO_GENE_MARKS = {"-", "none", "no gene", "not a gene"}
FAMPLEX_SPACES = {"FPLX": FAMILY, "HGNC": SYMBOL, "UP": "UP:"}
FAMPLEX_OTHER_SPACES = {"CHEBI", "CHEMBL", "GO", "HMDB", "MESH", "NCIT", "PUBCHEM"}
FAMPLEX_RANKS = {Rank.FAMPLEX, Rank.FAMILY}
FAMPLEX_MAIN = ("relations.csv", "equivalences.csv")
FAMPLEX_UNUSED = ("gene_prefixes.csv", "equivalences.csv", "descriptions.csv")
# Names hold commas, so they are quoted, or else parted by bars.
BETWEEN_NAMES = re.compile(r'\||"?, "')
LAYOUTS: dict[str, Header | Shape] = {
    "genes": Header(
        ["hgncid", "(approved)?symbol"],
        [
            "(approved)?name",
            "status",
            "locustype",
            "alias(symbols?)?|synonyms",
            "prev(ious)?symbols?",
            "aliasnames?|namesynonyms",
            "prev(ious)?names?",
            "(ncbigeneid|entrez(gene)?id)",
            "(ncbigeneid|entrezgeneid)suppliedbyncbi",
            "uniprot(ids?|accession).*",
            "ensembl(gene)?id.*",
        ],
    ),
    "headed synonyms": Header(
        ["synonyms?|alias|text|word|mention", "(gene)?(symbol|id|identifier)|gene"]
    ),
    "relations": Shape(
        lambda cells: (
            keyword(cells[2]) in ("isa", "partof") and keyword(cells[3]) == "fplx"
        ),
        width=5,
    ),
    "groundings": Shape(
        lambda cells: (
            bool(cells[2])
            and keyword(cells[1]).upper() in {*FAMPLEX_SPACES, *FAMPLEX_OTHER_SPACES}
        ),
        width=3,
    ),
    "synonyms": Shape(lambda cells: all(cells[:2]) and not any(cells[2:]), width=2),
}


@collector_paused()
def read_names(paths: Iterable[str | Path], earlier: Names | None = None) -> Names:
    """Read files and folders of name tables. Later ones add to and override earlier."""
    earlier = earlier or Names()
    records = _Records(earlier.tables)
    for path in paths:
        records.table += 1
        for file in find_name_files(Path(path)):
            records.read(file)
    indexes = [
        earlier.words.with_records(records.words),
        earlier.genes.with_records(records.genes),
        earlier.parents.with_records(records.parents),
    ]
    return Names(indexes, records.table, earlier.reads_context)


def find_name_files(path: Path, omissions: Omissions | None = None) -> list[Path]:
    """A clone of FamPlex keeps other tables, which are no synonyms, in its subfolders."""

    def object_to(file: Path) -> str | None:
        above = (path / folder for folder in file.relative_to(path).parents[1:])
        is_below = any(all((f / name).exists() for name in FAMPLEX_MAIN) for f in above)
        return "files in FamPlex's subfolders" if is_below else None

    files = find_files(path, TABLE_SUFFIXES, omissions, objection=object_to)
    return list(find_data_files(files, TABLE_SUFFIXES))


def _gene_number(where: str, cell: str) -> str:
    """Undo a data frame's "7157.0" and a spreadsheet's "7,157"."""
    if not cell or cell.isdecimal():
        return cell
    if re.fullmatch(r"[\d.,]+e\+?\d+", cell, re.I):
        raise InputError(
            f"{where}: the NCBI Gene ID {cell} may have lost digits. Download the table "
            "again, and import the column as text."
        )
    number = re.sub(r"[.,]00?$", "", cell)
    is_grouped = re.fullmatch(r"\d{1,3}([,.' ]\d{3})+", number)
    return re.sub(r"\D", "", number) if is_grouped else number


class _Records:
    """The records of the three indexes, gathered file by file."""

    def __init__(self, table: int) -> None:
        self.table = table
        # Not sets: a table is nearly in order, and so quick to sort.
        self.words: list[tuple[str, ...]] = []
        self.genes: list[tuple[str, ...]] = []
        self.parents: list[tuple[str, ...]] = []

    def read(self, path: Path) -> None:
        name = path.name.lower().removesuffix(".gz")
        if name in FAMPLEX_UNUSED:
            return
        table = read_table(path, LAYOUTS.items())
        if table is None and name == "entities.csv":
            for where, line in numbered_lines(path):
                if re.fullmatch(r"[\w-]+", family := line.strip('",;\t ')):
                    self._add_family(where, family)
            return
        if table is None:
            raise InputError(
                f"{path} is no known name table. Give HGNC's table with its header, "
                "FamPlex's files, or two columns: a synonym, and its symbol or identifier."
            )
        add = {
            "genes": self._add_gene,
            "relations": self._add_relation,
            "groundings": self._add_grounding,
        }.get(table.kind, self._add_synonym)
        # A first row with a cell too many is a mistake, not a title.
        mistaken = (
            row for row in table.above if table.kind == "synonyms" and any(row[1][2:])
        )
        for where, cells in chain(mistaken, table.rows):
            add((where, [" ".join(cell.split()) for cell in cells]))

    def _add_word(self, where: str, rank: Rank, spelling: str, target: str) -> None:
        if is_date(spelling):
            raise InputError(
                f"{where}: {spelling!r} looks like a gene symbol that a spreadsheet "
                "turned into a date. Restore it, and import the column as text."
            )
        # FamPlex's files are one table, in whatever order they come.
        table = 0 if rank in FAMPLEX_RANKS else self.table
        if key := fold(spelling):
            self.words.append((key, str(rank), str(table), spelling, target))

    def _add_gene(self, row: Row) -> None:
        where, (given, symbol, name, status, locus, *lists) = row
        if "withdrawn" in (status + symbol).lower() or not any(row[1][1:]):
            return
        number = given.upper().removeprefix("HGNC:")
        if not (number.isdigit() and symbol):
            raise InputError(
                f"{where}: an HGNC row needs an ID such as HGNC:6001 and a symbol. "
                "Mend the row, or download the table again."
            )
        id_, table = f"HGNC:{number}", str(self.table)
        is_coding = not locus or "protein" in locus.lower()
        self.genes.append((id_, table, symbol, name, "coding" * is_coding))
        self._add_word(where, Rank.SYMBOL, symbol, id_)
        self._add_word(where, Rank.NAME, name, id_)
        aliases = ",".join(lists[:2]).replace("|", ",").split(",")
        aliases += BETWEEN_NAMES.split("|".join(lists[2:4]))
        for alias in filter(None, aliases):
            self._add_word(where, Rank.ALIAS, alias.strip('" '), id_)
        numbers = [_gene_number(where, cell) for cell in lists[4:6]]
        given_ids = "|".join(filter(None, [*numbers, *lists[6:]]))
        for other in standard_ids(given_ids.upper()):
            if other != id_:
                self.genes.append((other, table, id_))

    def _add_family(self, where: str, family: str) -> None:
        self._add_word(where, Rank.FAMILY, family, FAMILY + family)

    def _add_relation(self, row: Row) -> None:
        where, (_, member, _, _, family, *_) = row
        if not (member and family):
            raise InputError(
                f"{where}: a FamPlex relation needs five cells, such as "
                "HGNC,RELA,isa,FPLX,NFkappaB. Mend or delete the row."
            )
        self.parents.append((member.upper(), family))
        self._add_family(where, family)

    def _add_grounding(self, row: Row) -> None:
        where, (text, *cells) = row
        spaces = (keyword(cell).upper() for cell in cells[::2])
        ids = dict(zip(spaces, cells[1::2], strict=False))
        targets = [
            prefix + ids[space]
            for space, prefix in FAMPLEX_SPACES.items()
            if ids.get(space)
        ]
        self._add_word(where, Rank.FAMPLEX, text, targets[0] if targets else NO_GENE)

    def _add_synonym(self, row: Row) -> None:
        where, (synonym, given, *others) = row
        if not (synonym and given) or any(others):
            raise InputError(
                f"{where}: expected two cells: a synonym, and its symbol, its "
                "identifier or - for no gene. Quote a cell that holds the separator."
            )
        if given.lower() in NO_GENE_MARKS:
            target = NO_GENE
        elif not (target := standard_id(given) or ""):
            target = SYMBOL + given
            self._add_word(where, Rank.USER_SYMBOL, given, target)
        self._add_word(where, Rank.USER, synonym, target)
