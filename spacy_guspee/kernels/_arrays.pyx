"""Operations on flat arrays that take NumPy many passes."""

from cpython.pyport cimport PY_SSIZE_T_MAX
from libc.stdint cimport int64_t, uint8_t, uint64_t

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
