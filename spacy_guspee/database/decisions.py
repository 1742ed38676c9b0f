"""A curator's decisions: a table of accepted and rejected facts."""

import codecs
import io
from collections.abc import Collection, Iterator
from pathlib import Path
from typing import NamedTuple

from ..errors import InputError
from ..events.relations import BINDS, Relation, read_relation
from ..events.structures import name_key
from ..formats.files import number_lines, open_bytes
from ..formats.tables import Header, is_date, keyword, parse_table

LAYOUT = Header(["source", "relation", "target", "decision"], ["document", "notes?"])
VERDICTS = {"accepted": True, "accept": True, "rejected": False, "reject": False}
FactKey = tuple[str, Relation, str]


class Decision(NamedTuple):
    source: str
    relation: Relation
    target: str
    is_accepted: bool
    document: str | None = None  # if it is about one paper's evidence alone
    note: str = ""


def fact_key(source: str, relation: Relation, target: str) -> FactKey:
    """Equal facts have equal keys, however they are spelled. Binding has no order."""
    first, second = name_key(source), name_key(target)
    if relation == BINDS and second < first:
        first, second = second, first
    return first, relation, second


def read_decisions(
    path: Path, aspects: Collection[str] | None = None
) -> list[Decision]:
    """Read each decision once. Rows without one, as in `facts.tsv`, are passed over.

    aspects: If given, the only X that a relation `increases-X-of` may have.
    """
    table = parse_table(_lines(path), [(None, LAYOUT)])
    if table is None:
        raise InputError(
            f"{path} is no table of decisions. It needs a header with the columns "
            "source, relation, target and decision."
        )
    found: dict[tuple[FactKey, str | None], tuple[str, Decision]] = {}
    for where, cells in table.rows:
        if not cells[3]:
            continue
        try:
            decision = _decision(list(map(_as_typed, cells)), aspects)
        except InputError as error:
            raise InputError(f"{where}: {error}. Mend or delete the row.") from None
        key = fact_key(*decision[:3]), decision.document
        earlier, first = found.setdefault(key, (where, decision))
        if first.is_accepted != decision.is_accepted:
            raise InputError(
                f"{where}: {decision.source} {decision.relation} {decision.target} is "
                f"both accepted and rejected, here and at {earlier}. Delete one row."
            )
        if decision.note not in first.note:
            note = "; ".join(filter(None, (first.note, decision.note)))
            found[key] = earlier, first._replace(note=note)
    return [decision for _, decision in found.values()]


def _lines(path: Path) -> Iterator[tuple[str, str]]:
    """Excel saves text as UTF-16, or in the code page of Windows, unless it is told."""
    with open_bytes(path) as file:
        data = file.read()
    is_wide = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    try:
        text = data.decode("utf-16" if is_wide else "utf-8-sig")
    except UnicodeDecodeError:
        text = data.decode("cp1252", "replace")
    return number_lines(path, io.StringIO(text, newline=""))


def _as_typed(cell: str) -> str:
    """Drop the apostrophe that keeps a spreadsheet from running a cell as a formula."""
    return cell[1:] if cell.startswith(("'=", "'+", "'-", "'@", "'#")) else cell


def _decision(cells: list[str], aspects: Collection[str] | None) -> Decision:
    source, name, target, verdict, document, note = cells
    if not (source and target):
        raise InputError("a decision needs a source and a target")
    for symbol in filter(is_date, (source, target)):
        raise InputError(f"a spreadsheet turned a gene symbol into the date {symbol!r}")
    if keyword(verdict) not in VERDICTS:
        raise InputError(f"the decision must be accepted or rejected, not {verdict!r}")
    relation = read_relation(name)
    if aspects is not None and relation.aspect not in aspects:
        raise InputError(f"{name!r} is not a relation that the model or the list has")
    # pandas writes a column of PMIDs with gaps as floats.
    if document.endswith(".0") and document[:-2].isdigit():
        document = document[:-2]
    is_accepted = VERDICTS[keyword(verdict)]
    return Decision(source, relation, target, is_accepted, document or None, note)
