"""Rewrite a database's facts over the names that mentions get."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cache
from itertools import chain, combinations, islice, product

from ..database.facts import Fact, written_names

MAX_FAMILIES = 3  # for one name
MAX_LIFTED = 15  # for one fact: every choice for two names


def ground_facts(
    facts: Iterable[Fact],
    canonical: Callable[[str], str],
    families: Callable[[str], list[str]] | None,
) -> list[Fact]:
    facts = list(facts)
    renaming = {name: canonical(name) for name in set(written_names(facts))}
    grounded = {_renamed(fact, renaming) for fact in facts}
    if families:
        holders = cache(families)
        grounded.update([new for fact in grounded for new in _lifted(fact, holders)])
    return sorted(grounded, key=repr)


def _lifted(fact: Fact, families: Callable[[str], list[str]]) -> Iterator[Fact]:
    """Yield the fact with a family in place of one of its names, or of two."""
    names = sorted(set(written_names([fact])))
    choices = []
    for name in names:
        # That RELA binds NFKB1 does not say that NF-kappaB binds either of them.
        taken = {
            f for other in names if other != name for f in (other, *families(other))
        }
        own = [family for family in families(name) if family not in taken]
        choices.append([(name, family) for family in own[:MAX_FAMILIES]])
    singles = ([choice] for options in choices for choice in options)
    pairs = (pair for both in combinations(choices, 2) for pair in product(*both))
    for renaming in islice(chain(singles, pairs), MAX_LIFTED):
        yield _renamed(fact, dict(renaming))


def _renamed(fact: Fact, names: Mapping[str, str]) -> Fact:
    arguments = [
        (role, names.get(v, v) if isinstance(v, str) else _renamed(v, names))
        for role, v in fact.arguments
    ]
    # Arguments are sorted, and only the fillers of one role can change places.
    if len(dict(arguments)) < len(arguments):
        arguments.sort(key=repr)
    return fact._replace(arguments=tuple(arguments))
