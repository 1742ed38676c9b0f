"""A database's facts as signed relations between two names, as a text's facts are."""

from collections.abc import Callable, Iterable, Iterator
from functools import cache, partial
from itertools import combinations, product
from typing import NamedTuple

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
from .facts import Fact

_Chain = tuple[tuple[str, ...], ...]  # each step's possible types, outermost first
_Renaming = Callable[[str], str]
_Collapsed = tuple[frozenset[str], int]


class Pair(NamedTuple):
    source: str
    aspects: frozenset[str]  # several where the database leaves it open
    sign: int  # 0 where it is left open, and for a binding, whose names are sorted
    target: str
    documents: tuple[str, ...] = ()

    def __str__(self) -> str:
        if len(self.aspects) > 1:
            return f"{self.source} {Relation(GENERAL, 0)} {self.target}"
        return f"{self.source} {Relation(min(self.aspects), self.sign)} {self.target}"


def pairs_in(
    facts: Iterable[Fact], signs: Signs = GENIA_SIGNS, rename: _Renaming = str
) -> Iterator[Pair]:
    """Yield the pairs of each fact and of those within it. Two facts may give the same."""
    collapse = cache(partial(_collapse, signs))  # few chains, for very many facts
    for fact in facts:
        yield from _pairs(fact, fact.documents, collapse, rename)


def _pairs(
    fact: Fact,
    documents: tuple[str, ...],
    collapse: Callable[[_Chain, _Chain], _Collapsed],
    rename: _Renaming,
) -> Iterator[Pair]:
    if BINDING in fact.types:
        members = sorted(rename(v) for v in fillers(fact, THEME) if isinstance(v, str))
        for first, second in combinations(members, 2):
            yield Pair(first, frozenset([BINDS.aspect]), BINDS.sign, second, documents)
    for role, cause in fact.arguments:
        if role == CAUSE:
            for causing, source in _chains(cause):
                for caused, target in _chains(fact):
                    aspects, sign = collapse(causing, caused)
                    yield Pair(rename(source), aspects, sign, rename(target), documents)
    for _, inner in fact.arguments:
        if not isinstance(inner, str):
            yield from _pairs(inner, documents, collapse, rename)


def _chains(value: Fact | str) -> list[tuple[_Chain, str]]:
    if isinstance(value, str):
        return [((), value)]
    return [(tuple([f.types for f in own]), name) for own, name in theme_chains(value)]


def _collapse(signs: Signs, causing: _Chain, caused: _Chain) -> _Collapsed:
    """Return the aspects that the readings allow, and their sign if they agree."""
    effects = {net_effect(types, signs) for types in product(*caused)}
    potencies = {net_potency(types, signs) for types in product(*causing)}
    allowed = {effect.sign * potency for effect in effects for potency in potencies}
    aspects = frozenset(effect.aspect for effect in effects)
    return aspects, allowed.pop() if len(allowed) == 1 else 0
