"""A linear layer over hashed features."""

from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from typing import Any

import numpy as np
from scipy.sparse import csr_matrix
from spacy.strings import hash_string  # type: ignore[attr-defined]
from thinc.api import Model

from .arrays import Flags, Floats, Ints, ranges

MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)
_cached_hash = lru_cache(maxsize=1 << 16)(hash_string)


def hashes(strings: Iterable[str]) -> Ints:
    return np.fromiter(map(_cached_hash, strings), np.uint64)


def conjoin(first: Ints, second: Ints | Flags) -> Ints:
    """Hash two uint64 keys into one. Their order matters."""
    mixed = first * MULTIPLIER
    return (mixed ^ (mixed >> np.uint64(29))) + np.asarray(second).astype(np.uint64)


def columns_of(keys: Ints, bits: int) -> Ints:
    return ((keys * MULTIPLIER) >> np.uint64(64 - bits)).astype(np.int32)


def feature_matrix(columns: Ints, offsets: Ints, bits: int) -> csr_matrix:
    """Row i has the features columns[offsets[i]:offsets[i + 1]]."""
    ones = np.ones(len(columns), np.float32)
    return csr_matrix((ones, columns, offsets), shape=(len(offsets) - 1, 1 << bits))


def joined_keys(name: str, size: int, *values: Ints | Flags) -> Ints:
    keys = np.full(size, _cached_hash(name), np.uint64)
    for value in values:
        keys = conjoin(keys, value)
    return keys


class Bag:
    """Collects the hashed features of numbered things."""

    def __init__(self, size: int) -> None:
        self._all_rows = np.arange(size, dtype=np.int32)
        self._rows: list[Ints] = []
        self._keys: list[Ints] = []

    def add(self, name: str, *values: Ints | Flags, rows: Ints | None = None) -> None:
        """Give each thing, or those in `rows`, the feature that joins its values."""
        rows = self._all_rows if rows is None else rows
        self._rows.append(rows)
        self._keys.append(joined_keys(name, len(rows), *values))

    @staticmethod
    def matrix(
        parts: Sequence[tuple["Bag", Ints, Ints, Ints]], n_slots: int, bits: int
    ) -> csr_matrix:
        """Each part is (bag, things, labels, slots): a slot scores a thing under a label."""
        sorted_bags = [bag._by_thing() for bag, *_ in parts]
        sizes = np.zeros(n_slots + 1, np.int32)
        for (_, things, _, slots), (_, counts) in zip(parts, sorted_bags, strict=True):
            sizes[slots + 1] += counts[things]
        offsets = sizes.cumsum(dtype=np.int32)
        columns, free = np.empty(offsets[-1], np.int32), offsets.copy()
        for (_, things, labels, slots), (keys, counts) in zip(
            parts, sorted_bags, strict=True
        ):
            starts, lengths = (counts.cumsum() - counts)[things], counts[things]
            owners, places = ranges(starts, lengths)
            labelled = keys[places] + labels[owners]
            columns[places + (free[slots] - starts)[owners]] = columns_of(
                labelled, bits
            )
            free[slots] += lengths
        return feature_matrix(columns, offsets, bits)

    def _by_thing(self) -> tuple[Ints, Ints]:
        """Return the keys in the order of their things, and how many each thing has."""
        rows = np.concatenate(self._rows)
        keys = np.concatenate(self._keys)[np.argsort(rows, kind="stable")]
        return keys, np.bincount(rows, minlength=len(self._all_rows))


def HashedLinear() -> Model[csr_matrix, Floats]:
    """Multiply a feature matrix by `W`, which its owner sets."""
    return Model("hashed_linear", forward, params={"W": None})


def forward(
    model: Model[Any, Any], features: csr_matrix, is_train: bool
) -> tuple[Floats, Callable[[Floats], None]]:
    def backprop(d_scores: Floats) -> None:
        model.inc_grad("W", features.T @ d_scores.astype(np.float32))

    return features @ model.get_param("W"), backprop
