"""Compare a fact with what a database holds."""

from collections import defaultdict
from collections.abc import Iterable
from enum import StrEnum
from itertools import product

from ..database.facts import Fact
from ..database.pairs import Pair, pairs_in
from ..events.relations import (
    BINDS,
    GENERAL,
    Relation,
    Signs,
)
from ..events.schema import GENIA_SIGNS
from ..events.structures import Mention, name_key
from ..names import Names


class Status(StrEnum):
    known = "known"
    new = "new"
    contradicting = "contradicting"


class KnownFacts:
    """A database's facts, collapsed to signed relations as the literature's are."""

    def __init__(
        self,
        facts: Iterable[Fact],
        signs: Signs = GENIA_SIGNS,
        names: Names | None = None,
    ) -> None:
        """names: The tables to ground the facts with."""
        self._names = names
        self._records: dict[tuple[str, str], set[Pair]] = defaultdict(set)
        self._partners: dict[str, set[str]] = defaultdict(set)
        held: set[str] = set()
        for pair in pairs_in(facts, signs, names.canonical if names else str):
            held.update((pair.source, pair.target))
            key = name_key(pair.source), name_key(pair.target)
            self._records[key].add(Pair(*pair[:4]))
            if key[0] != key[1]:
                self._partners[key[0]].add(key[1])
                self._partners[key[1]].add(key[0])
        self._members: dict[str, set[str]] = {}
        for name in held:
            for family in map(name_key, names.families(name) if names else ()):
                self._members.setdefault(family, {family}).add(name_key(name))

    def shared_partners(self, first: str, second: str) -> int:
        """Count the names that the database relates to both, in any way."""
        ours, theirs = (self._partners.get(name_key(n), set()) for n in (first, second))
        return len(ours & theirs)

    def status(self, source: str, relation: Relation, target: str) -> Status:
        """A family is judged by its members' entries where its own say nothing."""
        for entries in self._from, self._from_members:
            records = entries(source, target)
            if relation == BINDS:
                records = records | entries(target, source)
            if records and (status := _status(records, relation)) != Status.new:
                return status
        return Status.new

    def status_of(self, source: Mention, relation: Relation, target: Mention) -> Status:
        pairs = product(self._own_names(source), self._own_names(target))
        found = (self.status(first, relation, second) for first, second in pairs)
        return next((status for status in found if status != Status.new), Status.new)

    def between(self, first: Mention, second: Mention) -> list[str]:
        """Describe all it holds on a pair: either way round, and under any reading."""
        records = (
            self._from(a, b) | self._from_members(a, b)
            for pair in product(self._readings(first), self._readings(second))
            for a, b in (pair, pair[::-1])
        )
        return sorted({str(record) for found in records for record in found})

    def _from(self, source: str, target: str) -> set[Pair]:
        return self._records.get((name_key(source), name_key(target)), set())

    def _from_members(self, source: str, target: str) -> set[Pair]:
        keys = name_key(source), name_key(target)
        if self._members.keys().isdisjoint(keys):
            return set()
        ours, theirs = (self._members.get(key, {key}) for key in keys)
        # That RELA binds NFKB1 does not say that NF-kappaB binds either of them.
        return {
            record
            for one in ours - theirs
            for other in (theirs & self._partners.get(one, set())) - ours
            for record in self._records.get((one, other), ())
        }

    def _own_names(self, mention: Mention) -> list[str]:
        return self._names.in_database(mention) if self._names else [mention.name]

    def _readings(self, mention: Mention) -> set[str]:
        return {*self._own_names(mention), *(name for _, name in mention.identifiers)}


def _status(records: set[Pair], relation: Relation) -> Status:
    aspect, sign = relation
    same = [record for record in records if aspect in record.aspects]
    firm = {record.sign for record in same if len(record.aspects) == 1}
    if sign and -sign in firm and all(record.sign != sign for record in same):
        return Status.contradicting
    if any(_allows(record, relation) for record in records):
        return Status.known
    return Status.new


def _allows(record: Pair, relation: Relation) -> bool:
    if relation == Relation(GENERAL, 0):
        return record.aspects != {BINDS.aspect}
    # "A induces B" is as often said of B's expression as of its activity.
    aspects = (
        {GENERAL, "expression"} if relation.aspect == GENERAL else {relation.aspect}
    )
    return bool(aspects & record.aspects) and record.sign * relation.sign >= 0
