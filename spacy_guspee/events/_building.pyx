"""Make Mentions and Events several times as fast as a frozen dataclass's `__init__`."""

from cpython.object cimport PyObject_GenericSetAttr
from cpython.type cimport PyType_GenericNew

from .structures import Event, Mention

cdef extern from "Python.h":
    bint PyObject_IS_GC(object)
    bint PyObject_GC_IsTracked(object)
    void PyObject_GC_UnTrack(void*)

cdef type MENTION = Mention, EVENT = Event
cdef tuple MENTION_FIELDS = Mention.__slots__, EVENT_FIELDS = Event.__slots__


cdef tuple plain(tuple values):
    untrack_if_plain(values, values)
    return values


cdef void untrack_if_plain(holder, tuple values) noexcept:
    """Hide an immutable object from the garbage collector if it can be in no cycle.

    The collector does the same, but only for tuples, and one level at each run.
    """
    for value in values:
        if PyObject_IS_GC(value) and (
            PyObject_GC_IsTracked(value) or not is_immutable(type(value))
        ):
            return
    if PyObject_GC_IsTracked(holder):
        PyObject_GC_UnTrack(<void*>holder)


cdef inline bint is_immutable(type kind) noexcept:
    return kind is tuple or kind is MENTION or kind is EVENT


cdef object filled(type kind, tuple fields, tuple values):
    cdef Py_ssize_t i
    if len(fields) != len(values):
        raise TypeError(f"{kind.__name__} has {len(fields)} fields.")
    instance = PyType_GenericNew(kind, (), None)
    for i in range(len(fields)):
        PyObject_GenericSetAttr(instance, fields[i], values[i])
    untrack_if_plain(instance, values)
    return instance


cdef object new_mention(text, Py_ssize_t start, label, id_, doc, tuple identifiers):
    values = text, start, start + len(text), label, id_, doc, identifiers
    return filled(MENTION, MENTION_FIELDS, values)


cdef object new_event(type_, trigger, tuple arguments, score, negated, speculated):
    values = type_, trigger, plain(arguments), score, negated, speculated
    return filled(EVENT, EVENT_FIELDS, values)
