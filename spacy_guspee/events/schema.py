"""Which event types there are, which roles they take, and what may nest."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

GENIA_SIGNS = {"Positive_regulation": 1, "Negative_regulation": -1, "Regulation": 0}
# A role, or a second filler of one, that fewer of a type's events have is left out.
MIN_SHARE = 0.03


class Role(NamedTuple):
    name: str
    takes_events: bool = False
    slots: int = 1  # fillers in one event: two for the Themes of Binding


class EventType(NamedTuple):
    name: str
    roles: tuple[Role, ...]  # every event fills the first
    sign: int | None = None  # 1, -1 or 0 for a regulation


class Schema(NamedTuple):
    types: tuple[EventType, ...]
    entity_labels: tuple[str, ...] = ()

    @property
    def names(self) -> list[str]:
        return [event_type.name for event_type in self.types]

    @property
    def theme_roles(self) -> dict[str, str]:
        """Each type's first role, which all its events fill."""
        return {event_type.name: event_type.roles[0].name for event_type in self.types}

    def to_json(self) -> str:
        return json.dumps(self)


@lru_cache(maxsize=16)
def schema_from_json(text: str) -> Schema:
    types, labels = json.loads(text)
    return Schema(
        tuple(
            EventType(name, tuple(Role(*role) for role in roles), sign)
            for name, roles, sign in types
        ),
        tuple(labels),
    )


def read_types(
    frames: Iterable[tuple[str, Sequence[tuple[str, bool]]]], signs: Mapping[str, int]
) -> dict[str, EventType]:
    """Read event types off events, each given as a type and (role, is event) pairs."""
    totals: Counter[str] = Counter()
    fillers: dict[str, Counter[tuple[str, int]]] = defaultdict(Counter)
    nested: set[tuple[str, str]] = set()
    for name, arguments in frames:
        totals[name] += 1
        for role, count in Counter(role for role, _ in arguments).items():
            fillers[name].update((role, slot) for slot in range(count))
        nested.update((name, role) for role, is_event in arguments if is_event)
    types = {}
    for name, counts in fillers.items():
        common = [key for key, n in counts.items() if n >= MIN_SHARE * totals[name]]
        slots = Counter(role for role, _ in common or counts)
        order = sorted(slots, key=lambda r: (-counts[r, 0], r != "Theme", r))
        roles = tuple(Role(role, (name, role) in nested, slots[role]) for role in order)
        types[name] = EventType(name, roles, signs.get(name))
    return types


def genia_types(signs: Mapping[str, int]) -> dict[str, EventType]:
    """Return GENIA's nine types, for prototypes whose type no event shows."""
    simple = (
        "Gene_expression Localization Phosphorylation Protein_catabolism Transcription"
    )
    roles: dict[str, tuple[Role, ...]] = {
        **dict.fromkeys(simple.split(), (Role("Theme"),)),
        "Binding": (Role("Theme", slots=2),),
        **dict.fromkeys(GENIA_SIGNS, (Role("Theme", True), Role("Cause", True))),
    }
    return {name: EventType(name, roles[name], signs.get(name)) for name in roles}
