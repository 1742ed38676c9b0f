"""A linear layer over hashed features."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np
from scipy.sparse import csr_matrix
from thinc.api import Model

from ..kernels._hashed import Part
from ..kernels.arrays import Flags, Floats, Ints
from ..kernels.hashing import joined_keys

WEIGHTS = "hashed"


def feature_matrix(columns: Ints, offsets: Ints, bits: int) -> csr_matrix:
    """Row i has the features columns[offsets[i]:offsets[i + 1]]."""
    ones = np.ones(len(columns), np.float32)
    return csr_matrix((ones, columns, offsets), shape=(len(offsets) - 1, 1 << bits))


def incidence(rows: Ints, columns: Ints, n_rows: int, n_columns: int) -> csr_matrix:
    ones = np.ones(len(rows), np.float32)
    return csr_matrix((ones, (rows, columns)), shape=(n_rows, n_columns))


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


def HashedLinear(bits: int, *outputs: int) -> Model[csr_matrix | Features, Floats]:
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
    if is_train and isinstance(features, Features):
        features = features.matrix()
    if is_train and (dropped := round(256 * model.attrs["dropout_rate"])):
        draws = np.frombuffer(np.random.bytes(len(weights)), np.uint8)
        mask = (draws >= dropped) * np.float32(256 / (256 - dropped))
        weights = (weights.T * mask).T

    def backprop(d_scores: Floats) -> None:
        gradient = features.T @ d_scores.astype(np.float32)
        model.inc_grad(WEIGHTS, (gradient.T * mask).T)

    return features @ weights, backprop
