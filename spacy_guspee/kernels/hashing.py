"""Turn strings into 64-bit keys, and join keys."""

from collections.abc import Iterable

from spacy.strings import hash_string  # type: ignore[attr-defined]

from ._hashed import WordTable, columns_of, conjoin, joined_keys
from .arrays import Ints

__all__ = [
    "WordTable",
    "columns_of",
    "conjoin",
    "hash_string",
    "hashes",
    "joined_keys",
]

_hash_table = WordTable(hash_string, 1)


def hashes(strings: Iterable[str]) -> Ints:
    return _hash_table(strings).ravel()
