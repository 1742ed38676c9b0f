"""Build the nodes of parsed sentences, and gather them as columns."""

from cpython cimport array
from libc.stdint cimport int64_t

from ._labels cimport unify_labels
from ._nodes cimport Node, new_node, survivors
from ._words cimport recut

import array

from ..errors import InputError

cdef enum:
    UNSEEN = -1


cdef class Columns:
    """The nodes of the sentences added so far; see `Trees`."""

    cdef readonly array.array heads, starts, mention_at
    cdef readonly list bounds, words, tags, labels
    cdef dict names  # tags and labels by their hashes

    def __init__(self):
        self.bounds, self.names = [0], {}
        self.heads, self.starts, self.mention_at = (array.array("i") for _ in range(3))
        self.words, self.tags, self.labels = [], [], []

    def add_sentence(self, source, parse, Py_ssize_t first, Py_ssize_t end, list mentions):
        """Add the tokens from `first` up to `end`.

        parse: By token: the offset of its head, and the hashes of its tag and label.
        mentions: The start, end and index of each, by start and then longest first.
        """
        cdef const int64_t[:, :] rows = parse
        cdef list words = source.words, starts = source.starts, nodes = []
        cdef Py_ssize_t i
        cdef Node node
        if not 0 <= first < end <= min(len(rows), len(words), len(starts)) or rows.shape[1] < 3:
            raise IndexError("The sentence lies outside the Doc.")
        for i in range(first, end):
            tag, label = self._name(source, rows[i, 1]), self._name(source, rows[i, 2])
            nodes.append(new_node(words[i], starts[i], tag, label))
        connect(nodes, rows[first:end, 0])
        unify_labels(nodes)
        for node in nodes:
            if node.head is not None and node.text.isspace():
                node.successor = node.head
        self._gather(recut(survivors(nodes), mentions, source.text))

    cdef str _name(self, source, int64_t key):
        name = self.names.get(key)
        if name is None:
            name = self.names[key] = source.doc.vocab.strings[<unsigned long long>key]
        return name

    cdef int _gather(self, list nodes) except -1:
        cdef Node node
        cdef Py_ssize_t row = len(self.words)
        for node in nodes:
            node.row = row
            row += 1
        array.resize_smart(self.heads, row)
        array.resize_smart(self.starts, row)
        array.resize_smart(self.mention_at, row)
        for node in nodes:
            self.heads.data.as_ints[node.row] = -1 if node.head is None else node.head.row
            self.starts.data.as_ints[node.row] = node.start
            self.mention_at.data.as_ints[node.row] = node.mention
            self.words.append(node.text)
            self.tags.append(node.tag)
            self.labels.append(node.label)
        self.bounds.append(row)
        return 0


cdef int connect(list nodes, const int64_t[:] offsets) except -1:
    """Set the heads. Any second root hangs on the first."""
    cdef Node node, root = None
    cdef Py_ssize_t i, head
    for i in range(len(nodes)):
        node, head = nodes[i], i + offsets[i]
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
