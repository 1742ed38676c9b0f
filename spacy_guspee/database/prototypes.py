"""Prototypes: a few example trigger words for each event type."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from pathlib import Path

from ..errors import InputError
from ..events.structures import Event
from ..formats.files import parse_json, read_text

Prototypes = dict[str, list[str]]
EXAMPLE = '{"Binding": ["binds", "interaction"]}'


def read_prototypes(path: Path) -> Prototypes:
    value = parse_json(str(path), read_text(path), EXAMPLE)
    if not isinstance(value, dict):
        raise InputError(f"{path}: expected an object from type to words: {EXAMPLE}")
    for name, words in value.items():
        if not isinstance(words, list) or not all(
            isinstance(word, str) and len(word.split()) == 1 for word in words
        ):
            raise InputError(f"{path}: {name} needs a list of single words: {EXAMPLE}")
    return {name: [word.strip() for word in words] for name, words in value.items()}


def most_frequent_triggers(events: Iterable[Event], count: int = 5) -> Prototypes:
    """Stand in for an expert as the paper does, with each type's commonest triggers."""
    words: dict[str, Counter[str]] = defaultdict(Counter)
    for event in {id(event.trigger): event for event in events}.values():
        if len(event.trigger.text.split()) == 1:
            words[event.type][event.trigger.text.lower()] += 1
    return {
        name: sorted(counts, key=lambda word: (-counts[word], word))[:count]
        for name, counts in sorted(words.items())
    }
