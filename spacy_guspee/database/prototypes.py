"""Prototypes: a few example trigger words for each event type."""

from pathlib import Path

from ..errors import InputError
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
