"""A schema as arrays. Types with the same roles share a signature, and learn together."""

from collections import defaultdict
from functools import lru_cache

import numpy as np

from ..events.mentions import entity_type
from ..events.schema import FOUND_SITE, Role, Schema
from ..kernels.arrays import Flags, Ints
from ..kernels.hashing import conjoin, hashes
from ..syntax.trees import Trees


class Signatures:
    """A place holds one argument of a signature, as Binding's second Theme does.

    A signature's places are adjacent, and its first is required. A place's rank is its
    number among them.
    """

    def __init__(self, schema: Schema) -> None:
        self.schema = schema
        self.type_numbers = {name: number for number, name in enumerate(schema.names)}
        members = defaultdict(list)
        for number, event_type in enumerate(schema.types):
            first, *others = [(role.name, role.slots) for role in event_type.roles]
            is_signed = event_type.sign is not None
            members["signed" if is_signed else repr([first, *sorted(others)])].append(
                number
            )
        self.types = list(members.values())  # by signature
        self.signature_of = np.zeros(len(schema.types), int)
        roles: dict[tuple[int, str, int], list[Role]] = defaultdict(list)
        for signature, numbers in enumerate(self.types):
            self.signature_of[numbers] = signature
            for role in (role for n in numbers for role in schema.types[n].roles):
                for slot in range(role.slots):
                    roles[signature, role.name, slot].append(role)
        self.places = {key: place for place, key in enumerate(roles)}
        self.roles = [role for _, role, _ in roles]  # by place, as is the rest
        self.place_signature = np.array([signature for signature, _, _ in roles], int)
        self.is_repeat = np.array([slot > 0 for _, _, slot in roles], bool)
        self.takes_events = np.array(
            [any(role.takes_events for role in each) for each in roles.values()], bool
        )
        # [place, entity type]. The last type is any that the schema does not know.
        self.entity_types = sorted({entity_type(e).lower() for e in schema.entities})
        self.takes_entities = np.array(
            [
                [
                    *(any(_takes(r, e) for r in each) for e in self.entity_types),
                    each[0] != FOUND_SITE,
                ]
                for each in roles.values()
            ],
            bool,
        )
        self.first_place = self.place_signature.searchsorted(
            self.signature_of
        )  # by type
        self.ranks = np.arange(len(roles)) - self.place_signature.searchsorted(
            self.place_signature
        )
        self.is_required = self.ranks == 0
        self.max_places = self.ranks.max(initial=0) + 1
        self.is_modification = np.array([t.is_modification for t in schema.types], bool)
        self.type_keys = hashes(schema.names)
        self.signature_keys = hashes(members)
        self.role_keys = hashes(f"{role} {slot}" for _, role, slot in roles)
        self.place_keys = conjoin(
            self.signature_keys[self.place_signature], self.role_keys
        )

    def place_of(self, event_type: int, role: str, slot: int = 0) -> int | None:
        return self.places.get((self.signature_of.item(event_type), role, slot))

    def entity_types_at(self, trees: Trees, nodes: Ints) -> Ints:
        """Return the types of mentions, as columns of `takes_entities`."""
        labels = [trees.mentions[i].label for i in trees.mention_at[nodes].tolist()]
        columns = {name: column for column, name in enumerate(self.entity_types)}
        known = {
            label: columns.get(entity_type(label).lower(), -1) for label in set(labels)
        }
        return np.array(list(map(known.__getitem__, labels)), int)

    def labelled(self, corpus: str) -> tuple[Flags, Flags, Flags]:
        """Flag the event types, the places and the entity types that a corpus labels."""
        _, types, roles, entities = self.schema.scope_of(corpus)
        kinds = entities and [entity_type(entity).lower() for entity in entities]
        return (
            np.array([types is None or name in types for name in self.schema.names]),
            np.array([roles is None or role in roles for role in self.roles]),
            np.array([*(kinds is None or e in kinds for e in self.entity_types), True]),
        )


def _takes(role: Role, kind: str) -> bool:
    return role.entities is None or kind in (
        entity_type(e).lower() for e in role.entities
    )


@lru_cache(maxsize=8)
def signatures_for(schema: Schema) -> Signatures:
    return Signatures(schema)
