"""Array types, and the few operations on flat arrays that several modules need."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

# The names are for the reader: NumPy's stubs lose the dtype in most operations.
Ints = NDArray[Any]
Floats = NDArray[Any]
Flags = NDArray[Any]


def table(*columns: ArrayLike) -> Ints:
    """Stack columns into the int32 rows that compiled code takes; scalars repeat."""
    return np.stack(np.broadcast_arrays(*columns), axis=1).astype(np.int32)


def ranges(starts: Ints, lengths: Ints) -> tuple[Ints, Ints]:
    """Concatenate ranges. Return the range that each value comes from, and the values."""
    owners = np.repeat(np.arange(len(lengths)), lengths)
    return owners, np.arange(len(owners)) + (starts - lengths.cumsum() + lengths)[
        owners
    ]


def join(left: Ints, right: Ints) -> tuple[Ints, Ints]:
    """Return every pair of indices at which the two arrays are equal, left ascending."""
    order = np.argsort(right, kind="stable")
    keys = right[order]
    starts = keys.searchsorted(left)
    owners, places = ranges(starts, keys.searchsorted(left, "right") - starts)
    return owners, order[places]


def look_up(sorted_keys: Ints, queries: Ints) -> Ints:
    """Return each query's index among the keys, or -1."""
    if not len(sorted_keys):
        return np.full(np.shape(queries), -1)
    places = sorted_keys.searchsorted(queries).clip(max=len(sorted_keys) - 1)
    return np.where(sorted_keys[places] == queries, places, -1)
