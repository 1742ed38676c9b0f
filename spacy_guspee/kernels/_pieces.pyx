"""The tagger's loops: cut a text into pieces, and find runs of them in a table."""

cimport cython
from libc.stdint cimport int64_t, uint8_t, uint16_t, uint32_t, uint64_t

import numpy as np

cdef uint64_t MULTIPLIER = 0x9E3779B97F4A7C15ULL


def cut(str text not None):
    """Return the runs of letters and digits and the single marks, with their extents."""
    cdef Py_ssize_t size = len(text), start = 0, end, count = 0
    cdef int64_t[:, ::1] extents = np.empty((size, 2), np.int64)
    cdef list words = []
    cdef Py_UCS4 letter
    while start < size:
        letter, end = text[start], start + 1
        if not letter.isspace():
            if letter.isalnum():
                while end < size and (<Py_UCS4>text[end]).isalnum():
                    end += 1
            words.append(text[start:end])
            extents[count, 0], extents[count, 1] = start, end
            count += 1
        start = end
    return words, extents.base[:count]


def as_digits(bytes letters not None):
    """Return the letters as a number in base 257, and 257 to the power of their count.

    So the numbers of two pieces join by arithmetic alone.
    """
    cdef uint64_t number = 0, shift = 1
    cdef uint8_t letter
    for letter in letters:
        number, shift = number * 257 + letter, shift * 257
    return number, shift


cdef inline uint32_t fingerprint(uint64_t key) noexcept:
    return ((key ^ (key >> 31)) * MULTIPLIER) >> 32


def fingerprints(const uint64_t[:] keys):
    """Shorten keys to the 32 bits that a Table stores."""
    cdef uint32_t[::1] short = np.empty(len(keys), np.uint32)
    cdef Py_ssize_t i
    for i in range(len(keys)):
        short[i] = fingerprint(keys[i])
    return short.base


@cython.final
cdef class Table:
    """Maps keys to small numbers, and unknown keys to 0."""

    cdef readonly object keys, values
    cdef uint64_t[::1] cells  # a fingerprint above its value
    cdef uint32_t mask

    def __init__(self, const uint32_t[:] keys, const uint16_t[:] values):
        if len(keys) != len(values):
            raise ValueError("Each key needs one value.")
        self.keys, self.values = np.array(keys), np.array(values)
        self.cells = np.zeros(1 << int(2 * len(keys)).bit_length(), np.uint64)
        self.mask = len(self.cells) - 1
        cdef Py_ssize_t i
        for i in range(len(keys)):
            self.cells[self._place(keys[i])] = <uint64_t>keys[i] << 32 | values[i]

    def __reduce__(self):
        return Table, (self.keys, self.values)

    cdef inline uint32_t _place(self, uint32_t short) noexcept:
        cdef uint32_t place = short & self.mask
        while self.cells[place] and self.cells[place] >> 32 != short:
            place = (place + 1) & self.mask
        return place

    cdef inline uint16_t _get(self, uint64_t key) noexcept:
        return <uint16_t>self.cells[self._place(fingerprint(key))]

    def __getitem__(self, const uint64_t[:] keys):
        cdef int64_t[::1] found = np.empty(len(keys), np.int64)
        cdef Py_ssize_t i
        for i in range(len(keys)):
            found[i] = self._get(keys[i])
        return found.base

    def longest_runs(
        self,
        const uint64_t[:] hashes,
        const uint64_t[:] shifts,
        const uint8_t[:] may_start,
        Py_ssize_t limit,
    ):
        """Return rows of (first, last, value): the longest runs of pieces, from the left.

        A run's key is built piece by piece, as `key * shift + hash`. A shift of 1 marks
        a piece that may only join others, and 0 one that no run crosses.
        """
        cdef Py_ssize_t size = len(hashes), first = 0, last, count = 0, place
        if not size == len(shifts) == len(may_start):
            raise ValueError("Each piece needs a hash, a shift and a flag.")
        cdef int64_t[:, ::1] runs = np.empty((size, 3), np.int64)
        cdef uint64_t key
        cdef uint16_t value, best
        while first < size:
            last, key, best = first, 0, 0
            if may_start[first] and shifts[first] > 1:
                for place in range(first, min(size, first + limit)):
                    if shifts[place] == 0:
                        break
                    if shifts[place] > 1:
                        key = key * shifts[place] + hashes[place]
                        value = self._get(key)
                        if value:
                            last, best = place, value
            if best:
                runs[count, 0], runs[count, 1], runs[count, 2] = first, last, best
                count += 1
            first = last + 1
        return runs.base[:count]


def joined_columns(
    const uint64_t[:, ::1] keys,
    const int64_t[::1] rows,
    const int64_t[:, ::1] steps,
    int bits,
):
    """Return each row's feature columns. `keys` has a row for each piece.

    A step is (offset, key, seed): it mixes a neighbour's key into the feature, and starts
    a new feature unless the seed is -1. A seed of 0 leaves the key as it is.
    """
    cdef Py_ssize_t width = 0, reach = 0, i, j, column
    for j in range(len(steps)):
        if not 0 <= steps[j, 1] < keys.shape[1] or steps[0, 2] < 0:
            raise IndexError("A template names no key.")
        width += steps[j, 2] >= 0
        reach = max(reach, abs(steps[j, 0]))
    cdef int[:, ::1] columns = np.empty((len(rows), width), np.int32)
    cdef uint64_t feature = 0
    for i in range(len(rows)):
        if not reach <= rows[i] < len(keys) - reach:
            raise IndexError("A template reaches past the text.")
        column = -1
        for j in range(len(steps)):
            if steps[j, 2] >= 0:
                feature, column = steps[j, 2], column + 1
            feature *= MULTIPLIER
            feature = (feature ^ (feature >> 29)) + keys[rows[i] + steps[j, 0], steps[j, 1]]
            columns[i, column] = (feature * MULTIPLIER) >> (64 - bits)
    return columns.base
