"""Read a table as it was downloaded, or as a spreadsheet saved it again."""

import csv
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache, lru_cache
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple

from ..errors import InputError
from ..events.structures import name_key
from .files import has_suffix, numbered_lines
from .folders import find_files, is_note

TABLE_SUFFIXES = (".tsv", ".csv", ".txt", ".tab", ".mitab")
SEPARATORS = "\t,;|"
HEAD_LINES = 50  # a table starts within these
# "Oct-1" and "Dec-1" are proteins, so a month may lead only a padded or large number.
DATE = re.compile(
    r"\d\d?(-|\. ?| )(jan|feb|mar|mär|mrz|apr|may|jun|jul|aug|sept?|o[ck]t|nov|de[cz])"
    r"\.?([- ]\d{2,4})?|(feb|mar|apr|sep|oct|nov|dec)-0\d|(mar|sep)-1\d"
    r"|(\d{4}-\d\d-\d\d|\d\d?[/.]\d\d?[/.]\d{4}|\d\d?/\d\d?/\d\d)([ T][\d:]+)?",
    re.I,
)
NO_LETTERS = re.compile(r"[\W_]+")
FLAGS = dict.fromkeys(["1", "1.0", "true"], True)
FLAGS |= dict.fromkeys(["0", "0.0", "false"], False)

Line = tuple[str, str]  # `file:line` and its text
Row = tuple[str, list[str]]  # `file:line` and its cells


# A pattern for a heading's letters and digits in lower case, or several, the best first.
Column = str | tuple[str, ...]


class Header(NamedTuple):
    """A layout known by its headings. Rows get these columns, in this order."""

    required: Sequence[Column]
    optional: Sequence[Column] = ()
    # Where the headings are too common to tell, the first rows must bear them out.
    confirm: Callable[[list[list[str]]], bool] | None = None
    separators: str = SEPARATORS


class Shape(NamedTuple):
    """A layout without headings, known by its rows. They get at least `width` cells."""

    fits: Callable[[list[str]], bool]
    width: int
    separators: str = SEPARATORS
    columns: Sequence[int] = ()  # if given, rows get only these


class Table[Kind](NamedTuple):
    kind: Kind
    rows: Iterator[Row]
    above: Sequence[Row]  # titles, or rows that did not fit a Shape


def find_data_files(paths: Iterable[Path], suffixes: Sequence[str]) -> Iterator[Path]:
    """Yield files, and folders' files, without the notes that come with a download."""
    for path in paths:
        for file in find_files(path, suffixes):
            if has_suffix(file, ".zip"):
                raise InputError(f"{file} is a ZIP archive. Unpack it first.")
            if has_suffix(file, ".xlsx", ".xls", ".ods"):
                raise InputError(
                    f"{file} is a workbook. Save it as CSV or TSV in UTF-8."
                )
            if not is_note(file, suffixes):
                yield file


@lru_cache(maxsize=1024)
def keyword(cell: str) -> str:
    """Return only the letters, in lower case, of a heading or a fixed term."""
    return "".join(filter(str.isalpha, name_key(cell)))


def is_date(cell: str) -> bool:
    """Tell whether a spreadsheet made a date of a symbol, as "2-Sep" of SEPT2."""
    return not cell.isalnum() and DATE.fullmatch(cell) is not None


def flag(where: str, cell: str) -> bool:
    """Read a truth value as Python, R or a spreadsheet writes it."""
    if cell.lower() not in FLAGS:
        raise InputError(
            f"{where}: expected 1, 0, True or False, and found {cell!r}. "
            "Mend the row, or download the table again."
        )
    return FLAGS[cell.lower()]


def read_table[Kind](
    path: Path, layouts: Iterable[tuple[Kind, Header | Shape]]
) -> Table[Kind] | None:
    """Return the rows under the first Header found, else of the Shape that fits most."""
    return parse_table(numbered_lines(path), layouts)


def parse_table[Kind](
    lines: Iterator[Line], layouts: Iterable[tuple[Kind, Header | Shape]]
) -> Table[Kind] | None:
    head = list(islice(lines, HEAD_LINES))
    letters = _heading("".join(text for _, text in head))

    @cache
    def split(separator: str) -> list[list[str]]:
        return [_cells(line, separator) for line in head]

    def parted(start: int, separator: str) -> tuple[Iterator[Row], list[Row]]:
        width = len(split(separator)[start])
        above = list(_rows(iter(head[:start]), separator, width=0))
        return _rows(chain(head[start:], lines), separator, width), above

    shapes: list[tuple[Kind, Shape]] = []
    for kind, layout in layouts:
        if isinstance(layout, Shape):
            shapes.append((kind, layout))
        elif all(_may_be_in(letters, column) for column in layout.required):
            for separator in layout.separators:
                if found := _find_header(layout, first_rows := split(separator)):
                    start, places = found
                    rows, above = parted(start, separator)
                    return Table(kind, _columns(rows, places, first_rows[start]), above)
    fits = [
        (numbers, kind, separator, shape)
        for kind, shape in shapes
        for separator in shape.separators
        if (numbers := _fitting(shape, split(separator)))
    ]
    if not fits:
        return None
    (start, *_), kind, separator, shape = max(fits, key=lambda fit: len(fit[0]))
    rows, above = parted(start, separator)
    return Table(kind, _aligned(rows, _margin(split(separator)[start]), shape), above)


