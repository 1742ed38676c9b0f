cimport cython


@cython.final
cdef class Node:
    cdef str text, tag, label
    cdef Node head
    cdef Py_ssize_t start, end
    cdef Py_ssize_t mention  # its index, or -1 at a plain word
    cdef Py_ssize_t row
    cdef Node successor  # where a node is gone: the one that takes its children

    cdef void attach(self, Node head, str label) noexcept
    cdef void take_place_of(self, Node other) noexcept
    cdef Py_ssize_t depth(self) noexcept


@cython.final
cdef class Pool:
    cdef list nodes
    cdef Py_ssize_t n_used

    cdef Node node(self, str text, Py_ssize_t start, str tag, str label)
    cdef void release(self) noexcept


cdef list survivors(list nodes)
