"""Array types, and the few operations on flat arrays that several modules need."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._arrays import climb, distinct, is_in, join, ranges, side_lengths, walk_paths

__all__ = [
    "Flags",
    "Floats",
    "Ints",
    "chain_tops",
    "check_array",
    "check_keys",
    "climb",
    "distinct",
    "in_pieces",
    "is_in",
    "join",
    "look_up",
    "maxima",
    "ranges",
    "side_lengths",
    "table",
    "walk_paths",
]

# The names are for the reader: NumPy's stubs lose the dtype in most operations.
Ints = NDArray[Any]
Floats = NDArray[Any]
Flags = NDArray[Any]

PIECE_SIZE = 100_000
MAX_PIECES = 16  # a piece may cost a pass over the whole corpus


def table(*columns: ArrayLike) -> Ints:
    """Stack columns into the int32 rows that compiled code takes; scalars repeat."""
    rows = np.empty((*np.broadcast(*columns).shape, len(columns)), np.int32)
    for number, column in enumerate(columns):
        rows[:, number] = column
    return rows


def chain_tops(heads: Ints, follows: Flags) -> Ints:
    """Climb from each node while it `follows` its head."""
    return climb(np.where(follows, heads, -1))[0]


def in_pieces(values: Ints) -> list[Ints]:
    """Cut a corpus's column, so that the work on each piece needs little memory."""
    return np.array_split(values, min(MAX_PIECES, 1 + len(values) // PIECE_SIZE))


def look_up(sorted_keys: Ints, queries: Ints) -> Ints:
    """Return each query's index among the keys, or -1."""
    if not len(sorted_keys):
        return np.full(np.shape(queries), -1)
    places = np.minimum(sorted_keys.searchsorted(queries), len(sorted_keys) - 1)
    return np.where(sorted_keys[places] == queries, places, -1)


def maxima(values: Floats, groups: Ints, size: int) -> Floats:
    """Return each group's greatest value, or -inf."""
    tops = np.full(size, -np.inf)
    np.maximum.at(tops, groups, values.astype(float, copy=False))
    return tops


def check_array(name: str, array: Any, shape: tuple[int, ...], kind: str = "f") -> None:
    """For loaded arrays, before any code computes with them."""
    if not isinstance(array, np.ndarray) or array.dtype.kind != kind:
        raise ValueError(f"the {name} have the wrong type")
    if array.shape != shape:
        raise ValueError(f"the {name} have the shape {array.shape}, not {shape}")
    if not np.isfinite(array).all():
        raise ValueError(f"the {name} are not all finite")


def check_keys(name: str, keys: Any) -> None:
    check_array(name, keys, (len(keys),), "u")
    if (keys[1:] < keys[:-1]).any():
        raise ValueError(f"the {name} are out of order")
