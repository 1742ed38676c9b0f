"""Make Mentions and Events several times as fast as a frozen dataclass's `__init__`."""

from cpython.object cimport PyObject_GenericSetAttr
from cpython.type cimport PyType_GenericNew

from .structures import Event, Mention

cdef tuple MENTION_FIELDS = Mention.__slots__, EVENT_FIELDS = Event.__slots__


cdef object filled(type kind, tuple fields, tuple values):
    cdef Py_ssize_t i
    if len(fields) != len(values):
        raise TypeError(f"{kind.__name__} has {len(fields)} fields.")
    instance = PyType_GenericNew(kind, (), None)
    for i in range(len(fields)):
        PyObject_GenericSetAttr(instance, fields[i], values[i])
    return instance


cdef object new_mention(text, Py_ssize_t start, label, id_, doc, tuple identifiers):
    values = text, start, start + len(text), label, id_, doc, identifiers
    return filled(Mention, MENTION_FIELDS, values)


cdef object new_event(type_, trigger, tuple arguments, score, negated, speculated):
    values = type_, trigger, arguments, score, negated, speculated
    return filled(Event, EVENT_FIELDS, values)
