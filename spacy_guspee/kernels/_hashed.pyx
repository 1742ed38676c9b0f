"""The loops that hash features, score them, lay them out as sparse rows, and update weights."""

cimport cython
from libc.math cimport sqrtf
from libc.stdint cimport int32_t, int64_t, uint8_t, uint64_t
from libc.string cimport memcpy
from cpython.mem cimport PyMem_Free, PyMem_Realloc

from ._columns cimport Column, at, column, start_of

from struct import Struct

import numpy as np
from spacy.strings import hash_string

cdef extern from *:
    """
    #ifdef __GNUC__
    #define prefetch __builtin_prefetch
    #else
    #define prefetch(place)
    #endif
    """
    void prefetch(const void* place) noexcept nogil

cdef enum:
    AHEAD = 12  # rows of weights that are on their way from memory

cdef object empty = np.empty, KEY = np.dtype(np.uint64), LONG = np.dtype(np.int64)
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
        keys = empty((len(listed), self.width), KEY)
        cdef uint64_t* start = <uint64_t*>start_of(keys)
        cdef bytes row
        cdef Py_ssize_t i
        for i in range(len(keys)):
            row = self.rows.get(listed[i])
            if row is None:
                row = self._remember(listed[i])
            memcpy(start + i * self.width, <char*>row, self.width * sizeof(uint64_t))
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


cdef int mix(uint64_t* keys, Py_ssize_t size, values) except -1:
    cdef Column own = column(values)
    cdef Py_ssize_t i
    cdef uint64_t mixed
    if size != own.size:
        raise ValueError("Each key needs one value.")
    for i in range(size):
        mixed = keys[i] * MULTIPLIER
        keys[i] = (mixed ^ (mixed >> 29)) + <uint64_t>at(own, i)
    return 0


def conjoin(first, second):
    """Hash two columns of keys into one. Their order matters."""
    cdef Column own = column(first)
    keys = empty(own.size, KEY)
    cdef uint64_t* start = <uint64_t*>start_of(keys)
    cdef Py_ssize_t i
    for i in range(own.size):
        start[i] = at(own, i)
    mix(start, own.size, second)
    return keys


cdef int fill(uint64_t* keys, Py_ssize_t size, name, tuple values) except -1:
    cdef uint64_t key = hash_string(name)
    cdef Py_ssize_t i
    for i in range(size):
        keys[i] = key
    for own in values:
        mix(keys, size, own)
    return 0


def joined_keys(name, Py_ssize_t size, *values):
    """Return the keys of the feature `name`, which joins columns of integers or flags."""
    keys = empty(size, KEY)
    fill(<uint64_t*>start_of(keys), size, name, values)
    return keys


def sum_rows(const float[:, ::1] weights, const int32_t[::1] rows, const int64_t[::1] offsets):
    """Add up the weights' rows[offsets[i]:offsets[i + 1]], for each i. Pass over any -1."""
    cdef Py_ssize_t width = weights.shape[1], group, i, j
    sums = np.zeros((len(offsets) - 1, width), np.float32)
    cdef float* total = <float*>start_of(sums)
    cdef const float* row
    for group in range(len(offsets) - 1):
        if not 0 <= offsets[group] <= offsets[group + 1] <= len(rows):
            raise IndexError("An offset is out of range.")
        for i in range(offsets[group], offsets[group + 1]):
            if i + AHEAD < len(rows):
                row = &weights[0, 0] + rows[i + AHEAD] * width
                prefetch(row)
                prefetch(row + width - 1)
            if not -1 <= rows[i] < len(weights):
                raise IndexError(f"There is no row {rows[i]}.")
            if rows[i] >= 0:
                row = &weights[rows[i], 0]
                for j in range(width):
                    total[j] += row[j]
        total += width
    return sums


def distinct_rows(
    const int32_t[::1] row_of,
    Py_ssize_t n_rows,
    const int32_t[::1] columns,
    const int64_t[::1] offsets,
):
    """Look up each column's row. One that its group has had already becomes -1."""
    cdef int32_t[::1] rows = np.full(len(columns), -1, np.int32)
    cdef uint8_t[::1] is_seen = np.zeros(n_rows + 1, np.uint8)  # the first is for -1
    cdef Py_ssize_t group, i
    for i in range(len(columns)):
        if not (0 <= columns[i] < len(row_of) and -1 <= row_of[columns[i]] < n_rows):
            raise IndexError(f"There is no column {columns[i]}.")
        rows[i] = row_of[columns[i]]
    for group in range(len(offsets) - 1):
        if not 0 <= offsets[group] <= offsets[group + 1] <= len(rows):
            raise IndexError("An offset is out of range.")
        for i in range(offsets[group], offsets[group + 1]):
            if is_seen[rows[i] + 1]:
                rows[i] = -1
            is_seen[rows[i] + 1] = True
        for i in range(offsets[group], offsets[group + 1]):
            is_seen[rows[i] + 1] = False
    return rows.base


