"""Read a table as it was downloaded, or as a spreadsheet saved it again."""

import csv
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple

from ..errors import InputError
from ..events.structures import name_key
from .files import numbered_lines
from .folders import find_files, is_note
from .omissions import Omissions

TABLE_SUFFIXES = (".tsv", ".csv", ".txt", ".tab")
SEPARATORS = "\t,;|"
HEAD_LINES = 50  # a table starts within these
# "Oct-1" and "Dec-1" are proteins, so a month may lead only a padded or large number.
DATE = re.compile(
    r"\d\d?(-|\. ?| )(jan|feb|mar|mär|mrz|apr|may|jun|jul|aug|sept?|o[ck]t|nov|de[cz])"
    r"\.?([- ]\d{2,4})?|(feb|mar|apr|sep|oct|nov|dec)-0\d|(mar|sep)-1\d"
    r"|(\d{4}-\d\d-\d\d|\d\d?[/.]\d\d?[/.]\d{4}|\d\d?/\d\d?/\d\d)([ T][\d:]+)?",
    re.I,
)

Line = tuple[str, str]  # `file:line` and its text
Row = tuple[str, list[str]]  # `file:line` and its cells


class Header(NamedTuple):
    """A layout known by its headings. Rows get these columns, in this order."""

    required: Sequence[str]  # each a pattern for a heading's letters, in lower case
    optional: Sequence[str] = ()


class Shape(NamedTuple):
    """A layout without headings, known by its rows. They get at least `width` cells."""

    fits: Callable[[list[str]], bool]
    width: int
    separators: str = SEPARATORS


class Table(NamedTuple):
    layout: str
    rows: Iterator[Row]
    above: Sequence[Row] = ()  # titles, or rows that did not fit a Shape


def find_data_files(
    paths: Iterable[Path], suffixes: Sequence[str], omissions: Omissions | None = None
) -> Iterator[Path]:
    """Yield files, and folders' files, without the notes that come with a download."""
    for path in paths:
        for file in find_files(path, suffixes, omissions):
            if not is_note(file, suffixes):
                yield file


@lru_cache(maxsize=1024)
def keyword(cell: str) -> str:
    """Return only the letters, in lower case, of a heading or a fixed term."""
    return "".join(filter(str.isalpha, name_key(cell)))


def is_date(cell: str) -> bool:
    """Tell whether a spreadsheet made a date of a symbol, as "2-Sep" of SEPT2."""
    return DATE.fullmatch(cell) is not None


def read_table(path: Path, layouts: Mapping[str, Header | Shape]) -> Table | None:
    """Return the rows under the first Header found, else of the Shape that fits most."""
    lines = numbered_lines(path)
    head = list(islice(lines, HEAD_LINES))
    split = {sep: [_cells(line, sep) for line in head] for sep in f"{SEPARATORS} "}
    fits: list[tuple[list[int], str, str, int]] = []
    for name, layout in layouts.items():
        if isinstance(layout, Shape):
            for separator in layout.separators:
                if numbers := _fitting(layout, split[separator]):
                    fits.append((numbers, name, separator, layout.width))
            continue
        for separator in SEPARATORS:
            for start, cells in enumerate(split[separator], 1):
                if places := _places(layout, cells):
                    rows = _rows(chain(head[start:], lines), separator, len(cells))
                    return Table(name, _columns(rows, places, cells))
    if not fits:
        return None
    (start, *_), name, separator, width = max(fits, key=lambda fit: len(fit[0]))
    first = split[separator][start]
    rows = _rows(chain(head[start:], lines), separator, len(first))
    above = list(_rows(iter(head[:start]), separator, width=0))
    return Table(name, _aligned(rows, _margin(first), width), above)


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


def _cells(line: Line, separator: str) -> list[str]:
    text = line[1]
    cells = _records(line, separator)[0] if '"' in text else text.split(separator)
    cells = [cell.strip() for cell in cells]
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
            '"' in last[1]
            and len(_records(last, separator)) == 1
            and min(last[1].count(separator), line[1].count(separator)) < width - 1
        ):
            last = last[0], f"{last[1]} {line[1]}"
        else:
            yield last
            last = line
    yield last


def _places(header: Header, cells: list[str]) -> list[int | None]:
    """Return where each column is; nothing if a required one is missing."""
    if len(cells) < len(header.required):
        return []
    headings = list(map(keyword, cells))
    places: list[int | None] = []
    for pattern in (*header.required, *header.optional):
        found = (i for i, name in enumerate(headings) if re.fullmatch(pattern, name))
        places.append(next(found, None))
        if places[-1] is None and pattern in header.required:
            return []
    return places


def _columns(
    rows: Iterable[Row], places: list[int | None], header: list[str]
) -> Iterator[Row]:
    for where, cells in rows:
        if cells != header:
            cells = _padded(cells, len(header))
            yield where, ["" if place is None else cells[place] for place in places]


def _aligned(rows: Iterable[Row], margin: int, width: int) -> Iterator[Row]:
    return ((where, _padded(cells[margin:], width)) for where, cells in rows)


def _margin(cells: list[str]) -> int:
    return next((place for place, cell in enumerate(cells) if cell), 0)


def _padded(cells: list[str], width: int) -> list[str]:
    return cells + [""] * (width - len(cells))
