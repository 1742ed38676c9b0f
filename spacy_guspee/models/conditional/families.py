"""Group the event types that take the same roles, so that they learn arguments together."""

from collections import defaultdict
from functools import lru_cache

import numpy as np

from ...events.schema import Schema
from ...kernels.hashing import hashes


class Families:
    """A schema as arrays. A place is one filler of a role in a family, as Theme2 is."""

    def __init__(self, schema: Schema) -> None:
        self.schema = schema
        members = defaultdict(list)
        for number, event_type in enumerate(schema.types):
            roles = [(role.name, role.slots) for role in event_type.roles]
            is_signed = event_type.sign is not None
            members[
                "signed" if is_signed else repr([roles[0], *sorted(roles[1:])])
            ].append(number)
        self.types = list(members.values())  # by family
        self.family_of = np.zeros(len(schema.types), np.int32)
        places: dict[tuple[int, str, int], bool] = {}
        for family, numbers in enumerate(self.types):
            self.family_of[numbers] = family
            for role in (role for n in numbers for role in schema.types[n].roles):
                for slot in range(role.slots):
                    key = family, role.name, slot
                    places[key] = places.get(key, False) or role.takes_events
        self.places = list(places)  # (family, role, slot)
        self.roles = [role for _, role, _ in places]
        self.place_family = np.array([family for family, _, _ in places])
        self.takes_events = np.array(list(places.values()))
        self.is_required = (
            np.diff(self.place_family, prepend=-1) > 0
        )  # a family's first
        self.is_repeat = np.array([slot > 0 for _, _, slot in places])
        self.is_signed = np.array([key == "signed" for key in members])
        self.type_keys = hashes(schema.names)
        self.family_keys = hashes(members)
        self.role_keys = hashes(f"{role} {slot}" for _, role, slot in places)

    def place_of(self, event_type: int, role: str, slot: int = 0) -> int | None:
        key = self.family_of[event_type], role, slot
        return self.places.index(key) if key in self.places else None


@lru_cache(maxsize=8)
def families_for(schema: Schema) -> Families:
    return Families(schema)
