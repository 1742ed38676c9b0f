"""Turn strings into 64-bit keys, and join keys."""

from collections.abc import Iterable

import numpy as np
from spacy.strings import hash_string  # type: ignore[attr-defined]

from ._hashed import WordTable, columns_of, joined_keys, mix_in
from .arrays import Flags, Ints

__all__ = [
    "WordTable",
    "columns_of",
    "conjoin",
    "hash_string",
    "hashes",
    "joined_keys",
    "mix_in",
]

_hash_table = WordTable(hash_string, 1)


def hashes(strings: Iterable[str]) -> Ints:
    return _hash_table(strings).ravel()


def conjoin(first: Ints, second: Ints | Flags) -> Ints:
    """Hash two uint64 keys into one. Their order matters."""
    if np.shape(first) != np.shape(second):
        first, second = np.broadcast_arrays(first, second)
    keys = np.array(first, np.uint64, order="C")
    mix_in(keys.reshape(-1), second.reshape(-1))
    return keys
