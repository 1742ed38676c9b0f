"""A curator's decisions: a table of accepted and rejected facts."""

from collections.abc import Iterable, Mapping, Set
from pathlib import Path
from typing import NamedTuple

from ..errors import InputError
from ..events.relations import BINDS, GENERAL, Relation, read_relation
from ..events.structures import name_key
from ..formats.files import spreadsheet_lines
from ..formats.tables import Header, is_date, keyword, parse_table
from .relations import NAMED_ASPECTS

LAYOUT = Header(["source", "relation", "target", "decision"], ["document", "notes?"])
VERDICTS = {"accepted": True, "accept": True, "rejected": False, "reject": False}
USUAL_ASPECTS = {GENERAL, BINDS.aspect, *NAMED_ASPECTS}
FactKey = tuple[str, Relation, str]


class Decision(NamedTuple):
    source: str
    relation: Relation
    target: str
    is_accepted: bool | None  # None for a note alone, or a decision taken back
    document: str | None = None  # if it is about one paper's evidence alone
    note: str = ""

    @property
    def key(self) -> tuple[FactKey, str | None]:
        return fact_key(self.source, self.relation, self.target), self.document


def fact_key(source: str, relation: Relation, target: str) -> FactKey:
    """Equal facts have equal keys, however they are spelled. Binding has no order."""
    first, second = name_key(source), name_key(target)
    if relation == BINDS and second < first:
        first, second = second, first
    return first, relation, second


def read_decisions(path: Path) -> list[Decision]:
    """Read each decision once. Rows without one, as in `facts.tsv`, are passed over."""
    return [row for row in read_rows(path).values() if row.is_accepted is not None]


def read_rows(path: Path) -> dict[str, Decision]:
    """Read the undecided rows too. The keys are `file:line`."""
    table = parse_table(spreadsheet_lines(path), [(None, LAYOUT)])
    if table is None:
        raise InputError(
            f"{path} is no table of decisions. It needs a header with the columns "
            "source, relation, target and decision."
        )
    rows = {}
    for where, cells in table.rows:
        try:
            rows[where] = _decision(list(map(_as_typed, cells)))
        except InputError as error:
            if cells[3]:
                raise InputError(f"{where}: {error}. Mend or delete the row.") from None
    return without_repeats(rows)


def require_aspects(rows: Mapping[str, Decision], aspects: Set[str]) -> None:
    """A schema may add any X to `increases-X-of`, so only a list can tell a slip."""
    for where, row in rows.items():
        if row.relation.aspect not in {*aspects, *USUAL_ASPECTS}:
            raise InputError(
                f"{where}: '{row.relation}' is not a relation that the model or the "
                "list has. Mend or delete the row."
            )


def without_repeats(rows: Mapping[str, Decision]) -> dict[str, Decision]:
    """Join the rows on one thing, unless they contradict each other."""
    found: dict[tuple[FactKey, str | None], tuple[str, Decision]] = {}
    for where, row in rows.items():
        place, first = found.setdefault(row.key, (where, row))
        if {first.is_accepted, row.is_accepted} == {True, False}:
            raise InputError(
                f"{where}: {row.source} {row.relation} {row.target} is both accepted "
                f"and rejected, here and at {place}. Delete one row."
            )
        note = "; ".join(filter(None, dict.fromkeys([first.note, row.note])))
        if first.is_accepted is None:
            place, first = where, row
        found[row.key] = place, first._replace(note=note)
    return dict(found.values())


def merged(decisions: Iterable[Decision]) -> list[Decision]:
    """The later wins, and an empty row takes a decision back."""
    last = {decision.key: decision for decision in decisions}
    return [d for d in last.values() if d.is_accepted is not None or d.note]


def _as_typed(cell: str) -> str:
    """Drop the apostrophe that keeps a spreadsheet from running a cell as a formula."""
    return cell[1:] if cell.startswith(("'=", "'+", "'-", "'@", "'#", "'\"")) else cell


def _decision(cells: list[str]) -> Decision:
    source, name, target, verdict, document, note = cells
    if not (source and target):
        raise InputError("a decision needs a source and a target")
    for symbol in filter(is_date, (source, target)):
        raise InputError(f"a spreadsheet turned a gene symbol into the date {symbol!r}")
    if verdict and keyword(verdict) not in VERDICTS:
        raise InputError(f"the decision must be accepted or rejected, not {verdict!r}")
    relation = read_relation(name)
    # pandas writes a column of PMIDs with gaps as floats.
    if document.endswith(".0") and document[:-2].isdigit():
        document = document[:-2]
    is_accepted = VERDICTS.get(keyword(verdict))
    return Decision(source, relation, target, is_accepted, document or None, note)
