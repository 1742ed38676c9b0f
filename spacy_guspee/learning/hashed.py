"""A linear layer over hashed features."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from scipy.sparse import csr_matrix
from thinc.api import Model

from ..kernels._hashed import Part
from ..kernels.arrays import Flags, Floats, Ints
from ..kernels.hashing import joined_keys


def feature_matrix(columns: Ints, offsets: Ints, bits: int) -> csr_matrix:
    """Row i has the features columns[offsets[i]:offsets[i + 1]]."""
    ones = np.ones(len(columns), np.float32)
    return csr_matrix((ones, columns, offsets), shape=(len(offsets) - 1, 1 << bits))


class Bag:
    """Collects the hashed features of numbered things."""

    def __init__(self, size: int) -> None:
        self.size = size
        self.features: list[tuple[Ints | None, Ints]] = []  # rows and keys

    def add(self, name: str, *values: Ints | Flags, rows: Ints | None = None) -> None:
        """Give each thing, or those in `rows`, the feature that joins its values."""
        if rows is None:
            self.features.append((None, joined_keys(name, self.size, *values)))
        else:
            keys = joined_keys(name, len(rows), *values)
            self.features.append((np.ascontiguousarray(rows, np.int64), keys))


class Features:
    """A row of features for each slot. Scoring them once needs no matrix.

    Each part is (bag, things, labels, slots): a slot scores a thing under a label.
    """

    def __init__(
        self, parts: Sequence[tuple[Bag, Ints, Ints, Ints]], n_slots: int, bits: int
    ) -> None:
        self.n_slots, self.bits = n_slots, bits
        self._parts = [
            Part(bag, _longs(things), labels, _longs(slots), n_slots, bits)
            for bag, things, labels, slots in parts
        ]

    def __matmul__(self, weights: Floats) -> Floats:
        scores = np.zeros(self.n_slots, np.float32)
        for part in self._parts:
            part.score(scores, weights)
        return scores

    def matrix(self) -> csr_matrix:
        sizes = np.zeros(self.n_slots + 1, np.int64)
        for part in self._parts:
            part.count(sizes[1:])
        offsets = sizes.cumsum()
        columns, free = np.empty(offsets[-1], np.int32), offsets[:-1].copy()
        for part in self._parts:
            part.write(free, columns)
        return feature_matrix(columns, offsets, self.bits)


def _longs(values: Ints) -> Ints:
    return values.astype(np.int64, copy=False)


def HashedLinear() -> Model[csr_matrix | Features, Floats]:
    """Multiply features by `W`, which its owner sets. Training takes a matrix."""
    return Model("hashed_linear", forward, params={"W": None})


def forward(
    model: Model[Any, Any], features: csr_matrix, is_train: bool
) -> tuple[Floats, Callable[[Floats], None]]:
    def backprop(d_scores: Floats) -> None:
        model.inc_grad("W", features.T @ d_scores.astype(np.float32))

    return features @ model.get_param("W"), backprop
