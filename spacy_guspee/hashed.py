"""A linear layer over hashed features."""

from collections.abc import Callable
from typing import Any

import numpy as np
from scipy.sparse import csr_matrix
from thinc.api import Model

from .arrays import Floats, Ints

MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)


def conjoin(first: Ints, second: Ints | int) -> Ints:
    """Hash two uint64 keys into one. Their order matters."""
    mixed = first * MULTIPLIER
    return (mixed ^ (mixed >> np.uint64(29))) + np.asarray(second).astype(np.uint64)


def columns_of(keys: Ints, bits: int) -> Ints:
    return ((keys * MULTIPLIER) >> np.uint64(64 - bits)).astype(np.int32)


def feature_matrix(columns: Ints, offsets: Ints, bits: int) -> csr_matrix:
    """Row i has the features columns[offsets[i]:offsets[i + 1]]."""
    ones = np.ones(len(columns), np.float32)
    return csr_matrix((ones, columns, offsets), shape=(len(offsets) - 1, 1 << bits))


def HashedLinear() -> Model[csr_matrix, Floats]:
    """Multiply a feature matrix by `W`, which its owner sets."""
    return Model("hashed_linear", forward, params={"W": None})


def forward(
    model: Model[Any, Any], features: csr_matrix, is_train: bool
) -> tuple[Floats, Callable[[Floats], None]]:
    def backprop(d_scores: Floats) -> None:
        model.inc_grad("W", features.T @ d_scores.astype(np.float32))

    return features @ model.get_param("W"), backprop
