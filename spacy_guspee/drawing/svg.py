"""Turn a layout into SVG. It holds no script, and drawing.css gives it its looks."""

import re
from collections.abc import Container, Iterable, Iterator
from html import escape

from ..events.structures import Event, Mention, anchor
from .layout import CHAR_WIDTH, LINE_WIDTH, MARGIN, Arc, Box, Cell, Line, lay_out

TEXT_HEIGHT, BOX_HEIGHT, LEVEL_HEIGHT, LINE_GAP = 21, 17, 16, 6
COLOURS = {
    "Positive_regulation": "up",
    "Negative_regulation": "down",
    "Regulation": "either",
    "loss": "down",
    "altered": "either",
}
BLANKS = re.compile(r"[\s\x00-\x1f]")


def draw(
    text: str,
    offset: int,
    events: Iterable[Event],
    mentions: Iterable[Mention] = (),
    line_starts: Container[int] = (),
) -> str:
    """Draw events, with all that nests in them, over a stretch of a document's text.

    offset: Where `text` starts in the document.
    mentions: Entities to mark besides the events' arguments.
    line_starts: Offsets of the words that must start a line.
    """
    text = BLANKS.sub(" ", text)
    lines = lay_out(text, offset, events, mentions, line_starts)
    shapes: list[str] = []
    y = LINE_GAP // 2
    for line in lines:
        boxes = [box for cell in line.cells for box in cell.boxes]
        levels = max((arc.level + 1 for arc in line.arcs), default=0)
        y += LINE_GAP + levels * LEVEL_HEIGHT + LINE_GAP * bool(levels)
        shapes += (_arc(arc, y) for arc in line.arcs)
        shapes += (_box(box, y) for box in boxes)
        y += BOX_HEIGHT * bool(boxes)
        shapes += (_highlight(c, box, y) for c in line.cells for box in c.boxes)
        shapes += _text(line, text, offset, y)
        y += TEXT_HEIGHT
    width = round(max(LINE_WIDTH, *(line.end + MARGIN for line in lines)))
    size = f'width="{width}" height="{y + LINE_GAP}"'
    return f'<svg xmlns="http://www.w3.org/2000/svg" {size}>{"".join(shapes)}</svg>'


def _text(line: Line, text: str, offset: int, top: int) -> Iterator[str]:
    """Write one element for each run of cells that no box has pushed apart."""
    runs: list[Cell] = []
    for cell in line.cells:
        if runs and abs(_x_of(runs[-1], cell.start) - cell.x) < 0.01:
            runs[-1].end = cell.end
        else:
            runs.append(Cell(cell.start, cell.end, x=cell.x))
    for run in runs:
        words = text[run.start - offset : run.end - offset]
        yield (
            f'<text class="words" x="{run.x:.0f}" y="{top + 16}" '
            f'textLength="{len(words) * CHAR_WIDTH:.0f}">{escape(words)}</text>'
        )


def _x_of(cell: Cell, position: int) -> float:
    return cell.x + (position - cell.start) * CHAR_WIDTH


def _colour(value: Event | Mention) -> str:
    if isinstance(value, Event):
        return COLOURS.get(value.type, "event")
    return COLOURS.get(value.label, "entity")


def _highlight(cell: Cell, box: Box, top: int) -> str:
    mention = anchor(box.value)
    start, end = _x_of(cell, mention.start_char), _x_of(cell, mention.end_char)
    return (
        f'<rect class="mark {_colour(box.value)}" x="{start:.0f}" y="{top + 2}" '
        f'width="{end - start:.0f}" height="{TEXT_HEIGHT - 2}"/>'
    )


def _box(box: Box, top: int) -> str:
    value, classes = box.value, f"box {_colour(box.value)}"
    if isinstance(value, Event):
        classes += " negated" * value.negated + " speculated" * value.speculated
    title = "\n".join(map(_title, box.values))
    return (
        f'<g class="{classes}"><title>{escape(title)}</title>'
        f'<rect x="{box.x:.0f}" y="{top}" width="{box.width:.0f}" '
        f'height="{BOX_HEIGHT}" rx="3"/>'
        f'<text x="{box.x + box.width / 2:.0f}" y="{top + 12}">{escape(box.label)}</text>'
        "</g>"
    )


def _title(value: Event | Mention) -> str:
    if isinstance(value, Event):
        return f"{value}, score {value.score:.2f}"
    readings = " or ".join(f"{name} ({id_})" for id_, name in value.identifiers)
    return f"{value.text}: {readings or value.label}"


def _arc(arc: Arc, base: int) -> str:
    y = base - (arc.level + 1) * LEVEL_HEIGHT + 3
    path = f"M{arc.left:.0f} {y}H{arc.right:.0f}"
    path += "".join(f"M{x:.0f} {y}V{base}m-3-6 3 6 3-6" for x in arc.heads)
    if arc.tail is not None:
        path += f"M{arc.tail:.0f} {y}V{base}"
    return (
        f'<g class="arc{" cause" * (arc.role == "Cause")}"><path d="{path}"/>'
        f'<text x="{(arc.left + arc.right) / 2:.0f}" y="{y - 3}">{escape(arc.role)}</text>'
        "</g>"
    )
