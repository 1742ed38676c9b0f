"""Loops over many words: from their hashes to strings and text, and back to numbers."""

cimport cython
from cpython cimport array
from cpython.unicode cimport PyUnicode_4BYTE_KIND, PyUnicode_FromKindAndData
from libc.stdint cimport int64_t, uint64_t

import array

import numpy as np

cdef enum:
    CACHE_SIZE = 1 << 16

# A word's hash is the same in every Vocab, so one cache serves them all.
cdef uint64_t[CACHE_SIZE] cached_hashes
cdef list cached_words = [""] * CACHE_SIZE
cdef array.array OFFSETS = array.array("q"), LETTERS = array.array("I")


def strings_of(const uint64_t[:] hashes, list stores):
    """Look many hashes up, each in the first StringStore that has it."""
    cdef list words = []
    cdef Py_ssize_t i, slot
    for i in range(len(hashes)):
        slot = hashes[i] % CACHE_SIZE
        if cached_hashes[slot] != hashes[i]:
            cached_words[slot], cached_hashes[slot] = string_of(hashes[i], stores), hashes[i]
        words.append(cached_words[slot])
    return words


cdef str string_of(key, list stores):
    for strings in stores:
        if key in strings:
            break
    return strings[key]


def picked(list words, const int64_t[:] rows):
    return [word_at(words, rows[i]) for i in range(len(rows))]


def lengths_of(list words, const int64_t[:] rows):
    cdef int64_t[::1] lengths = np.empty(len(rows), np.int64)
    for i in range(len(rows)):
        lengths[i] = len(word_at(words, rows[i]))
    return lengths.base


def count_letters(list words, const int64_t[:] rows, str letters):
    cdef int64_t[::1] counts = np.zeros(len(rows), np.int64)
    cdef bint[128] is_counted = [0] * 128
    cdef Py_UCS4 letter
    for letter in letters:
        if letter < 128:
            is_counted[letter] = True
    for i in range(len(rows)):
        for letter in word_at(words, rows[i]):
            counts[i] += is_counted[letter] if letter < 128 else letter in letters
    return counts.base


@cython.boundscheck(True)
cdef inline str word_at(list words, Py_ssize_t row):
    return <str?>words[row]


def read_tokens(const uint64_t[:, ::1] rows, strings):
    """Return the words, their offsets, and the text.

    rows: Each token's hash, and whether a space follows.
    """
    if rows.shape[1] != 2:
        raise ValueError("A token needs a hash and a flag for its space.")
    cdef list words = strings_of(rows[:, 0], [strings])
    cdef array.array starts = array.clone(OFFSETS, len(rows), False)
    cdef Py_ssize_t offset = 0, token
    for token in range(len(rows)):
        starts.data.as_longlongs[token] = offset
        offset += len(<str?>words[token]) + (rows[token, 1] != 0)
    return words, starts, spelled_out(words, rows, offset)


cdef str spelled_out(list words, const uint64_t[:, ::1] rows, Py_ssize_t length):
    cdef array.array letters = array.clone(LETTERS, length, False)
    cdef unsigned int* place = letters.data.as_uints
    cdef Py_UCS4 letter
    cdef Py_ssize_t token
    for token in range(len(words)):
        for letter in <str>words[token]:
            place[0] = letter
            place += 1
        if rows[token, 1]:
            place[0] = ord(" ")
            place += 1
    return PyUnicode_FromKindAndData(PyUnicode_4BYTE_KIND, letters.data.as_uints, length)
