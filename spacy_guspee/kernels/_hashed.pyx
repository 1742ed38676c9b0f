"""The loops that hash features, score them, lay them out as sparse rows, and update weights."""

cimport cython
from libc.math cimport sqrtf
from libc.stdint cimport int32_t, int64_t, uint8_t, uint64_t
from libc.string cimport memcpy

from struct import Struct

import numpy as np
from spacy.strings import hash_string

ctypedef fused Value:
    uint8_t
    int32_t
    int64_t
    uint64_t

cdef uint64_t MULTIPLIER = 0x9E3779B97F4A7C15ULL
cdef Py_ssize_t MAX_REMEMBERED = 1 << 16


cdef class WordTable:
    """Maps words to rows of `width` 64-bit keys, and remembers the recent ones."""

    cdef object describe, pack
    cdef dict rows
    cdef Py_ssize_t width

    def __init__(self, describe, Py_ssize_t width):
        self.describe, self.width, self.rows = describe, width, {}
        self.pack = Struct(f"={width}Q").pack

    def __call__(self, words):
        cdef list listed = words if type(words) is list else list(words)
        keys = np.empty((len(listed), self.width), np.uint64)
        cdef uint64_t[:, ::1] view = keys
        cdef bytes row
        cdef Py_ssize_t i
        for i in range(len(view)):
            row = self.rows.get(listed[i])
            if row is None:
                row = self._remember(listed[i])
            memcpy(&view[i, 0], <char*>row, self.width * sizeof(uint64_t))
        return keys

    cdef bytes _remember(self, word):
        if len(self.rows) >= MAX_REMEMBERED:
            self.rows.clear()
        keys = self.describe(word)
        row = self.rows[word] = self.pack(keys) if self.width == 1 else self.pack(*keys)
        return row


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


cdef int _mix_any(uint64_t[::1] keys, values) except -1:
    code = values.dtype.char
    if code == "L":
        _mix_in[uint64_t](keys, values)
    elif code == "?":
        _mix_in[uint8_t](keys, values)
    elif code == "i":
        _mix_in[int32_t](keys, values)
    else:
        _mix_in[int64_t](keys, values.astype(np.int64, copy=False))
    return 0


def mix_in(uint64_t[::1] keys, values):
    """Hash an integer or a flag into each key, in place."""
    _mix_any(keys, values)


def joined_keys(name, Py_ssize_t size, *values):
    """Return the keys of the feature `name`, which joins columns of integers or flags."""
    keys = np.empty(size, np.uint64)
    cdef uint64_t[::1] view = keys
    view[:] = <uint64_t>hash_string(name)
    for column in values:
        _mix_any(view, column)
    return keys


cdef enum Task:
    COUNT, WRITE, SCORE

ctypedef struct Sink:  # where the features go
    Task task
    int bits
    int64_t* places
    int32_t* columns
    uint64_t n_columns
    float* scores
    const float* weights


@cython.final
cdef class Part:
    """The features of a Bag as slots use them: each slot scores a thing under a label."""

    cdef list features
    cdef int bits
    cdef Py_ssize_t n_things, n_slots
    cdef int64_t[::1] starts, things, slots  # in the order of the things
    cdef uint64_t[::1] labels

    def __init__(
        self,
        bag,
        const int64_t[:] things,
        const uint64_t[:] labels,
        const int64_t[:] slots,
        Py_ssize_t n_slots,
        int bits,
    ):
        cdef Py_ssize_t i, place
        if not len(things) == len(labels) == len(slots):
            raise ValueError("Each slot needs a thing and a label.")
        self.features, self.n_things = bag.features, bag.size
        self.n_slots, self.bits = n_slots, bits
        self.starts = np.zeros(self.n_things + 2, np.int64)
        self.things, self.slots = np.empty((2, len(things)), np.int64)
        self.labels = np.empty(len(things), np.uint64)
        for i in range(len(things)):
            if not (0 <= things[i] < self.n_things and 0 <= slots[i] < n_slots):
                raise IndexError("A thing or a slot is out of range.")
            self.starts[things[i] + 2] += 1
        for i in range(self.n_things):
            self.starts[i + 2] += self.starts[i + 1]
        for i in range(len(things)):
            place = self.starts[things[i] + 1]
            self.starts[things[i] + 1] += 1
            self.things[place], self.labels[place] = things[i], labels[i]
            self.slots[place] = slots[i]

    def count(self, int64_t[::1] sizes):
        """Add to each slot its number of features."""
        self._require(len(sizes))
        self._visit(Sink(COUNT, self.bits, &sizes[0], NULL, 0, NULL, NULL))

    def write(self, int64_t[::1] places, int32_t[::1] columns):
        """Write each slot's columns from its place on, and move the place along."""
        self._require(len(places))
        self._visit(Sink(WRITE, self.bits, &places[0], &columns[0], len(columns), NULL, NULL))

    def score(self, float[::1] scores, const float[::1] weights):
        """Add to each slot the weights of its features."""
        self._require(len(scores))
        if len(weights) != 1 << self.bits:
            raise ValueError(f"Expected {1 << self.bits} weights.")
        self._visit(Sink(SCORE, self.bits, NULL, NULL, 0, &scores[0], &weights[0]))

    cdef int _require(self, Py_ssize_t length) except -1:
        if length != self.n_slots:
            raise ValueError(f"Expected one value for each of {self.n_slots} slots.")
        return 0

    cdef inline int _visit(self, const Sink sink) except -1:
        cdef const int64_t* starts = &self.starts[0]
        cdef const int64_t* things = &self.things[0]
        cdef const int64_t* slots = &self.slots[0]
        cdef const uint64_t* labels = &self.labels[0]
        cdef const int64_t[::1] rows
        cdef const uint64_t[::1] keys
        cdef Py_ssize_t i, use
        for rows, keys in self.features:
            if len(keys) != (self.n_things if rows is None else len(rows)):
                raise ValueError("Each key needs one row.")
            if rows is None:
                for use in range(len(self.slots)):
                    put(sink, slots[use], keys[things[use]] + labels[use])
                continue
            for i in range(len(rows)):
                if not 0 <= rows[i] < self.n_things:
                    raise IndexError(f"There is no row {rows[i]}.")
                for use in range(starts[rows[i]], starts[rows[i] + 1]):
                    put(sink, slots[use], keys[i] + labels[use])
        return 0


cdef inline void put(const Sink sink, int64_t slot, uint64_t key) noexcept:
    if sink.task == SCORE:
        sink.scores[slot] += sink.weights[column_of(key, sink.bits)]
        return
    if sink.task == WRITE and <uint64_t>sink.places[slot] < sink.n_columns:
        sink.columns[sink.places[slot]] = column_of(key, sink.bits)
    sink.places[slot] += 1


def adagrad_step(
    float[::1] weights,
    float[::1] gradient,
    float[::1] squares,
    float[::1] averages,
    const float[::1] start,
    float rate,
    float L2,
    float share,
):
    """Update the first four in one pass. The step is proximal, so stable under any L2."""
    cdef Py_ssize_t i, size = len(weights)
    cdef float slope, square, weight
    if not size == len(gradient) == len(squares) == len(averages) == len(start):
        raise ValueError("Each weight needs one value of each kind.")
    for i in range(size):
        slope, weight = gradient[i], weights[i]
        square = squares[i] + slope * slope
        weight -= (slope + L2 * (weight - start[i])) * (rate / (sqrtf(square) + rate * L2))
        weights[i], gradient[i], squares[i] = weight, 0, square
        averages[i] += share * (weight - averages[i])