@cython.final
cdef class Bag:
    """Collects the hashed features of numbered things."""

    cdef readonly Py_ssize_t size
    # For each feature, the number of its rows and then those rows, or else -1; then its keys.
    cdef int64_t* numbers
    cdef Py_ssize_t length, capacity

    def __init__(self, Py_ssize_t size):
        if size < 0:
            raise ValueError("A size cannot be negative.")
        self.size, self.length = size, 0

    def __dealloc__(self):
        PyMem_Free(self.numbers)

    def add(self, name, *values, rows=None):
        """Give each thing, or those in `rows`, the feature that joins its values."""
        cdef Column own = Column(NULL, 0, 0, 0) if rows is None else column(rows)
        cdef Py_ssize_t n_keys = self.size if rows is None else own.size, i
        cdef Py_ssize_t length = self.length + 1 + own.size + n_keys
        cdef int64_t* start
        if length > self.capacity:
            start = <int64_t*>PyMem_Realloc(self.numbers, 2 * length * sizeof(int64_t))
            if start == NULL:
                raise MemoryError()
            self.numbers, self.capacity = start, 2 * length
        start = self.numbers + self.length
        start[0] = -1 if rows is None else own.size
        for i in range(own.size):
            start[1 + i] = at(own, i)
            if not 0 <= start[1 + i] < self.size:
                raise IndexError(f"There is no row {start[1 + i]}.")
        fill(<uint64_t*>start + 1 + own.size, n_keys, name, values)
        self.length = length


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

    cdef Bag bag
    cdef int bits
    cdef Py_ssize_t n_uses, n_slots
    cdef object space
    cdef int64_t* starts
    cdef int64_t* things  # in their order, as are the slots and the labels
    cdef int64_t* slots
    cdef uint64_t* labels

    def __init__(self, Bag bag not None, things, labels, slots, Py_ssize_t n_slots, int bits):
        cdef Column own_things = column(things), own_labels = column(labels), own_slots = column(slots)
        cdef Py_ssize_t size = own_things.size, i, thing, place
        if not size == own_labels.size == own_slots.size:
            raise ValueError("Each slot needs a thing and a label.")
        self.bag, self.n_uses, self.n_slots, self.bits = bag, size, n_slots, bits
        self.space = np.zeros(bag.size + 2 + 3 * size, LONG)
        self.starts = <int64_t*>start_of(self.space)
        self.things = self.starts + bag.size + 2
        self.slots, self.labels = self.things + size, <uint64_t*>self.things + 2 * size
        for i in range(size):
            if not (0 <= at(own_things, i) < bag.size and 0 <= at(own_slots, i) < n_slots):
                raise IndexError("A thing or a slot is out of range.")
            self.starts[at(own_things, i) + 2] += 1
        for i in range(bag.size):
            self.starts[i + 2] += self.starts[i + 1]
        for i in range(size):
            thing = at(own_things, i)
            place = self.starts[thing + 1]
            self.starts[thing + 1] += 1
            self.things[place], self.labels[place] = thing, at(own_labels, i)
            self.slots[place] = at(own_slots, i)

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
        cdef const int64_t* starts = self.starts
        cdef const int64_t* things = self.things
        cdef const int64_t* slots = self.slots
        cdef const uint64_t* labels = self.labels
        cdef const int64_t* rows
        cdef const uint64_t* keys
        cdef Py_ssize_t done = 0, n_rows, i, use
        while done < self.bag.length:
            n_rows, rows = self.bag.numbers[done], self.bag.numbers + done + 1
            keys = <const uint64_t*>rows + max(n_rows, 0)
            done += 1 + (self.bag.size if n_rows < 0 else 2 * n_rows)
            if n_rows < 0:
                for use in range(self.n_uses):
                    put(sink, slots[use], keys[things[use]] + labels[use])
            for i in range(n_rows):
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
