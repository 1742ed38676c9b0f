"""From events to a dependency graph over anchors and entities, and back.

Events that share a trigger merge into one anchor. An arc's label is a place of the
schema. The two Themes of a Binding are two places, so the labels say how to regroup:
an anchor has one event for each way to pick a filler for each of its filled places.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from itertools import product
from typing import Any

from ...events.structures import MAX_DEPTH, Event, Mention, anchor
from ...syntax.trees import Trees
from ..conditional.annotations import Annotations, NodeFinder, located_events
from ..conditional.families import Families
from ._unfolding import Unfolder, limited

ENTITY = -1  # the family of a vertex that is no anchor
Arc = tuple[int, int, int]  # head vertex, place, dependent vertex
# A vertex and its sorted (role, core) pairs. A core is a frame with only its first
# role, which is all that the scorer reads of a nested event. An entity has no pairs.
Frame = tuple[int, tuple[tuple[str, Any], ...]]
Number = Any  # an int, or an array of them


class Converter:
    """A vertex numbers a tree node with a family of types, in text order."""

    def __init__(self, trees: Trees, families: Families) -> None:
        self.trees, self.families = trees, families
        self.stride = len(families.types) + 1
        self._unfolder = Unfolder(
            families.roles, families.is_required.nonzero()[0].tolist()
        )

    def vertex(self, node: Number, family: Number) -> Number:
        return node * self.stride + family + 1

    def node(self, vertex: Number) -> Number:
        return vertex // self.stride

    def family(self, vertex: Number) -> Number:
        return vertex % self.stride - 1

    def core(self, frame: Frame) -> Frame:
        return self._unfolder.core(frame)

    def frames(self, arcs: Iterable[Arc]) -> list[Frame]:
        """Return the graph's events. An arc that closes a cycle is left out."""
        return self._unfolder.frames(arcs)

    def events(
        self, scores: Mapping[Frame, float], types: Mapping[int, int], threshold: float
    ) -> list[list[Event]]:
        """Return each document's events that reach the threshold.

        A nested event comes in each of its forms that do, or else in its best one.
        """
        trees, names = self.trees, self.families.schema.names
        forms: dict[Frame, list[Frame]] = defaultdict(list)
        for frame in scores:
            forms[self.core(frame)].append(frame)
        built: dict[Frame, list[Event]] = {}

        def values(core: Frame, above: tuple[int, ...]) -> list[Any]:
            if not core[1]:
                return [trees.mention(self.node(core[0]))]
            if core[0] in above or len(above) >= MAX_DEPTH:
                return []
            likely = [frame for frame in forms[core] if scores[frame] >= threshold]
            chosen = likely or [max(forms[core], key=scores.__getitem__)]
            events = (event for frame in chosen for event in build(frame, above))
            return [event for event in events if heights[id(event)] < MAX_DEPTH]

        def build(frame: Frame, above: tuple[int, ...]) -> list[Event]:
            if frame not in built:
                vertex, arguments = frame
                name = names[types[vertex]]
                trigger = trees.trigger(self.node(vertex), name)
                ordered = sorted(arguments, key=lambda a: self._rank(vertex, a[0]))
                options = [
                    [(role, value) for value in values(core, (*above, vertex))]
                    for role, core in ordered
                ]
                score = min(1.0, scores[frame])
                built[frame] = [
                    Event(name, trigger, chosen, score)
                    for chosen in limited(product(*options))
                ]
                for event in built[frame]:
                    inner = (heights.get(id(v), 0) for _, v in event.arguments)
                    heights[id(event)] = 1 + max(inner)
            return built[frame]

        heights: dict[int, int] = {}
        events: list[list[Event]] = [[] for _ in trees.texts]
        for frame, score in scores.items():
            if score >= threshold:
                events[trees.document_of(self.node(frame[0]))] += build(frame, ())
        return events

    def _rank(self, vertex: int, role: str) -> int:
        return self.families.places.index((self.family(vertex), role, 0))


class GoldGraph:
    """Annotated events as anchors with their types, arcs and frames."""

    def __init__(self, converter: Converter, annotations: Annotations) -> None:
        self._converter, self._finder = converter, NodeFinder(converter.trees)
        self._numbers = {n: i for i, n in enumerate(converter.families.schema.names)}
        self.types: dict[int, int] = {}
        self.arcs: set[Arc] = set()
        self.frames: set[Frame] = set()
        for document, _, event in located_events(self._finder, annotations):
            if (head := self._vertex(document, event)) < 0:
                continue
            self.types.setdefault(head, self._numbers[event.type])
            self.frames.add(self._frame(document, event))
            slots: Counter[str] = Counter()
            for role, value in sorted(
                event.arguments, key=lambda pair: anchor(pair[1]).start_char
            ):
                number, dependent = self.types[head], self._vertex(document, value)
                place = converter.families.place_of(number, role, slots[role])
                slots[role] += 1
                if place is not None and dependent >= 0 and dependent != head:
                    self.arcs.add((head, place, dependent))

    def _vertex(self, document: int, value: Event | Mention) -> int:
        """Negative for what the trees or the schema lack."""
        if isinstance(value, Mention):
            return self._converter.vertex(self._finder.entity(document, value), ENTITY)
        if value.type not in self._numbers:
            return -1
        family = int(self._converter.families.family_of[self._numbers[value.type]])
        node = int(self._finder.trigger(document, value.trigger))
        return self._converter.vertex(node, family)

    def _frame(self, document: int, value: Event | Mention) -> Frame:
        vertex = self._vertex(document, value)
        if isinstance(value, Mention) or vertex < 0:
            return vertex, ()
        pairs = (
            (role, self._converter.core(self._frame(document, inner)))
            for role, inner in value.arguments
        )
        return vertex, tuple(sorted(pairs))
