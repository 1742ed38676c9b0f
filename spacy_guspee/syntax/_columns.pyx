"""Build the nodes of parsed sentences, and gather them as columns."""

from cpython cimport array
from libc.stdint cimport int64_t, uint64_t

from ._labels cimport unify_labels
from ._nodes cimport Node, Pool, survivors
from ._words cimport recut

import array

import numpy as np
from spacy.attrs import DEP, HEAD, SENT_START, TAG

from ..errors import InputError

cdef enum:
    UNSEEN = -1
    N_NAMES = 1021  # tags and labels remembered

cdef enum:  # the columns of a parse
    HEAD_OFFSET, TAG_HASH, LABEL_HASH, OPENS_SENTENCE


cdef class Columns:
    """The nodes of the sentences added so far; see `Trees`."""

    cdef readonly array.array heads, starts, ends, mention_at
    cdef readonly list bounds, words, tags, labels
    cdef int64_t[N_NAMES] hashes
    cdef list names
    cdef Pool pool

    def __init__(self):
        self.bounds, self.names, self.pool = [0], [""] * N_NAMES, Pool()
        self.heads, self.starts, self.ends, self.mention_at = (array.array("i") for _ in range(4))
        self.words, self.tags, self.labels = [], [], []

    def add_document(self, source, list extents):
        """Add each sentence that has a mention, and return how many there were.

        extents: Each mention's start, end and index, by start and then longest first.
        All offsets count in the folded text.
        """
        cdef const int64_t[:, ::1] parse = source.doc.to_array(
            [HEAD, TAG, DEP, SENT_START]
        ).view(np.int64)
        cdef const long long[::1] starts = source.folded_starts
        cdef list words = source.folded_words, nodes
        cdef Py_ssize_t first = 0, end, i, low = 0, high = 0, before = len(self.bounds)
        if not len(parse) == len(words) == len(starts):
            raise IndexError("The Doc has changed since its text was read.")
        strings = source.doc.vocab.strings
        for end in range(1, len(parse) + 1):
            if end < len(parse) and parse[end, OPENS_SENTENCE] != 1:
                continue
            while high < len(extents) and (
                end == len(parse) or <Py_ssize_t>extents[high][0] < starts[end]
            ):
                high += 1
            if low < high:
                nodes = [
                    self.pool.node(
                        words[i],
                        starts[i],
                        self._name(strings, parse[i, TAG_HASH]),
                        self._name(strings, parse[i, LABEL_HASH]),
                    )
                    for i in range(first, end)
                ]
                connect(nodes, &parse[first, HEAD_OFFSET], parse.shape[1])
                self._add_sentence(nodes, extents[low:high], source.folded.text)
            first, low = end, high
        return len(self.bounds) - before

    cdef int _add_sentence(self, list nodes, list extents, str text) except -1:
        cdef Node node
        unify_labels(nodes)
        for node in nodes:
            if node.head is not None and is_space(node.text):
                node.successor = node.head
        self._gather(recut(survivors(nodes), extents, text, self.pool))
        self.pool.release()
        return 0

    cdef inline str _name(self, strings, int64_t key):
        cdef Py_ssize_t slot = <uint64_t>key % N_NAMES
        if self.hashes[slot] != key:
            self.names[slot], self.hashes[slot] = strings[<uint64_t>key], key
        return self.names[slot]

    cdef int _gather(self, list nodes) except -1:
        cdef Node node
        cdef Py_ssize_t row = len(self.words)
        for node in nodes:
            node.row = row
            row += 1
        array.resize_smart(self.heads, row)
        array.resize_smart(self.starts, row)
        array.resize_smart(self.ends, row)
        array.resize_smart(self.mention_at, row)
        for node in nodes:
            self.heads.data.as_ints[node.row] = -1 if node.head is None else node.head.row
            self.starts.data.as_ints[node.row] = node.start
            self.ends.data.as_ints[node.row] = node.end
            self.mention_at.data.as_ints[node.row] = node.mention
            self.words.append(node.text)
            self.tags.append(node.tag)
            self.labels.append(node.label)
        self.bounds.append(row)
        return 0


cdef inline bint is_space(str word) noexcept:
    cdef Py_UCS4 letter
    for letter in word:
        if not letter.isspace():
            return False
    return True


cdef int connect(list nodes, const int64_t* offsets, Py_ssize_t stride) except -1:
    """Set the heads. Any second root hangs on the first."""
    cdef Node node, root = None
    cdef Py_ssize_t i, head
    for i in range(len(nodes)):
        node, head = nodes[i], i + offsets[i * stride]
        node.row = UNSEEN
        if head != i and 0 <= head < len(nodes):
            node.head = nodes[head]
        elif root is None:
            root = node
            root.label = "root"
        else:
            node.attach(root, "dep")
    for i in range(len(nodes)):
        node = nodes[i]
        while node is not None and node.row == UNSEEN:
            node.row, node = i, node.head
        if node is not None and node.row == i:
            raise InputError(
                f"The heads of the sentence at character {(<Node>nodes[0]).start} form "
                "a cycle. Run a parser on the Doc, or mend its heads."
            )
    return 0
