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
from .facts import Fact, with_inner_facts

_Chain = tuple[tuple[str, ...], ...]  # each step's possible types, outermost first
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


def pairs_in(facts: Iterable[Fact], signs: Signs = GENIA_SIGNS) -> Iterator[Pair]:
    """Yield the pairs of each fact and of those within it. Two facts may give the same."""
    collapse = cache(partial(_collapse, signs))  # few chains, for very many facts
    for fact in facts:
        for part in with_inner_facts([fact]):
            yield from _pairs(part, fact.documents, collapse)


def _pairs(
    fact: Fact,
    documents: tuple[str, ...],
    collapse: Callable[[_Chain, _Chain], _Collapsed],
) -> Iterator[Pair]:
    if BINDING in fact.types:
        members = sorted(name for name in fillers(fact, THEME) if isinstance(name, str))
        for first, second in combinations(members, 2):
            yield Pair(first, frozenset([BINDS.aspect]), BINDS.sign, second, documents)
    causes = [chain for cause in fillers(fact, CAUSE) for chain in theme_chains(cause)]
    for (causing, source), (caused, target) in product(causes, theme_chains(fact)):
        aspects, sign = collapse(_types(causing), _types(caused))
        yield Pair(source, aspects, sign, target, documents)


def _types(chain: Iterable[Fact]) -> _Chain:
    return tuple(fact.types for fact in chain)


def _collapse(signs: Signs, causing: _Chain, caused: _Chain) -> _Collapsed:
    """Return the aspects that the readings allow, and their sign if they agree."""
    effects = {net_effect(types, signs) for types in product(*caused)}
    potencies = {net_potency(types, signs) for types in product(*causing)}
    allowed = {effect.sign * potency for effect in effects for potency in potencies}
    aspects = frozenset(effect.aspect for effect in effects)
    return aspects, allowed.pop() if len(allowed) == 1 else 0
