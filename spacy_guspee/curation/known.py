"""Compare a fact with what a database holds."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from enum import StrEnum
from functools import cache, partial
from itertools import combinations, product
from typing import NamedTuple

from ..database.facts import Fact, with_inner_facts
from ..events.relations import (
    BINDING,
    BINDS,
    CAUSE,
    GENERAL,
    THEME,
    Relation,
    Signs,
    fillers,
    net_effect,
    net_potency,
    theme_chains,
)
from ..events.schema import GENIA_SIGNS
from ..events.structures import Mention, name_key

_Chain = tuple[tuple[str, ...], ...]  # each step's possible types, outermost first
_Collapsed = tuple[frozenset[str], int]


class Status(StrEnum):
    known = "known"
    new = "new"
    contradicting = "contradicting"


class _Record(NamedTuple):
    source: str
    aspects: frozenset[str]  # several where the database leaves it open
    sign: int
    target: str

    def __str__(self) -> str:
        if len(self.aspects) > 1:
            return f"{self.source} {Relation(GENERAL, 0)} {self.target}"
        return f"{self.source} {Relation(min(self.aspects), self.sign)} {self.target}"


class KnownFacts:
    """A database's facts, collapsed to signed relations as the literature's are."""

    def __init__(self, facts: Iterable[Fact], signs: Signs = GENIA_SIGNS) -> None:
        self._records: dict[tuple[str, str], set[_Record]] = defaultdict(set)
        self._partners: dict[str, set[str]] = defaultdict(set)
        collapse = cache(partial(_collapse, signs))  # few chains, for very many facts
        for fact in with_inner_facts(facts):
            for record in _records(fact, collapse):
                key = name_key(record.source), name_key(record.target)
                self._records[key].add(record)
                if key[0] != key[1]:
                    self._partners[key[0]].add(key[1])
                    self._partners[key[1]].add(key[0])

    def shared_partners(self, first: str, second: str) -> int:
        """Count the names that the database relates to both, in any way."""
        ours, theirs = (self._partners.get(name_key(n), set()) for n in (first, second))
        return len(ours & theirs)

    def status(self, source: str, relation: Relation, target: str) -> Status:
        records = self._from(source, target)
        if relation == BINDS:
            records = records | self._from(target, source)
        aspect, sign = relation
        same = [record for record in records if aspect in record.aspects]
        firm = {record.sign for record in same if len(record.aspects) == 1}
        if sign and -sign in firm and all(record.sign != sign for record in same):
            return Status.contradicting
        if any(_allows(record, relation) for record in records):
            return Status.known
        return Status.new

    def between(self, first: Mention, second: Mention) -> list[str]:
        """Describe all it holds on a pair: either way round, and under any reading."""
        records = (
            self._from(a, b) | self._from(b, a)
            for a, b in product(_names(first), _names(second))
        )
        return sorted({str(record) for found in records for record in found})

    def _from(self, source: str, target: str) -> set[_Record]:
        return self._records.get((name_key(source), name_key(target)), set())


def _names(mention: Mention) -> list[str]:
    return [identifier.name for identifier in mention.identifiers] or [mention.text]


def _allows(record: _Record, relation: Relation) -> bool:
    if relation == Relation(GENERAL, 0):
        return record.aspects != {BINDS.aspect}
    # "A induces B" is as often said of B's expression as of its activity.
    aspects = (
        {GENERAL, "expression"} if relation.aspect == GENERAL else {relation.aspect}
    )
    return bool(aspects & record.aspects) and record.sign * relation.sign >= 0


def _records(
    fact: Fact, collapse: Callable[[_Chain, _Chain], _Collapsed]
) -> Iterator[_Record]:
    if BINDING in fact.types:
        members = sorted(name for name in fillers(fact, THEME) if isinstance(name, str))
        for first, second in combinations(members, 2):
            yield _Record(first, frozenset([BINDS.aspect]), BINDS.sign, second)
    causes = [chain for cause in fillers(fact, CAUSE) for chain in theme_chains(cause)]
    for (causing, source), (caused, target) in product(causes, theme_chains(fact)):
        yield _Record(source, *collapse(_types(causing), _types(caused)), target)


def _types(chain: Iterable[Fact]) -> _Chain:
    return tuple(fact.types for fact in chain)


def _collapse(signs: Signs, causing: _Chain, caused: _Chain) -> _Collapsed:
    """Return the aspects that the readings allow, and their sign if they agree."""
    effects = {net_effect(types, signs) for types in product(*caused)}
    potencies = {net_potency(types, signs) for types in product(*causing)}
    allowed = {effect.sign * potency for effect in effects for potency in potencies}
    aspects = frozenset(effect.aspect for effect in effects)
    return aspects, allowed.pop() if len(allowed) == 1 else 0
