"""TRRUST and tables like it: a transcription factor, its target and a mode on each row."""

from collections.abc import Iterable, Iterator

from ..formats.tables import Header, Row, Shape, keyword
from . import sif
from .relations import (
    NOTE,
    PMID_COLUMN,
    Outcome,
    citing,
    incomplete,
    process,
    regulation,
)

MODES = {"activation", "repression", "unknown"}
FACTOR = "(tf|(transcription)?factor)(gene)?(name|symbol)?"
TARGET = (*sif.TARGET, "tg|gene(name|symbol)?")


def _sign(mode: str) -> int | None:
    return sif.SIGNS.get(sif.relation_of(mode) or "")


def _has_only_signs(rows: list[list[str]]) -> bool:
    relations = {sif.relation_of(row[2]) for row in rows} - {None}
    return bool(relations) and relations <= sif.SIGNS.keys()


def _has_trrust_s_modes(rows: list[list[str]]) -> bool:
    modes = {keyword(row[2]) for row in rows} - {""}
    return modes <= MODES and "repression" in modes


# What tells it from other tables of edges is a factor, a mode, or the modes themselves.
LAYOUTS: list[Header | Shape] = [
    Header(
        [FACTOR, TARGET, (sif.EFFECT, *sif.RELATION)],
        [PMID_COLUMN],
        confirm=_has_only_signs,
    ),
    Header(
        [sif.SOURCE, TARGET, "mor|mode(ofregulation)?"],
        [PMID_COLUMN],
        confirm=_has_only_signs,
    ),
    Header(
        [sif.SOURCE, TARGET, sif.RELATION], [PMID_COLUMN], confirm=_has_trrust_s_modes
    ),
    Shape(lambda cells: keyword(cells[2]) in MODES, width=4),
]


def read_trrust(rows: Iterable[Row]) -> Iterator[Outcome]:
    for where, (factor, target, mode, *others) in rows:
        if sum(map(bool, (factor, target, mode, *others))) <= 1:
            yield NOTE
        elif factor and target and (sign := _sign(mode)) is not None:
            yield citing(
                others[0], [regulation(sign, factor, process("expression", target))]
            )
        else:
            needs = "a factor, a target, and Activation, Repression or Unknown"
            raise incomplete(where, "a TRRUST", needs)
