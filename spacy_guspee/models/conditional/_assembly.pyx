# cython: boundscheck=True
"""Put Events together from derivations; see `derivations.py`."""

from libc.stdint cimport int32_t

from ...events._building cimport new_event, new_mention, plain

from itertools import product

from ...events.structures import MAX_DEPTH
from ...structure.limits import MAX_EVENTS_PER_TRIGGER, warn_of_limit

cdef enum:  # the columns of the derivations
    DOCUMENT, WORD, START, END, TYPE, BASE, PLACE, INNER, MENTION


cdef class Assembler:
    """By derivation: its probability; that of its having no further argument (`alone`);
    and that of its trigger's leaving its place `empty`.
    """

    cdef list names, roles, texts, mentions, built
    cdef Py_ssize_t n_documents
    cdef const int32_t[:, ::1] derivations
    cdef const double[::1] probability, alone, empty
    cdef double threshold, rival_share
    cdef dict extras  # by core and place: the derivations that add an argument
    cdef dict triggers, counts  # by word and type
    cdef list depths  # by core: how deep its events nest

    def __init__(
        self, trees, names, roles, derivations, probability, alone, empty, threshold, rival_share
    ):
        self.rival_share = rival_share
        self.texts, self.mentions, self.n_documents = list(trees.texts), trees.mentions, len(trees.texts)
        self.names, self.roles, self.derivations = names, roles, derivations
        self.probability, self.alone, self.empty = probability, alone, empty
        self.threshold, self.built = threshold, [None] * len(derivations)
        self.extras, self.triggers, self.counts = {}, {}, {}
        self.depths = [1] * len(derivations)

    def events(self, Py_ssize_t first_core, Py_ssize_t first_extra):
        """Return each document's events."""
        cdef list events = [[] for _ in range(self.n_documents)]
        cdef Py_ssize_t core, extra
        for extra in range(first_extra, len(self.derivations)):
            by_place = self.extras.setdefault(self.derivations[extra, BASE], {})
            by_place.setdefault(self.derivations[extra, PLACE], []).append(extra)
        for core in range(first_core, first_extra):
            for event in self._events_of(core, 1):
                if event.score >= self.threshold:
                    events[self.derivations[core, DOCUMENT]].append(event)
        return events

    cdef list _variants(self, Py_ssize_t core):
        """Return the core's likely ways to fill its other places, or else the best way.

        A variant is a probability, and the derivations that add its arguments.
        """
        cdef list variants = [(self.alone[core], (core,))], extras
        cdef Py_ssize_t extra
        cdef double scale, least
        if core not in self.extras:
            return variants
        for extras in self.extras[core].values():
            for probability, chosen in variants[:MAX_EVENTS_PER_TRIGGER]:
                for extra in extras:
                    scale = 1 / (self.probability[core] * self.empty[extra])
                    variants.append(
                        (probability * self.probability[extra] * scale, (*chosen, extra))
                    )
        best = max(variants)
        least = max(self.threshold, self.rival_share * best[0])
        return [variant for variant in variants if variant[0] >= least] or [best]

    cdef list _events_of(self, Py_ssize_t core, int level):
        cdef list events = self.built[core]
        if events is not None:
            return events
        self.built[core], events = [], []  # so that marginals that form a cycle end here
        key = self.derivations[core, WORD], self.derivations[core, TYPE]
        name = self.names[self.derivations[core, TYPE]]
        if key not in self.triggers:
            self.triggers[key], self.counts[key] = self._trigger(core, name), 0
        trigger = self.triggers[key]
        for probability, parts in self._variants(core):
            for arguments in product(*[self._arguments(core, part, level) for part in parts]):
                self.counts[key] += 1
                if self.counts[key] > MAX_EVENTS_PER_TRIGGER:
                    warn_of_limit(f"a trigger has more than {MAX_EVENTS_PER_TRIGGER} events")
                    break
                score = min(1.0, probability)
                events.append(new_event(name, trigger, arguments, score, False, False))
        self.built[core] = events
        return events

    cdef _trigger(self, Py_ssize_t core, name):
        cdef Py_ssize_t start = self.derivations[core, START]
        word = self.texts[self.derivations[core, DOCUMENT]][start:self.derivations[core, END]]
        return new_mention(word, start, name, None, None, ())

    cdef list _arguments(self, Py_ssize_t core, Py_ssize_t part, int level):
        cdef Py_ssize_t inner = self.derivations[part, INNER]
        role = self.roles[self.derivations[part, PLACE]]
        if inner < 0:
            return [plain((role, self.mentions[self.derivations[part, MENTION]]))]
        events = self._events_of(inner, level + 1) if level < MAX_DEPTH else None
        if events is None or self.depths[inner] == MAX_DEPTH:
            warn_of_limit(f"they nest more than {MAX_DEPTH} deep")
            return []
        self.depths[core] = max(self.depths[core], self.depths[inner] + 1)
        return [plain((role, event)) for event in events]
