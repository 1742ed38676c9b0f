"""Event types with their typed roles, entity types, and what each corpus labels."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from thinc.api import deserialize_attr, serialize_attr

from ..errors import InputError
from .mentions import CHEMICAL, FAMILY, PROTEIN, entity_type
from .relations import SITE

# A role, or a second filler of one, that fewer of a type's events have is left out.
MIN_SHARE = 0.03
EVENT, SPAN = "<event>", "<span>"  # as the types of arguments that are no mentions
Names = tuple[str, ...]


class Role(NamedTuple):
    name: str
    takes_events: bool = False
    slots: int = 1  # fillers in one event: two for the Themes of Binding
    entities: Names | None = None  # the entity types that may fill it; None for all


# No mention fills it: the extractor finds the residues in the text.
FOUND_SITE = Role(SITE, entities=())


class EventType(NamedTuple):
    name: str
    roles: tuple[Role, ...]  # every event fills the first
    sign: int | None = None  # 1, -1 or 0 for a regulation

    @property
    def is_modification(self) -> bool:
        return FOUND_SITE in self.roles


class Scope(NamedTuple):
    """What a corpus labels; None for all. Outside it, no label does not mean no event."""

    corpus: str
    types: Names | None = None
    roles: Names | None = None
    entities: Names | None = None


class Schema(NamedTuple):
    types: tuple[EventType, ...] = ()
    entities: Names = ()
    corpora: tuple[Scope, ...] = ()

    @property
    def names(self) -> list[str]:
        return [event_type.name for event_type in self.types]

    @property
    def by_name(self) -> dict[str, EventType]:
        return dict(zip(self.names, self.types, strict=True))

    @property
    def signs(self) -> dict[str, int]:
        return {t.name: t.sign for t in self.types if t.sign is not None}

    @property
    def theme_roles(self) -> dict[str, str]:
        """Each type's first role, which all its events fill."""
        return {event_type.name: event_type.roles[0].name for event_type in self.types}

    def for_entities(self, labels: Iterable[str]) -> Schema:
        """Leave out the optional roles that neither these nor an event can fill."""
        kinds = set(map(entity_type, labels))

        def usable(event_type: EventType) -> EventType:
            theme, *others = event_type.roles
            kept = (
                r for r in others if r.takes_events or kinds & set(r.entities or kinds)
            )
            return event_type._replace(roles=(theme, *kept))

        return self._replace(types=tuple(map(usable, self.types)))

    def with_stand_ins(self) -> Schema:
        """Let in the families and chemicals that the training data knew nothing of.

        A family fills what a protein fills. A chemical is a Cause, or a partner.
        """
        kinds = set(map(entity_type, self.entities))
        added = [kind for kind in (CHEMICAL, FAMILY) if kind not in kinds]
        if PROTEIN not in kinds or not added:
            return self

        def widened(role: Role) -> Role:
            own = self.entities if role.entities is None else role.entities
            if PROTEIN not in map(entity_type, own):
                return role
            acts = role.name == "Cause" or role.slots > 1
            more = (kind for kind in added if acts or kind == FAMILY)
            return role._replace(entities=tuple(sorted({*own, *more})))

        types = (t._replace(roles=tuple(map(widened, t.roles))) for t in self.types)
        entities = tuple(sorted([*self.entities, *added]))
        return self._replace(types=tuple(types), entities=entities)

    def scope_of(self, corpus: str) -> Scope:
        """A scope's name is a corpus's path, or some whole folder names in it."""
        found = (s for s in self.corpora if f"/{s.corpus}/" in f"/{corpus}/")
        return max(found, key=lambda s: len(s.corpus), default=Scope(corpus))

    def to_json(self) -> str:
        types = {
            t.name: {"sign": t.sign, "roles": dict(map(_entry, t.roles))}
            for t in self.types
        }
        corpora = dict(map(_entry, self.corpora))
        return json.dumps(
            {"types": types, "entities": self.entities, "corpora": corpora}
        )


def _entry(part: Role | Scope) -> tuple[str, dict[str, Any]]:
    return part[0], dict(list(part._asdict().items())[1:])


def schema_from_json(text: str | bytes, where: object = "The schema") -> Schema:
    try:
        value = json.loads(text)
        types = tuple(
            EventType(name, _parts(Role, fields["roles"]), fields.get("sign"))
            for name, fields in value.get("types", {}).items()
        )
        for name, roles, sign in types:
            if sign not in (None, 1, 0, -1) or min(role.slots for role in roles) < 1:
                raise ValueError(f"{name} has a bad sign or number of slots")
        corpora = _parts(Scope, value.get("corpora", {}))
        return Schema(types, _names(value.get("entities", [])), corpora)
    except (AttributeError, KeyError, TypeError, ValueError) as error:
        raise InputError(
            f"{where}: not a schema ({error!r}). Expected: "
            '{"types": {"Binding": {"roles": {"Theme": {"slots": 2}}}}, '
            '"corpora": {"train": {"types": ["Binding"]}}}'
        ) from None


def read_schema(path: Path | None) -> Schema:
    return schema_from_json(Path(path).read_bytes(), path) if path else Schema()


def _parts(kind: Any, entries: Mapping[str, dict[str, Any]]) -> tuple[Any, ...]:
    return tuple(
        kind(
            name,
            **{
                k: v if v is None or k in ("takes_events", "slots") else _names(v)
                for k, v in fields.items()
            },
        )
        for name, fields in entries.items()
    )


def _names(values: Any) -> Names:
    if not isinstance(values, list) or not all(isinstance(v, str) for v in values):
        raise TypeError(f"{values!r} is not a list of names")
    return tuple(values)


serialize_attr.register(Schema, lambda _, schema, *rest: schema.to_json())
deserialize_attr.register(Schema, lambda _, stored, *rest: schema_from_json(stored))

# For prototypes and databases, whose types no annotated event need show.
GENIA = schema_from_json(Path(__file__).with_suffix(".json").read_bytes())
GENIA_SIGNS = GENIA.signs


def read_types(
    frames: Iterable[tuple[str, Sequence[tuple[str, str | None]]]],
    signs: Mapping[str, int],
) -> dict[str, EventType]:
    """Read event types off events, each given as a type and its roles' fillers.

    A filler is EVENT, SPAN, an entity type, or None for a name of any type.
    """
    totals: Counter[str] = Counter()
    counts: dict[str, Counter[tuple[str, int]]] = defaultdict(Counter)
    fillers: dict[tuple[str, str], set[Any]] = defaultdict(set)
    distinct = Counter((name, tuple(arguments)) for name, arguments in frames)
    for (name, arguments), times in distinct.items():
        totals[name] += times
        for role, count in Counter(role for role, _ in arguments).items():
            counts[name].update({(role, slot): times for slot in range(count)})
        for role, filler in arguments:
            fillers[name, role].add(filler)

    def typed(name: str, role: str, slots: int) -> Role:
        seen = fillers[name, role]
        entities = None if None in seen else tuple(sorted(seen - {EVENT, SPAN}))
        return Role(role, EVENT in seen, slots, entities)

    types = {}
    for name, own in counts.items():
        common = [key for key, n in own.items() if n >= MIN_SHARE * totals[name]]
        slots = Counter(role for role, _ in common or own)
        order = sorted(slots, key=lambda r: (-own[r, 0], r != "Theme", r))
        roles = tuple(typed(name, role, slots[role]) for role in order)
        types[name] = EventType(name, roles, signs.get(name))
    return types
