"""Read a Doc's words and text without building a Token for each."""

from libc.stdint cimport uint64_t

from spacy.attrs import ORTH, SPACY

cdef enum:
    CACHE_SIZE = 1 << 16

# A word's hash is the same in every Vocab, so one cache serves them all.
cdef uint64_t[CACHE_SIZE] cached_hashes
cdef list cached_words = [""] * CACHE_SIZE


def read_tokens(doc):
    """Return the words, their offsets, and the text."""
    cdef const uint64_t[:, :] rows = doc.to_array([ORTH, SPACY])
    cdef list words = [], starts = [], pieces = []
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
        starts.append(offset)
        pieces.append(word)
        offset += len(word)
        if rows[token, 1]:
            pieces.append(" ")
            offset += 1
    return words, starts, "".join(pieces)
