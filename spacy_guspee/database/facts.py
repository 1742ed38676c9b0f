"""A fact: an event over names, with no trigger and no place in any text."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from itertools import product
from math import prod
from typing import Any, NamedTuple

from ..events.structures import Event, name_key

MIN_LONE_SHARE = 0.1
MAX_OPEN_TYPES = 3
Argument = tuple[str, "str | Fact"]  # a role, and a name or an inner fact


class Fact(NamedTuple):
    types: tuple[str, ...]  # several where the fact leaves its type open
    arguments: tuple[Argument, ...]
    documents: tuple[str, ...] = ()  # the ids that its curator cited, on an outer fact


def sorted_fact(types: Iterable[str], arguments: Iterable[Argument]) -> Fact:
    """Equal facts are equal tuples, however their parts were ordered."""
    return Fact(tuple(sorted(set(types))), tuple(sorted(arguments, key=repr)))


def fact_of(event: Event) -> Fact:
    arguments = (
        (role, fact_of(value) if isinstance(value, Event) else value.text)
        for role, value in event.arguments
    )
    return sorted_fact([event.type], arguments)


def uncited(fact: Fact) -> Fact:
    return Fact(fact.types, fact.arguments) if fact.documents else fact


def merged(facts: Iterable[Fact]) -> list[Fact]:
    """Return each distinct fact once, in order, with the documents of all its copies."""
    cited: dict[tuple[Any, Any], set[str]] = defaultdict(set)
    for fact in facts:
        cited[fact[:2]].update(fact.documents)
    joined = (Fact(*parts, tuple(sorted(ids))) for parts, ids in cited.items())
    return sorted(joined, key=repr)


def with_inner_facts(facts: Iterable[Fact]) -> Iterator[Fact]:
    """The facts come without their documents, so that equal parts compare equal."""
    for fact in facts:
        yield uncited(fact)
        yield from with_inner_facts(v for _, v in fact.arguments if isinstance(v, Fact))


def outermost(facts: Collection[Fact]) -> set[Fact]:
    """Return the facts that are not part of another."""
    inner = (v for fact in facts for _, v in fact.arguments if isinstance(v, Fact))
    parts = set(with_inner_facts(inner))
    return {fact for fact in facts if uncited(fact) not in parts}


def written_names(facts: Iterable[Fact]) -> Iterator[str]:
    for fact in facts:
        inner = []
        for _, value in fact.arguments:
            if isinstance(value, str):
                yield value
            else:
                inner.append(value)
        if inner:
            yield from written_names(inner)


def names_in(facts: Iterable[Fact]) -> set[str]:
    return set(map(name_key, written_names(facts)))


def count_readings(fact: Fact) -> int:
    return prod(len(part.types) for part in with_inner_facts([fact]))


def readings(fact: Fact) -> Iterator[Fact]:
    """Yield the fact with each choice of its open types, and with its names folded."""
    choices: list[list[tuple[str, str | Fact]]] = [
        [(role, name_key(value))]
        if isinstance(value, str)
        else [(role, inner) for inner in readings(value)]
        for role, value in fact.arguments
    ]
    for name, arguments in product(fact.types, product(*choices)):
        yield Fact((name,), arguments)


def theme_names(fact: Fact, theme_roles: Mapping[str, str]) -> set[str]:
    """Return the names that end the fact's chains of Themes, given each type's role."""
    roles = set(map(theme_roles.get, fact.types))
    return {
        name
        for role, value in fact.arguments
        if role in roles
        for name in (
            [name_key(value)]
            if isinstance(value, str)
            else theme_names(value, theme_roles)
        )
    }


def is_specific(fact: Fact) -> bool:
    """A fact that leaves many types open says nothing of any one."""
    return len(fact.types) <= MAX_OPEN_TYPES


def only_pairs(facts: Collection[Fact]) -> bool:
    """Tell whether hardly any fact is about one name alone, as in pathway databases."""
    lone = [len(names_in([fact])) == 1 for fact in outermost(facts)]
    return sum(lone) < MIN_LONE_SHARE * len(lone)
