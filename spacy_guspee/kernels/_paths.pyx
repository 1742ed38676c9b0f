"""Walk from pairs of nodes up to where they meet."""

from libc.stdint cimport int32_t, int64_t, uint8_t

import numpy as np


def walk_paths(
    const int32_t[::1] heads,
    const int32_t[::1] depths,
    const uint8_t[::1] skips,
    const int64_t[::1] sources,
    const int64_t[::1] targets,
    int max_length,
    int max_steps,
):
    """Return the indices of the near pairs, then their tops, sides and coordination.

    skips: By node: 0, or 1 or 2 for the kinds of edge that a path leaves out.
    """
    cdef Py_ssize_t n_pairs = len(sources), n_near = 0, pair
    cdef int64_t[::1] near = np.empty(n_pairs, np.int64), tops = np.empty(n_pairs, np.int64)
    cdef int64_t[:, :, ::1] sides = np.empty((2, max_length + 1, n_pairs), np.int64)
    cdef int32_t[::1] coordination = np.empty(n_pairs, np.int32)
    cdef int64_t[2] ends
    cdef int[2] lengths
    cdef int64_t node
    cdef int side, step, code, i
    if not (len(heads) == len(depths) == len(skips) and len(targets) == n_pairs):
        raise ValueError("The columns differ in length.")
    for pair in range(n_pairs):
        ends[0], ends[1] = sources[pair], targets[pair]
        lengths[0] = lengths[1] = code = step = 0
        while ends[0] != ends[1] and lengths[0] + lengths[1] <= max_length and step < max_steps:
            if not (0 <= ends[0] < len(heads) and 0 <= ends[1] < len(heads)):
                raise IndexError("Both nodes of a pair must be in one tree.")
            side = depths[ends[0]] < depths[ends[1]]
            node = ends[side]
            if skips[node]:
                code |= skips[node] << (4 * side + 2 * (lengths[side] > 0))
            else:
                sides[side, lengths[side], n_near] = node
                lengths[side] += 1
            ends[side] = heads[node]
            step += 1
        if ends[0] == ends[1] and lengths[0] + lengths[1] <= max_length:
            for side in range(2):
                for i in range(lengths[side], max_length):
                    sides[side, i, n_near] = -1
            near[n_near], tops[n_near], coordination[n_near] = pair, ends[0], code
            n_near += 1
    # NumPy is far faster along a few long columns than along many short rows.
    source_side, target_side = sides.base[:, :max_length, :n_near].copy().swapaxes(1, 2)
    return (
        near.base[:n_near],
        tops.base[:n_near].copy(),
        source_side,
        target_side,
        coordination.base[:n_near].copy(),
    )
