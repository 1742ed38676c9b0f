"""A linear layer over hashed features."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from thinc.api import Model
lazy from scipy.sparse import csr_matrix

from ..kernels._hashed import Bag as Bag
from ..kernels._hashed import Part, distinct_rows, sum_rows
from ..kernels.arrays import Floats, Ints, check_keys

WEIGHTS = "hashed"


def incidence(rows: Ints, columns: Ints, n_rows: int, n_columns: int) -> csr_matrix:
    ones = np.ones(len(rows), np.float32)
    return csr_matrix((ones, (rows, columns)), shape=(n_rows, n_columns))


class Rows(NamedTuple):
    """Row i has the features columns[offsets[i]:offsets[i + 1]], where -1 is none.

    Prediction multiplies these, and so needs no SciPy.
    """

    columns: Ints
    offsets: Ints
    width: int

    def __matmul__(self, weights: Floats) -> Floats:
        return sum_rows(weights, self.columns, self.offsets)

    def matrix(self, dtype: Any = np.float32) -> csr_matrix:
        columns, offsets, width = self
        if columns.min(initial=0) < 0:
            kept = np.flatnonzero(columns >= 0)
            columns, offsets = columns[kept], kept.searchsorted(offsets)
        ones = np.ones(len(columns), dtype)
        return csr_matrix((ones, columns, offsets), shape=(len(offsets) - 1, width))


class Features:
    """A row of features for each slot. Scoring them once needs no matrix.

    Each part is (bag, things, labels, slots): a slot scores a thing under a label.
    """

    def __init__(
        self, parts: Sequence[tuple[Bag, Ints, Ints, Ints]], n_slots: int, bits: int
    ) -> None:
        self.n_slots, self.bits = n_slots, bits
        self._parts = [
            Part(bag, things, labels, slots, n_slots, bits)
            for bag, things, labels, slots in parts
        ]

    def __matmul__(self, weights: Floats) -> Floats:
        scores = np.zeros(self.n_slots, np.float32)
        for part in self._parts:
            part.score(scores, weights)
        return scores

    def matrix(self) -> csr_matrix:
        return self.rows().matrix()

    def rows(self) -> Rows:
        sizes = np.zeros(self.n_slots + 1, np.int64)
        for part in self._parts:
            part.count(sizes[1:])
        offsets = sizes.cumsum()
        columns, free = np.empty(offsets[-1], np.int32), offsets[:-1].copy()
        for part in self._parts:
            part.write(free, columns)
        return Rows(columns, offsets, 1 << self.bits)


def own_features(bag: Bag, bits: int) -> Features:
    """Return a row for each thing."""
    every = np.arange(bag.size)
    part = bag, every, np.zeros(bag.size, np.uint64), every
    return Features([part], bag.size, bits)


class KnownFeatures:
    """Numbers some hashed features as the rows of their weights, and leaves out the others.

    A feature counts once in a row, however often it was added.
    """

    def __init__(self, columns: Ints, bits: int) -> None:
        self.columns, self._rows = columns, np.full(1 << bits, -1, np.int32)
        self._rows[columns] = np.arange(len(columns))

    def __call__(self, features: Rows) -> Rows:
        width, offsets = len(self.columns), features.offsets.astype(np.int64)
        return Rows(
            distinct_rows(self._rows, width, features.columns, offsets), offsets, width
        )

    @staticmethod
    def check(columns: Any, bits: int) -> None:
        check_keys("features", columns)
        if columns.max(initial=0) >> bits:
            raise ValueError("a feature is out of range")


def drop_entries(features: csr_matrix, rate: float) -> csr_matrix:
    """Dropout that hides a feature in one row, and not in all."""
    is_kept = np.frombuffer(np.random.bytes(features.nnz), np.uint8) >= 256 * rate
    values = is_kept * np.float32(1 / (1 - rate))
    return csr_matrix((values, features.indices, features.indptr), features.shape)


def HashedLinear(
    bits: int, *outputs: int
) -> Model[csr_matrix | Features | Rows, Floats]:
    """Multiply features by weights, which start at zero. Dropout hides whole features."""
    attrs = {"dropout_rate": 0.0}
    shape = 1 << bits, *outputs
    layer: Model[Any, Any] = Model(
        "hashed_linear",
        forward,
        init=partial(_blank, shape),
        params={WEIGHTS: None},
        attrs=attrs,
    )
    return layer.initialize()


def _blank(shape: tuple[int, ...], model: Model[Any, Any], X: Any, Y: Any) -> None:
    zeros: Any = np.zeros(shape, np.float32)
    model.set_param(WEIGHTS, zeros)


def forward(
    model: Model[Any, Any], features: Any, is_train: bool
) -> tuple[Floats, Callable[[Floats], None]]:
    weights: Any = model.get_param(WEIGHTS)
    mask: Any = 1
    if is_train and isinstance(features, Features | Rows):
        features = features.matrix()
    if is_train and (dropped := round(256 * model.attrs["dropout_rate"])):
        draws = np.frombuffer(np.random.bytes(len(weights)), np.uint8)
        mask = (draws >= dropped) * np.float32(256 / (256 - dropped))
        weights = (weights.T * mask).T

    def backprop(d_scores: Floats) -> None:
        gradient = features.T @ d_scores.astype(np.float32)
        model.inc_grad(WEIGHTS, (gradient.T * mask).T)

    return features @ weights, backprop
