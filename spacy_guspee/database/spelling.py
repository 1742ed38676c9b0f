"""Treat "binding" and "Binding" as one event type, and likewise roles."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable

from ..events.schema import GENIA
from ..events.structures import name_key
from .facts import Fact, sorted_fact, uncited, with_inner_facts


def speller(preferred: Iterable[str]) -> Callable[[str], str]:
    """Return a function from a word to the first preferred spelling of it, if any."""
    spellings = {name_key(word): word for word in reversed(list(preferred))}
    return lambda word: spellings.get(name_key(word), word)


def with_one_spelling(facts: Collection[Fact]) -> set[Fact]:
    """Use GENIA's spelling where it has one, and else the commonest."""
    counts = Counter(
        word.strip()
        for fact in with_inner_facts(set(map(uncited, facts)))
        for word in (*fact.types, *(role for role, _ in fact.arguments))
    )
    commonest = sorted(counts, key=lambda word: (-counts[word], word))
    spell = speller([*GENIA.names, "Theme", "Cause", *commonest])

    def respelled(fact: Fact) -> Fact:
        arguments = (
            (spell(role), respelled(value) if isinstance(value, Fact) else value)
            for role, value in fact.arguments
        )
        own = sorted_fact(map(spell, fact.types), arguments)
        return own._replace(documents=fact.documents)

    return set(map(respelled, facts))
