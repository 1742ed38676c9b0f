"""A tree node that is easy to move, merge and split."""

cimport cython


@cython.final
@cython.no_gc  # its Pool ends any cycle
cdef class Node:
    cdef void attach(self, Node head, str label) noexcept:
        self.head = head
        self.label = label

    cdef void take_place_of(self, Node other) noexcept:
        self.attach(other.head, other.label)

    cdef Py_ssize_t depth(self) noexcept:
        cdef Py_ssize_t steps = 0
        while self.head is not None:
            self = self.head
            steps += 1
        return steps


@cython.final
@cython.no_gc
cdef class Pool:
    """Owns the nodes of one sentence, and uses them again for the next."""

    def __cinit__(self):
        self.nodes = []

    def __dealloc__(self):
        self.release()  # or a long chain of heads would be freed by recursion

    cdef Node node(self, str text, Py_ssize_t start, str tag, str label):
        if self.n_used == len(self.nodes):
            self.nodes.append(Node.__new__(Node))
        cdef Node node = <Node>self.nodes[self.n_used]
        self.n_used += 1
        node.text, node.tag, node.label = text, tag, label
        node.start, node.end, node.mention = start, start + len(text), -1
        return node

    cdef void release(self) noexcept:
        cdef Node node
        while self.n_used:
            self.n_used -= 1
            node = <Node>self.nodes[self.n_used]
            node.head = node.successor = None


cdef list survivors(list nodes):
    """Drop the nodes that have a successor, and move their children to it."""
    cdef Py_ssize_t n_kept = 0
    cdef Node node
    for node in nodes:
        if node.successor is None:
            nodes[n_kept] = node
            n_kept += 1
            while node.head is not None and node.head.successor is not None:
                node.head = node.head.successor
    del nodes[n_kept:]
    return nodes
