"""Place words, the boxes above them, and the arcs between boxes, line by line.

The font is monospaced, so widths are known without a browser.
"""

import re
from collections import defaultdict
from collections.abc import Container, Hashable, Iterable, Iterator
from dataclasses import dataclass, field, replace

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
    """A mention, or the events of one trigger that differ only in their Theme."""

    values: list[Event | Mention]
    line: int = 0
    x: float = 0

    @property
    def value(self) -> Event | Mention:
        return self.values[0]

    @property
    def label(self) -> str:
        value, count = self.value, len(self.values)
        if isinstance(value, Mention):
            name = value.name if value.identifiers else value.label
            return name + "?" * (len(value.identifiers) > 1)
        marks = "maybe " * value.speculated + "not " * value.negated
        return (
            marks + SHORT_NAMES.get(value.type, value.type) + f" ×{count}" * (count > 1)
        )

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
    """The part on one line of a forked arrow, from a box to a role's fillers."""

    role: str
    left: float
    right: float
    tail: float | None
    heads: list[float]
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
    boxes = _boxes(in_text_order(events), mentions)
    cells = _cells(text, offset, dict.fromkeys(boxes.values()))
    lines = _wrap(_words(cells), line_starts)
    arrows: dict[tuple[Box, str], list[Box]] = defaultdict(list)
    for event, box in boxes.items():
        for role, value in event.arguments if isinstance(event, Event) else ():
            if boxes[value] not in arrows[box, role]:
                arrows[box, role].append(boxes[value])
    _route(arrows, lines)
    for line in lines:
        _stack(line.arcs)
    return lines


def _boxes(
    events: list[Event], mentions: Iterable[Mention]
) -> dict[Event | Mention, Box]:
    """Let "expression of A, B and C" share a box, if they nest in the same boxes."""
    parents: dict[Event | Mention, list[tuple[str, Event]]] = defaultdict(list)
    for event in events:
        for role, value in event.arguments:
            parents[value].append((role, event))
    boxes: dict[Event | Mention, Box] = {}
    shared: dict[Hashable, Box] = {}

    def box_of(value: Event | Mention) -> Box:
        if value not in boxes:
            key: Hashable = value
            if isinstance(value, Event):
                others = tuple(pair for pair in value.arguments if pair[0] != "Theme")
                if len(others) == len(value.arguments) - 1:
                    outer = frozenset((r, box_of(event)) for r, event in parents[value])
                    key = replace(value, arguments=others, score=1), outer
            boxes[value] = shared.setdefault(key, Box([]))
            boxes[value].values.append(value)
        return boxes[value]

    return {value: box_of(value) for value in (*mentions, *events, *list(parents))}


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


def _route(arrows: dict[tuple[Box, str], list[Box]], lines: list[Line]) -> None:
    spots = _spots(arrows)
    for (tail, role), heads in arrows.items():
        numbers = [box.line for box in (tail, *heads)]
        first, last = min(numbers), max(numbers)
        for number in range(first, last + 1):
            start = spots[tail, role, tail] if tail.line == number else None
            ends = [spots[tail, role, head] for head in heads if head.line == number]
            xs = ends if start is None else [start, *ends]
            line = lines[number]
            left = 0 if first < number else min(xs)
            right = max(line.end + MARGIN, LINE_WIDTH) if number < last else max(xs)
            line.arcs.append(Arc(role, left, right, start, ends))


def _spots(
    arrows: dict[tuple[Box, str], list[Box]],
) -> dict[tuple[Box, str, Box], float]:
    """Give each arrow its own spot on each of its boxes, in the order that crosses least."""
    ends: dict[Box, list[tuple[Box, str, Box]]] = defaultdict(list)
    for (tail, role), heads in arrows.items():
        ends[tail].append((tail, role, heads[0]))
        for head in heads:
            ends[head].append((tail, role, tail))
    spots = {}
    for box, others in ends.items():
        others.sort(key=lambda end: _place(end[2]), reverse=True)
        others.sort(key=lambda end: _place(end[2]) > _place(box))
        for rank, (tail, role, _) in enumerate(others, 1):
            spots[tail, role, box] = box.x + box.width * rank / (len(others) + 1)
    return spots


def _place(box: Box) -> tuple[int, float]:
    return box.line, box.x


def _stack(arcs: list[Arc]) -> None:
    """Put each arc on the lowest level where it fits, the shortest first."""
    levels: dict[int, list[tuple[float, float]]] = defaultdict(list)
    for arc in sorted(arcs, key=lambda arc: arc.right - arc.left):
        middle = (arc.left + arc.right) / 2
        reach = max(arc.right - middle, len(arc.role) * LABEL_CHAR_WIDTH / 2) + 2
        while any(abs(middle - m) < reach + r for m, r in levels[arc.level]):
            arc.level += 1
        levels[arc.level].append((middle, reach))