def _patterns(column: Column) -> tuple[str, ...]:
    return (column,) if isinstance(column, str) else column


def _may_be_in(letters: str, column: Column) -> bool:
    """One search rules most layouts out, before each row is tried as their header."""
    return any(re.search(pattern, letters) for pattern in _patterns(column))


def _find_header(
    header: Header, rows: list[list[str]]
) -> tuple[int, list[int | None]] | None:
    for start, cells in enumerate(rows):
        if places := _places(header, cells):
            below = [_picked(row, places) for row in rows[start + 1 :] if any(row)]
            if not header.confirm or header.confirm(below):
                return start, places
    return None


def _fitting(shape: Shape, rows: list[list[str]]) -> list[int]:
    return [
        number
        for number, cells in enumerate(rows)
        if shape.fits(_padded(cells[_margin(cells) :], shape.width))
    ]


def _records(line: Line, separator: str) -> list[list[str]]:
    """Return the line's cells and then an empty record, which an open quote swallows."""
    where, text = line
    try:
        return list(csv.reader([text, ""], delimiter=separator, skipinitialspace=True))
    except csv.Error as error:
        raise InputError(
            f"{where}: not a row of a table ({error}). Save the file as CSV or TSV."
        ) from None


def _quotes_a_cell(text: str, separator: str) -> bool:
    """MITAB has quotes within cells on every row, which mean nothing to `csv`."""
    return '"' in text and f'{separator}"' in separator + (
        text if separator == " " else text.replace(" ", "")
    )


def _cells(line: Line, separator: str) -> list[str]:
    is_quoted = _quotes_a_cell(line[1], separator)
    cells = _records(line, separator)[0] if is_quoted else line[1].split(separator)
    cells = list(map(str.strip, cells))
    return list(filter(None, cells)) if separator == " " else cells


def _rows(lines: Iterator[Line], separator: str, width: int) -> Iterator[Row]:
    for line in _whole_lines(lines, separator, width):
        if any(cells := _cells(line, separator)) and not cells[0].startswith("#"):
            yield line[0], cells


def _whole_lines(lines: Iterator[Line], separator: str, width: int) -> Iterator[Line]:
    """Join a quoted cell's lines. A quote left open between two full rows is a stray."""
    last = next(lines, None)
    if last is None:
        return
    for line in lines:
        if (
            _quotes_a_cell(last[1], separator)
            and len(_records(last, separator)) == 1
            and min(last[1].count(separator), line[1].count(separator)) < width - 1
        ):
            last = last[0], f"{last[1]} {line[1]}"
        else:
            yield last
            last = line
    yield last


def _heading(text: str) -> str:
    return NO_LETTERS.sub("", text.lower() if text.isascii() else name_key(text))


def _places(header: Header, cells: list[str]) -> list[int | None]:
    """Return where each column is; nothing if a required one is missing."""
    if len(cells) < len(header.required):
        return []
    headings = list(map(_heading, cells))
    places: list[int | None] = []
    for column in (*header.required, *header.optional):
        found = (
            place
            for pattern in _patterns(column)
            for place, heading in enumerate(headings)
            if place not in places and re.fullmatch(pattern, heading)
        )
        places.append(next(found, None))
        if places[-1] is None and len(places) <= len(header.required):
            return []
    return places


def _picked(cells: list[str], places: list[int | None]) -> list[str]:
    width = len(cells)
    return ["" if p is None or p >= width else cells[p] for p in places]


def _columns(
    rows: Iterable[Row], places: list[int | None], header: list[str]
) -> Iterator[Row]:
    return ((where, _picked(cells, places)) for where, cells in rows if cells != header)


def _aligned(rows: Iterable[Row], margin: int, shape: Shape) -> Iterator[Row]:
    for where, cells in rows:
        cells = _padded(cells[margin:], shape.width)
        yield where, [cells[place] for place in shape.columns] or cells


def _margin(cells: list[str]) -> int:
    return next((place for place, cell in enumerate(cells) if cell), 0)


def _padded(cells: list[str], width: int) -> list[str]:
    return cells + [""] * (width - len(cells))
