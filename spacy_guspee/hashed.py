"""A linear layer over hashed features."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

import numpy as np
from scipy.sparse import csr_matrix
from spacy.strings import hash_string  # type: ignore[attr-defined]
from thinc.api import Model

from ._hashed import WordTable, group_by_row, mix_in, write_runs
from .arrays import Flags, Floats, Ints

_hash_table = WordTable(hash_string, 1)


def hashes(strings: Iterable[str]) -> Ints:
    return _hash_table(strings).ravel()


def conjoin(first: Ints, second: Ints | Flags) -> Ints:
    """Hash two uint64 keys into one. Their order matters."""
    first, second = np.broadcast_arrays(first, second)
    keys = np.array(first, np.uint64, order="C")
    mix_in(keys.reshape(-1), second.reshape(-1))
    return keys


def feature_matrix(columns: Ints, offsets: Ints, bits: int) -> csr_matrix:
    """Row i has the features columns[offsets[i]:offsets[i + 1]]."""
    ones = np.ones(len(columns), np.float32)
    return csr_matrix((ones, columns, offsets), shape=(len(offsets) - 1, 1 << bits))


def joined_keys(name: str, size: int, *values: Ints | Flags) -> Ints:
    keys = np.full(size, hash_string(name), np.uint64)
    for value in values:
        mix_in(keys, value)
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
        grouped = [bag._by_thing() for bag, *_ in parts]
        sizes = np.zeros(n_slots + 1, np.int64)
        for (_, things, _, slots), (_, starts) in zip(parts, grouped, strict=True):
            sizes[slots + 1] += np.diff(starts)[things]
        offsets = sizes.cumsum()
        columns, free = np.empty(offsets[-1], np.int32), offsets.copy()
        for (_, things, labels, slots), (keys, starts) in zip(
            parts, grouped, strict=True
        ):
            lengths = np.diff(starts)[things]
            write_runs(
                columns, free[slots], keys, starts[things], lengths, labels, bits
            )
            free[slots] += lengths
        return feature_matrix(columns, offsets, bits)

    def _by_thing(self) -> tuple[Ints, Ints]:
        rows = np.concatenate(self._rows, dtype=np.int32)
        return group_by_row(rows, np.concatenate(self._keys), len(self._all_rows))


def HashedLinear() -> Model[csr_matrix, Floats]:
    """Multiply a feature matrix by `W`, which its owner sets."""
    return Model("hashed_linear", forward, params={"W": None})


def forward(
    model: Model[Any, Any], features: csr_matrix, is_train: bool
) -> tuple[Floats, Callable[[Floats], None]]:
    def backprop(d_scores: Floats) -> None:
        model.inc_grad("W", features.T @ d_scores.astype(np.float32))

    return features @ model.get_param("W"), backprop
