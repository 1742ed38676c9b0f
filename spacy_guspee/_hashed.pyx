"""The loops that hash features and lay them out as sparse rows."""

from libc.stdint cimport int32_t, int64_t, uint8_t, uint64_t
from libc.string cimport memcpy

import numpy as np

ctypedef fused Value:
    uint8_t
    int32_t
    int64_t
    uint64_t

cdef uint64_t MULTIPLIER = 0x9E3779B97F4A7C15ULL
cdef Py_ssize_t MAX_REMEMBERED = 1 << 16


cdef class WordTable:
    """Maps words to rows of `width` 64-bit keys, and remembers the recent ones."""

    cdef object describe
    cdef dict rows
    cdef Py_ssize_t width

    def __init__(self, describe, Py_ssize_t width):
        self.describe, self.width, self.rows = describe, width, {}

    def __call__(self, words):
        cdef list listed = list(words)
        cdef uint64_t[:, ::1] keys = np.empty((len(listed), self.width), np.uint64)
        cdef bytes row
        cdef Py_ssize_t i
        for i, word in enumerate(listed):
            row = self.rows.get(word)
            if row is None:
                if len(self.rows) >= MAX_REMEMBERED:
                    self.rows.clear()
                row = np.array(self.describe(word), np.uint64).reshape(self.width).tobytes()
                self.rows[word] = row
            memcpy(&keys[i, 0], <char*>row, len(row))
        return keys.base


cdef inline int32_t column_of(uint64_t key, int bits) noexcept nogil:
    return (key * MULTIPLIER) >> (64 - bits)


def columns_of(const uint64_t[::1] keys, int bits):
    cdef int32_t[::1] columns = np.empty(len(keys), np.int32)
    cdef Py_ssize_t i
    for i in range(len(keys)):
        columns[i] = column_of(keys[i], bits)
    return columns.base


cdef void _mix_in(uint64_t[::1] keys, const Value[:] values) except *:
    cdef Py_ssize_t i
    cdef uint64_t mixed
    if len(keys) != len(values):
        raise ValueError("Each key needs one value.")
    for i in range(len(keys)):
        mixed = keys[i] * MULTIPLIER
        keys[i] = (mixed ^ (mixed >> 29)) + <uint64_t>values[i]


def mix_in(uint64_t[::1] keys, values):
    """Hash an integer or a flag into each key, in place."""
    code = values.dtype.char
    if code == "L":
        _mix_in[uint64_t](keys, values)
    elif code == "?":
        _mix_in[uint8_t](keys, values.view(np.uint8))
    elif code == "i":
        _mix_in[int32_t](keys, values)
    else:
        _mix_in[int64_t](keys, values.astype(np.int64, copy=False))


def group_by_row(const int32_t[::1] rows, const uint64_t[::1] keys, int32_t n_rows):
    """Return the keys in the order of their rows, and where each row starts."""
    cdef int64_t[::1] starts = np.zeros(n_rows + 2, np.int64)
    cdef uint64_t[::1] grouped = np.empty(len(keys), np.uint64)
    cdef Py_ssize_t i
    if len(rows) != len(keys):
        raise ValueError("Each key needs one row.")
    for i in range(len(rows)):
        if not 0 <= rows[i] < n_rows:
            raise IndexError(f"There is no row {rows[i]}.")
        starts[rows[i] + 2] += 1
    for i in range(n_rows):
        starts[i + 2] += starts[i + 1]
    for i in range(len(rows)):
        grouped[starts[rows[i] + 1]] = keys[i]
        starts[rows[i] + 1] += 1
    return grouped.base, starts.base[:n_rows + 1]


def write_runs(
    int32_t[::1] columns,
    const int64_t[::1] places,
    const uint64_t[::1] keys,
    const int64_t[::1] starts,
    const int64_t[::1] lengths,
    const uint64_t[::1] labels,
    int bits,
):
    """Write the columns of each run of keys, under its label, from its place on."""
    cdef Py_ssize_t run, i
    cdef int64_t place, start, length
    if not len(places) == len(starts) == len(lengths) == len(labels):
        raise ValueError("Each run needs a place, a start, a length and a label.")
    for run in range(len(places)):
        place, start, length = places[run], starts[run], lengths[run]
        if not (0 <= place <= len(columns) - length and 0 <= start <= len(keys) - length):
            raise IndexError("A run lies outside its arrays.")
        for i in range(length):
            columns[place + i] = column_of(keys[start + i] + labels[run], bits)
