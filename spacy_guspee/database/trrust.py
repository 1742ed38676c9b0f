"""TRRUST: a transcription factor, its target and a mode on each row."""

from collections.abc import Iterable, Iterator

from ..errors import InputError
from ..formats.tables import Row, Shape, keyword
from .relations import Outcome, process, regulation

SIGNS = {"activation": 1, "repression": -1, "unknown": 0}
LAYOUT = Shape(lambda cells: keyword(cells[2]) in SIGNS, width=3)


def read_trrust(rows: Iterable[Row]) -> Iterator[Outcome]:
    for where, (factor, target, mode, *others) in rows:
        if not (target or mode or any(others)):
            yield "a note"
        elif factor and target and keyword(mode) in SIGNS:
            sign = SIGNS[keyword(mode)]
            yield [regulation(sign, factor, process("expression", target))]
        else:
            raise InputError(
                f"{where}: a TRRUST row needs a factor, a target, and Activation, "
                "Repression or Unknown. Mend or delete the row."
            )
