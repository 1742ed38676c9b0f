"""The databases that come as tables: which layout a file has, and who reads it."""

from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from itertools import chain
from pathlib import Path

from ..errors import InputError
from ..formats.files import has_suffix
from ..formats.tables import Header, Row, Shape, is_date, read_table
from . import biogrid, mitab, omnipath, sif, signor, trrust
from .facts import written_names
from .relations import Outcome

DATE = "a gene symbol that a spreadsheet turned into a date, such as 2-Sep"
_is_date = lru_cache(1 << 14)(is_date)  # a database has few names, on many rows
Reader = Callable[[Iterable[Row]], Iterator[Outcome]]
# The first header that a file has decides, so the most particular come first.
FORMATS: list[tuple[str, Header | Shape, Reader]] = [
    ("SIGNOR", signor.LAYOUT, signor.read_signor),
    ("SIGNOR", signor.BARE_LAYOUT, signor.read_signor),
    ("SIGNOR members", signor.MEMBERS_LAYOUT, signor.read_members),
    ("BioGRID", biogrid.LAYOUT, biogrid.read_biogrid),
    ("MITAB", mitab.LAYOUT, mitab.read_mitab),
    ("MITAB", mitab.BARE_LAYOUT, mitab.read_mitab),
    ("OmniPath", omnipath.INTERACTIONS_LAYOUT, omnipath.read_interactions),
    ("OmniPath", omnipath.ENZYMES_LAYOUT, omnipath.read_enzymes),
    ("OmniPath", omnipath.COMPLEXES_LAYOUT, omnipath.read_complexes),
    ("extended SIF", sif.EXTENDED_LAYOUT, sif.read_extended_sif),
    ("SIF", sif.LAYOUT, sif.read_sif),
    *(("TRRUST", layout, trrust.read_trrust) for layout in trrust.LAYOUTS),
    ("SIF", sif.HEADED_LAYOUT, sif.read_headed_sif),
]


def open_table(path: Path) -> tuple[str, Iterable[Outcome]]:
    """Return the format's name, and what it makes of each row."""
    table = read_table(path, ((form, form[1]) for form in FORMATS))
    if table is None:
        raise InputError(
            f"{path} is in no known database format. Give TRRUST (factor, target, "
            "mode), SIF (A, a relation such as activates or binds, B), SIGNOR, OmniPath, "
            "BioGRID's TAB 3, MITAB, INDRA JSON, BioPAX or JSON Lines, and keep other "
            "files out of the folder."
        )
    name, layout, read = table.kind
    above, rows = table.above, table.rows
    if layout is sif.LAYOUT:
        # A full row there is no title, but has a relation that is not known.
        rows = chain((row for row in above if _is_full(row)), rows)
        above = [row for row in above if not _is_full(row)]
        read = sif.read_cytoscape_sif if has_suffix(path, ".sif") else read
    titles = ["above the first row that fits the format"] * len(above)
    return name, chain(titles, map(_without_dates, read(rows)))


def _is_full(row: Row) -> bool:
    return len(row[1]) >= 3 and all(row[1][:3])


def _without_dates(outcome: Outcome) -> Outcome:
    if isinstance(outcome, str) or not any(map(_is_date, written_names(outcome))):
        return outcome
    return DATE
