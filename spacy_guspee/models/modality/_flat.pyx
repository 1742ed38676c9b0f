# cython: boundscheck=True
"""Read events into columns."""

from cpython cimport array

import array

import numpy as np

from ...events.structures import Event


def flatten(list events):
    """Return by event its trigger's start and end. Then by argument: its event, the
    event that it is or -1, and its start as a mention or -1.

    events: With all that nest in them.
    """
    cdef dict numbers = {}
    cdef array.array triggers = array.array("q"), arguments = array.array("q")
    cdef long long[3] row
    cdef Py_ssize_t number
    for number in range(len(events)):
        numbers[<size_t><void*>events[number]] = number
    for number, event in enumerate(events):
        trigger = event.trigger
        row[0], row[1] = trigger.start_char, trigger.end_char
        array.extend_buffer(triggers, <char*>row, 2)
        for _, value in event.arguments:
            if isinstance(value, Event):
                row[:] = number, numbers[<size_t><void*>value], -1
            else:
                row[:] = number, -1, value.start_char
            array.extend_buffer(arguments, <char*>row, 3)
    return (
        *np.array(triggers, np.int64).reshape(-1, 2).T,
        *np.array(arguments, np.int64).reshape(-1, 3).T,
    )
