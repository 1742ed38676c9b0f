"""Operations on flat arrays, and on trees as arrays of heads, that take NumPy many passes."""

from cpython.pyport cimport PY_SSIZE_T_MAX
from libc.stdint cimport int32_t, int64_t, uint8_t, uint64_t

import numpy as np


def ranges(starts, lengths):
    """Concatenate ranges. Return the range that each value comes from, and the values."""
    cdef const int64_t[:] firsts = np.asarray(starts, np.int64)
    cdef const int64_t[:] sizes = np.asarray(lengths, np.int64)
    cdef Py_ssize_t total = 0, i, step
    if len(firsts) != len(sizes):
        raise ValueError("Each range needs a start and a length.")
    for i in range(len(sizes)):
        if not 0 <= sizes[i] <= PY_SSIZE_T_MAX - total:
            raise ValueError(f"A range cannot have the length {sizes[i]}.")
        total += sizes[i]
    result = np.empty((2, total), np.int64)
    cdef int64_t[:, ::1] found = result
    total = 0
    for i in range(len(sizes)):
        for step in range(sizes[i]):
            found[0, total], found[1, total] = i, firsts[i] + step
            total += 1
    return result[0], result[1]


def join(left, right):
    """Return every pair of indices at which two arrays of integers are equal, in order."""
    cdef const int64_t[:] ours = bits_of(left)
    cdef const int64_t[:] theirs = bits_of(right)
    cdef int bits = 1 + int(len(theirs)).bit_length()
    # A hash table of each key's first index; then by index, the next and how many remain.
    cdef int64_t[::1] space = np.full((1LL << bits) + 2 * len(theirs) + len(ours), -1, np.int64)
    cdef int64_t* table = &space[0]
    cdef int64_t* following = table + (<Py_ssize_t>1 << bits)
    cdef int64_t* remaining = following + len(theirs)
    cdef int64_t* firsts = remaining + len(theirs)
    cdef int64_t* entry
    cdef Py_ssize_t total = 0, i, j
    for j in reversed(range(len(theirs))):
        entry = entry_for(theirs[j], table, bits, theirs)
        following[j], remaining[j] = entry[0], 1 if entry[0] < 0 else remaining[entry[0]] + 1
        entry[0] = j
    for i in range(len(ours)):
        firsts[i] = entry_for(ours[i], table, bits, theirs)[0]
        if firsts[i] >= 0:
            total += remaining[firsts[i]]
    result = np.empty((2, total), np.int64)
    cdef int64_t[:, ::1] found = result
    total = 0
    for i in range(len(ours)):
        j = firsts[i]
        while j >= 0:
            found[0, total], found[1, total] = i, j
            total += 1
            j = following[j]
    return result[0], result[1]


cdef inline int64_t* entry_for(
    int64_t key, int64_t* table, int bits, const int64_t[:] keys
) noexcept nogil:
    cdef uint64_t place = (<uint64_t>key * 0x9E3779B97F4A7C15ULL) >> (64 - bits)
    while table[place] >= 0 and keys[table[place]] != key:
        place = (place + 1) & ((1ULL << bits) - 1)
    return &table[place]


def is_in(values, few):
    """Flag the integers that are among a few others."""
    cdef const int64_t[:] ours = bits_of(values), theirs = bits_of(few)
    flags = np.zeros(len(ours), bool)
    cdef uint8_t[::1] found = flags
    cdef Py_ssize_t i, j
    for j in range(len(theirs)):
        for i in range(len(ours)):
            found[i] |= ours[i] == theirs[j]
    return flags


cdef bits_of(values):
    if values.dtype.char == "L":
        return values.view(np.int64)
    return values.astype(np.int64, copy=False)


def climb(heads):
    """Return each node's root and depth, or -1 for both where it leads into a cycle.

    heads: At a root, negative or the root itself.
    """
    cdef const int64_t[:] above = bits_of(heads)
    roots, depths = np.full(len(above), -1, np.int64), np.full(len(above), -1, np.int32)
    cdef int64_t[::1] root = roots, trail = np.empty(len(above), np.int64)
    cdef int32_t[::1] depth = depths
    cdef uint8_t[::1] is_seen = np.zeros(len(above), np.uint8)
    cdef Py_ssize_t first, node, length
    for first in range(len(above)):
        node, length = first, 0
        while not is_seen[node]:
            is_seen[node] = True
            if above[node] >= len(above):
                raise IndexError(f"The head {above[node]} is out of range.")
            if above[node] < 0 or above[node] == node:
                root[node], depth[node] = node, 0
            else:
                trail[length], node = node, above[node]
                length += 1
        while length and root[node] >= 0:
            length -= 1
            root[trail[length]], depth[trail[length]] = root[node], depth[node] + 1
            node = trail[length]
    return roots, depths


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
