"""The paper's minimal sub-events: two names, and the path to each (sections 3.3, 3.4)."""

from collections.abc import Iterator
from itertools import combinations, product

from ..events.schema import Schema
from .facts import Fact, readings, with_inner_facts

Step = tuple[str, str]  # an event type and one of its roles
Path = tuple[Step, ...]
End = tuple[Path, str]  # a path and the name that it leads to
SubEvent = tuple[End, End]


class PathAlgebra:
    """Lengthens paths, collapsing chains of regulations below the top event."""

    def __init__(self, schema: Schema) -> None:
        self.signs = {t.name: t.sign for t in schema.types if t.sign is not None}
        self.by_sign = {sign: name for name, sign in reversed(self.signs.items())}
        self.signed_steps = [
            (event_type.name, role.name)
            for event_type in schema.types
            if event_type.sign is not None
            for role in event_type.roles
        ]

    def collapse(self, path: Path) -> Path:
        if len(path) < 2 or not {path[0][0], path[1][0]} <= self.signs.keys():
            return path
        (outer, _), (inner, role) = path[:2]
        name = self.by_sign.get(self.signs[outer] * self.signs[inner])
        return ((name, role), *path[2:]) if name else path

    def extend(self, path: Path, step: Step) -> Path:
        return (step, *self.collapse(path))

    def sources(self, path: Path) -> set[Path]:
        """Return the path and every path that can grow into it."""
        found, pending = {path}, [path]
        while pending:
            tail = pending.pop()[1:]
            chains = product(self.signed_steps, repeat=2) if tail else ()
            for source in [tail, *((*chain, *tail[1:]) for chain in chains)]:
                if (
                    source not in found
                    and self.collapse(source) == tail
                    and self.collapse(source[1:]) == source[1:]
                ):
                    found.add(source)
                    pending.append(source)
        return found

    def ends_by_argument(self, reading: Fact) -> list[list[End]]:
        return [
            [
                (self.extend(path, (reading.types[0], role)), name)
                for path, name in self._ends(value)
            ]
            for role, value in reading.arguments
        ]

    def _ends(self, value: str | Fact) -> list[End]:
        if isinstance(value, str):
            return [((), value)]
        return [end for ends in self.ends_by_argument(value) for end in ends]

    def sub_events(self, fact: Fact) -> Iterator[SubEvent]:
        """Yield the smallest part of the fact that spans each pair of its names."""
        for event in with_inner_facts(readings(fact)):
            for ours, theirs in combinations(self.ends_by_argument(event), 2):
                for one, other in product(ours, theirs):
                    yield min(one, other), max(one, other)
