# cython: boundscheck=True
"""Unfold a graph's arcs into the frames of its events; see `conversion.py`."""

from itertools import islice, product

from ...events.structures import MAX_DEPTH
from ...structure.limits import MAX_EVENTS_PER_TRIGGER, warn_of_limit


cpdef list limited(items):
    cdef list kept = list(islice(items, MAX_EVENTS_PER_TRIGGER + 1))
    if len(kept) > MAX_EVENTS_PER_TRIGGER:
        warn_of_limit(f"a trigger has more than {MAX_EVENTS_PER_TRIGGER} events")
        kept.pop()
    return kept


cdef class Unfolder:
    """Finds each graph's frames from the inner anchors outward.

    roles: By place. required: By family, the place that all its events fill.
    """

    cdef list roles, required, found
    cdef Py_ssize_t stride
    cdef dict fillers  # by anchor and place
    cdef dict cores  # of the anchors that were reached
    cdef dict heights  # of the finished anchors that have events

    def __init__(self, list roles not None, list required not None):
        self.roles, self.stride = roles, len(required) + 1
        self.required = [None, *required]  # an entity is the first vertex of its node

    cdef inline _required_place(self, size_t vertex):
        return self.required[vertex % self.stride]

    cpdef tuple core(self, tuple frame):
        vertex, arguments = frame
        if len(arguments) < 2:
            return frame
        role = self.roles[self._required_place(vertex)]
        return vertex, tuple([pair for pair in arguments if pair[0] == role])

    def frames(self, arcs):
        self.fillers, self.cores, self.heights, self.found = {}, {}, {}, []
        for head, place, dependent in arcs:
            (<dict>self.fillers.setdefault(head, {})).setdefault(place, []).append(dependent)
        for vertex in self.fillers:
            if vertex not in self.cores:
                self._visit(vertex, 1)
        return self.found

    cdef int _visit(self, vertex, int depth) except -1:
        cdef dict options = {}
        cdef list values, frames
        cdef int height = 0, max_depth = MAX_DEPTH
        self.cores[vertex] = ()
        for place, dependents in (<dict>self.fillers[vertex]).items():
            role, values = self.roles[place], []
            for dependent in <list>dependents:
                if self._required_place(dependent) is None:
                    values.append((role, (dependent, ())))
                    continue
                if dependent in self.fillers and dependent not in self.cores and depth < max_depth:
                    self._visit(dependent, depth + 1)
                if self.heights.get(dependent, max_depth) < max_depth:
                    height = max(height, self.heights[dependent])
                    for core in self.cores[dependent]:
                        values.append((role, core))
            if values:
                options[place] = values
        values = options.get(self._required_place(vertex))
        if values is None:
            return 0
        if len(options) == 1:  # the usual case: each frame is its own core
            frames = self.cores[vertex] = [(vertex, (value,)) for value in limited(values)]
        else:
            frames = regrouped(vertex, options.values())
            self.cores[vertex] = list({self.core(frame): None for frame in frames})
        self.heights[vertex] = height + 1
        self.found.extend(frames)
        return 0


cdef list regrouped(vertex, options):
    """One argument fills one place of an event."""
    return list({
        (vertex, tuple(sorted(chosen))): None
        for chosen in limited(product(*options))
        if len({core for _, core in chosen}) == len(chosen)
    })
