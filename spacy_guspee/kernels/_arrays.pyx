"""Operations on flat arrays, and on trees as arrays of heads, that take NumPy many passes."""

from cpython.pyport cimport PY_SSIZE_T_MAX
from libc.stdint cimport int32_t, int64_t, uint8_t, uint64_t
from libc.string cimport memset

from ._columns cimport Column, at, column, start_of

import numpy as np

cdef enum:
    UNSEEN = -2

cdef object empty = np.empty, LONG = np.dtype(np.int64), INT = np.dtype(np.int32), FLAG = np.dtype(bool)


def ranges(starts, lengths):
    """Concatenate ranges. Return the range that each value comes from, and the values."""
    cdef Column firsts = column(starts), sizes = column(lengths)
    cdef Py_ssize_t total = 0, i, step
    if firsts.size != sizes.size:
        raise ValueError("Each range needs a start and a length.")
    for i in range(sizes.size):
        if not 0 <= at(sizes, i) <= PY_SSIZE_T_MAX - total:
            raise ValueError(f"A range cannot have the length {at(sizes, i)}.")
        total += at(sizes, i)
    result = empty(total, LONG), empty(total, LONG)
    cdef int64_t* owners = <int64_t*>start_of(result[0])
    cdef int64_t* values = <int64_t*>start_of(result[1])
    total = 0
    for i in range(sizes.size):
        for step in range(at(sizes, i)):
            owners[total], values[total] = i, at(firsts, i) + step
            total += 1
    return result


def join(left, right):
    """Return every pair of indices at which two arrays of integers are equal, in order."""
    cdef Column ours = column(left), theirs = column(right)
    cdef int bits = 1
    while theirs.size >> (bits - 1):
        bits += 1
    # A hash table of each key's first index; then by index, the next and how many remain.
    space = empty((1LL << bits) + 2 * theirs.size + ours.size, LONG)
    cdef int64_t* table = <int64_t*>start_of(space)
    cdef int64_t* following = table + (<Py_ssize_t>1 << bits)
    cdef int64_t* remaining = following + theirs.size
    cdef int64_t* firsts = remaining + theirs.size
    cdef int64_t* entry
    cdef Py_ssize_t total = 0, i, j
    memset(table, -1, sizeof(int64_t) << bits)
    for j in reversed(range(theirs.size)):
        entry = entry_for(at(theirs, j), table, bits, theirs)
        following[j], remaining[j] = entry[0], 1 if entry[0] < 0 else remaining[entry[0]] + 1
        entry[0] = j
    for i in range(ours.size):
        firsts[i] = entry_for(at(ours, i), table, bits, theirs)[0]
        if firsts[i] >= 0:
            total += remaining[firsts[i]]
    result = empty(total, LONG), empty(total, LONG)
    cdef int64_t* lefts = <int64_t*>start_of(result[0])
    cdef int64_t* rights = <int64_t*>start_of(result[1])
    total = 0
    for i in range(ours.size):
        j = firsts[i]
        while j >= 0:
            lefts[total], rights[total] = i, j
            total += 1
            j = following[j]
    return result


cdef inline int64_t* entry_for(
    int64_t key, int64_t* table, int bits, const Column keys
) noexcept nogil:
    cdef uint64_t place = (<uint64_t>key * 0x9E3779B97F4A7C15ULL) >> (64 - bits)
    while table[place] >= 0 and at(keys, table[place]) != key:
        place = (place + 1) & ((1ULL << bits) - 1)
    return &table[place]


def is_in(values, few):
    """Flag the integers that are among a few others."""
    cdef Column ours = column(values), theirs = column(few)
    flags = empty(ours.size, FLAG)
    cdef uint8_t* found = <uint8_t*>start_of(flags)
    cdef Py_ssize_t i, j
    cdef int64_t key
    memset(found, 0, ours.size)
    for j in range(theirs.size):
        key = at(theirs, j)
        for i in range(ours.size):
            found[i] |= at(ours, i) == key
    return flags


def distinct(values):
    """As `np.unique` with indices and inverse, but in the order of first use."""
    cdef Column keys = column(values)
    cdef int bits = 1
    while keys.size >> (bits - 1):
        bits += 1
    space, firsts, kinds = empty(1LL << bits, LONG), empty(keys.size, LONG), empty(keys.size, LONG)
    cdef int64_t* table = <int64_t*>start_of(space)
    cdef int64_t* first = <int64_t*>start_of(firsts)
    cdef int64_t* kind = <int64_t*>start_of(kinds)
    cdef int64_t* entry
    cdef Py_ssize_t count = 0, i
    memset(table, -1, sizeof(int64_t) << bits)
    for i in range(keys.size):
        entry = entry_for(at(keys, i), table, bits, keys)
        if entry[0] < 0:
            entry[0], first[count], kind[i] = i, i, count
            count += 1
        else:
            kind[i] = kind[entry[0]]
    return firsts[:count], kinds


def climb(heads):
    """Return each node's root and depth, or -1 for both where it leads into a cycle.

    heads: At a root, negative or the root itself.
    """
    cdef Column above = column(heads)
    roots, depths, space = empty(above.size, LONG), empty(above.size, INT), empty(above.size, LONG)
    cdef int64_t* root = <int64_t*>start_of(roots)
    cdef int32_t* depth = <int32_t*>start_of(depths)
    cdef int64_t* trail = <int64_t*>start_of(space)
    cdef Py_ssize_t first, node, head, length
    for node in range(above.size):
        root[node], depth[node] = UNSEEN, -1
    for first in range(above.size):
        node, length = first, 0
        while root[node] == UNSEEN:
            root[node], head = -1, at(above, node)
            if head >= above.size:
                raise IndexError(f"The head {head} is out of range.")
            if head < 0 or head == node:
                root[node], depth[node] = node, 0
            else:
                trail[length], node = node, head
                length += 1
        while length and root[node] >= 0:
            length -= 1
            root[trail[length]], depth[trail[length]] = root[node], depth[node] + 1
            node = trail[length]
    return roots, depths


def side_lengths(const int64_t[:, :] sides):
    """Count each row's nodes, which come before its padding of -1."""
    lengths = empty(len(sides), LONG)
    cdef int64_t* length = <int64_t*>start_of(lengths)
    cdef Py_ssize_t i, j
    for i in range(len(sides)):
        length[i] = 0
        for j in range(sides.shape[1]):
            length[i] += sides[i, j] >= 0
    return lengths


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
