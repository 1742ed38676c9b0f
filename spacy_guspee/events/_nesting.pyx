# cython: boundscheck=True
"""Walk through events and all that nest in them."""

from .structures import Event, anchor


def with_inner_events(events):
    """Return the events in their order, then those that nest in them, once each."""
    cdef list found = []
    cdef set seen = set()
    for event in events:
        add_once(event, found, seen)
    for event in found:
        for _, value in event.arguments:
            if isinstance(value, Event):
                add_once(value, found, seen)
    return found


cdef inline int add_once(event, list found, set seen) except -1:
    cdef Py_ssize_t before = len(seen)
    seen.add(<size_t><void*>event)
    if len(seen) > before:
        found.append(event)
    return 0


def in_text_order(events):
    """Return the events and all that nest in them, once each, in text order."""
    cdef list found = [], pending = list(events)[::-1]
    cdef set seen = set()
    cdef Py_ssize_t before
    while pending:
        event, before = pending.pop(), len(found)
        add_once(event, found, seen)
        if len(found) > before:
            for _, value in event.arguments:
                if isinstance(value, Event):
                    pending.append(value)
    found.sort(key=text_position)
    return found


def text_position(event):
    cdef list position = [event.trigger.start_char, event.type]
    for _, value in event.arguments:
        position.append(anchor(value).start_char)
    return tuple(position)
