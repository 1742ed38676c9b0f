"""Place words, the boxes above them, and the arcs between boxes, line by line.

The font is monospaced, so widths are known without a browser.
"""

import re
from collections import defaultdict
from collections.abc import Container, Iterable, Iterator
from dataclasses import dataclass, field

from ..events.structures import Event, Mention, anchor, in_text_order

LINE_WIDTH = 920
MARGIN = 16  # where arcs run on to the next line
CHAR_WIDTH, LABEL_CHAR_WIDTH = 8.4, 6.6
BOX_PADDING, BOX_GAP = 10, 6
SHORT_NAMES = {
    "Positive_regulation": "+Regulation",
    "Negative_regulation": "−Regulation",
    "Gene_expression": "Expression",
    "Protein_catabolism": "Catabolism",
}


@dataclass(eq=False)
class Box:
    value: Event | Mention
    label: str
    line: int = 0
    x: float = 0

    @property
    def width(self) -> float:
        return len(self.label) * LABEL_CHAR_WIDTH + BOX_PADDING


@dataclass
class Cell:
    """Text that stays together: a word, or overlapping mentions and triggers."""

    start: int
    end: int
    boxes: list[Box] = field(default_factory=list)
    x: float = 0  # of the text


@dataclass
class Arc:
    """The part of an arrow, from an event to its argument, that lies on one line."""

    role: str
    tail: float
    head: float
    starts: bool  # at a box, and not at the margin
    ends: bool
    level: int = 0


@dataclass
class Line:
    cells: list[Cell] = field(default_factory=list)
    arcs: list[Arc] = field(default_factory=list)
    end: float = MARGIN


def lay_out(
    text: str,
    offset: int,
    events: Iterable[Event],
    mentions: Iterable[Mention],
    line_starts: Container[int],
) -> list[Line]:
    ordered = in_text_order(events)
    arguments = (value for event in ordered for _, value in event.arguments)
    boxes = {v: Box(v, _label(v)) for v in (*mentions, *ordered, *arguments)}
    lines = _wrap(_words(_cells(text, offset, boxes.values())), line_starts)
    links = [
        (role, box, boxes[value])
        for event, box in boxes.items()
        if isinstance(event, Event)
        for role, value in event.arguments
    ]
    _route(links, lines)
    for line in lines:
        _stack(line.arcs)
    return lines


def _label(value: Event | Mention) -> str:
    if isinstance(value, Mention):
        name = value.name if value.identifiers else value.label
        return name + "?" * (len(value.identifiers) > 1)
    marks = "maybe " * value.speculated + "not " * value.negated
    return marks + SHORT_NAMES.get(value.type, value.type)


def _cells(text: str, offset: int, boxes: Iterable[Box]) -> Iterator[Cell]:
    def plain(start: int, end: int) -> Iterator[Cell]:
        # A very long word is cut, so that it can wrap.
        for word in re.finditer(r"\S{1,60}", text[start - offset : end - offset]):
            yield Cell(start + word.start(), start + word.end())

    marked: list[Cell] = []
    for box in sorted(boxes, key=lambda box: anchor(box.value).start_char):
        mention = anchor(box.value)
        if not marked or marked[-1].end <= mention.start_char:
            marked.append(Cell(mention.start_char, mention.end_char))
        marked[-1].end = max(marked[-1].end, mention.end_char)
        marked[-1].boxes.append(box)
    position = offset
    for cell in marked:
        yield from plain(position, cell.start)
        yield cell
        position = cell.end
    yield from plain(position, offset + len(text))


def _words(cells: Iterable[Cell]) -> list[list[Cell]]:
    """Group the cells that no space parts, as far as half a line holds them."""
    words: list[list[Cell]] = []
    for cell in cells:
        joins = words and words[-1][-1].end == cell.start
        if joins and sum(map(_width, [*words[-1], cell])) < LINE_WIDTH / 2:
            words[-1].append(cell)
        else:
            words.append([cell])
    return words


def _boxes_width(cell: Cell) -> float:
    return sum(box.width + BOX_GAP for box in cell.boxes)


def _width(cell: Cell) -> float:
    return max((cell.end - cell.start) * CHAR_WIDTH, _boxes_width(cell))


def _wrap(words: list[list[Cell]], line_starts: Container[int]) -> list[Line]:
    """Boxes may overhang the words beside theirs, but never another box."""
    lines = [Line()]
    boxes_end = 0.0
    for word in words:
        line = lines[-1]
        is_full = line.end + sum(map(_width, word)) > LINE_WIDTH - MARGIN
        if line.cells and (is_full or word[0].start in line_starts):
            lines.append(line := Line())
            boxes_end = 0
        for cell in word:
            previous = line.cells[-1] if line.cells else None
            width = (cell.end - cell.start) * CHAR_WIDTH
            cell.x = MARGIN
            if previous:
                advance = previous.end - previous.start + (previous.end < cell.start)
                cell.x = previous.x + advance * CHAR_WIDTH
            if cell.boxes:
                overhang = (_boxes_width(cell) - width) / 2
                cell.x = max(cell.x, max(boxes_end, MARGIN) + overhang)
                boxes_end = cell.x - overhang
                for box in cell.boxes:
                    box.line, box.x = len(lines) - 1, boxes_end + BOX_GAP / 2
                    boxes_end += box.width + BOX_GAP
            line.cells.append(cell)
            line.end = max(cell.x + width, boxes_end)
    return lines


def _route(links: list[tuple[str, Box, Box]], lines: list[Line]) -> None:
    """Give each arrow its own spot on both boxes, in the order that crosses least."""
    ends: dict[Box, list[tuple[int, Box]]] = defaultdict(list)
    for number, (_, tail, head) in enumerate(links):
        ends[tail].append((number, head))
        ends[head].append((number, tail))
    spots = {}
    for box, others in ends.items():
        others.sort(key=lambda end: _place(end[1]), reverse=True)
        others.sort(key=lambda end: _place(end[1]) > _place(box))
        for rank, (number, _) in enumerate(others, 1):
            spots[number, box] = box.x + box.width * rank / (len(others) + 1)
    for number, (role, tail, head) in enumerate(links):
        for index in range(min(tail.line, head.line), max(tail.line, head.line) + 1):
            right = max(lines[index].end + MARGIN, LINE_WIDTH)
            start, end = (
                spots[number, box] if box.line == index else right * (box.line > index)
                for box in (tail, head)
            )
            arc = Arc(role, start, end, tail.line == index, head.line == index)
            lines[index].arcs.append(arc)


def _place(box: Box) -> tuple[int, float]:
    return box.line, box.x


def _stack(arcs: list[Arc]) -> None:
    """Put each arc on the lowest level where it fits, the shortest first."""
    levels: dict[int, list[tuple[float, float]]] = defaultdict(list)
    for arc in sorted(arcs, key=lambda arc: abs(arc.head - arc.tail)):
        middle = (arc.head + arc.tail) / 2
        reach = max(abs(arc.head - middle), len(arc.role) * LABEL_CHAR_WIDTH / 2) + 2
        while any(abs(middle - m) < reach + r for m, r in levels[arc.level]):
            arc.level += 1
        levels[arc.level].append((middle, reach))
