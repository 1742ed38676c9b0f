"""Read a Doc's words and text without building a Token for each."""

from cpython cimport array
from cpython.unicode cimport PyUnicode_4BYTE_KIND, PyUnicode_FromKindAndData
from libc.stdint cimport uint64_t

import array

from spacy.attrs import ORTH, SPACY

cdef enum:
    CACHE_SIZE = 1 << 16

# A word's hash is the same in every Vocab, so one cache serves them all.
cdef uint64_t[CACHE_SIZE] cached_hashes
cdef list cached_words = [""] * CACHE_SIZE
cdef array.array OFFSETS = array.array("q"), LETTERS = array.array("I")


def read_tokens(doc):
    """Return the words, their offsets, and the text."""
    cdef const uint64_t[:, ::1] rows = doc.to_array([ORTH, SPACY])
    cdef array.array starts = array.clone(OFFSETS, len(rows), False)
    cdef list words = []
    cdef Py_ssize_t offset = 0, token, slot
    cdef str word
    strings = doc.vocab.strings
    for token in range(len(rows)):
        slot = rows[token, 0] % CACHE_SIZE
        if cached_hashes[slot] == rows[token, 0]:
            word = cached_words[slot]
        else:
            word = strings[rows[token, 0]]
            cached_hashes[slot], cached_words[slot] = rows[token, 0], word
        words.append(word)
        starts.data.as_longlongs[token] = offset
        offset += len(word) + (rows[token, 1] != 0)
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
