"""A tree node that is easy to move, merge and split."""

cimport cython


@cython.final
@cython.trashcan(True)  # a long chain of heads must not be freed by recursion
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


cdef Node new_node(str text, Py_ssize_t start, str tag, str label):
    cdef Node node = Node.__new__(Node)
    node.text, node.tag, node.label = text, tag, label
    node.start, node.end, node.mention = start, start + len(text), -1
    return node


cdef list survivors(list nodes):
    """Drop the nodes that have a successor, and move their children to it."""
    cdef list kept = []
    cdef Node node
    for node in nodes:
        if node.successor is None:
            kept.append(node)
            while node.head is not None and node.head.successor is not None:
                node.head = node.head.successor
    return kept
