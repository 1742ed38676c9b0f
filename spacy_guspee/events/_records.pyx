# cython: boundscheck=True
"""Turn mentions and events into plain records by token offset, and back.

A mention is (shift, text, label, id, identifiers), and an event is (type, shift, word,
score, arguments, negated, speculated). An argument is (role, mention), or for an event
(role, shift to its token, place on that token). Shifts count from the record's token.
"""

from ._building cimport new_event, new_mention, plain

from ..errors import InputError
from ._nesting import in_text_order
from .structures import Event, Identifier

cdef int MAX_LEVEL = 1000  # so that damaged records cannot exhaust the stack


def record_keys(user_data, str name):
    """Return the keys under which spaCy keeps the values of the extension `name`."""
    return [
        key
        for key in user_data
        if isinstance(key, tuple) and len(key) > 1 and key[1] == name and key[0] == "._."
    ]


cdef Py_ssize_t token_start(const long long[::1] starts, Py_ssize_t offset) except? -1:
    """Return where the token begins that holds the offset."""
    cdef Py_ssize_t low = 0, high = len(starts), middle
    while high - low > 1:
        middle = (low + high) // 2
        if starts[middle] <= offset:
            low = middle
        else:
            high = middle
    return starts[low]


cdef tuple mention_record(mention, Py_ssize_t offset):
    identifiers = tuple(map(tuple, mention.identifiers)) if mention.identifiers else ()
    shift = mention.start_char - offset
    return plain((shift, mention.text, mention.label, mention.id, identifiers))


def mention_records(source, mentions):
    cdef const long long[::1] starts = source.starts
    cdef dict records = {}
    cdef Py_ssize_t offset
    for mention in mentions:
        offset = token_start(starts, mention.start_char)
        records.setdefault(offset, []).append(mention_record(mention, offset))
    return records


def event_records(source, events):
    cdef const long long[::1] starts = source.starts
    cdef list ordered = in_text_order(events), entries, arguments
    cdef dict records = {}, addresses = {}
    cdef Py_ssize_t offset, inner_offset
    for event in ordered:
        offset = token_start(starts, event.trigger.start_char)
        entries = records.setdefault(offset, [])
        addresses[<size_t><void*>event] = offset, len(entries)
        entries.append(None)
    for event in ordered:
        offset, place = addresses[<size_t><void*>event]
        arguments, trigger = [], event.trigger
        for role, value in event.arguments:
            if isinstance(value, Event):
                inner_offset, inner_place = addresses[<size_t><void*>value]
                arguments.append(plain((role, inner_offset - offset, inner_place)))
            else:
                arguments.append(plain((role, mention_record(value, offset))))
        records[offset][place] = plain((
            event.type,
            trigger.start_char - offset,
            trigger.text,
            float(event.score),
            plain(tuple(arguments)),
            bool(event.negated),
            bool(event.speculated),
        ))
    return records


cdef class Reader:
    """Builds what records hold, but for the parts whose text differs from the Doc's.

    `Span.as_doc` copies the records outside its span too.
    """

    cdef object doc
    cdef str text
    cdef dict records, built
    cdef int level

    def __init__(self, str text not None, dict records not None, doc):
        self.text, self.records, self.doc, self.built = text, records, doc, {}

    def mentions(self):
        found = [
            self._mention(offset, record)
            for offset, entries in self.records.items()
            for record in entries
        ]
        return [mention for mention in found if mention is not None]

    def events(self):
        found = [
            self._event(offset, place)
            for offset in sorted(self.records)
            for place in range(len(self.records[offset]))
        ]
        return [event for event in found if event is not None]

    cdef bint _holds(self, Py_ssize_t start, text) except -1:
        return start >= 0 and self.text.startswith(text, start)

    cdef _mention(self, Py_ssize_t offset, record):
        cdef Py_ssize_t shift
        shift, text, label, id_, stored = record
        if not self._holds(offset + shift, text):
            return None
        identifiers = tuple(map(Identifier._make, stored)) if stored else ()
        return new_mention(text, offset + shift, label, id_, self.doc, identifiers)

    cdef _event(self, offset, Py_ssize_t place):
        address = offset, place
        if address in self.built:
            return self.built[address]
        self.built[address] = None  # so that records that form a cycle end here
        entries = self.records.get(offset, ())
        if not 0 <= place < len(entries):
            return None
        if self.level == MAX_LEVEL:
            raise InputError(f"This Doc's stored events nest more than {MAX_LEVEL} deep.")
        self.level += 1
        event = self.built[address] = self._new_event(offset, entries[place])
        self.level -= 1
        return event

    cdef _new_event(self, Py_ssize_t offset, record):
        cdef Py_ssize_t shift
        cdef list arguments = []
        type_, shift, word, score, stored, negated, speculated = record
        if not self._holds(offset + shift, word):
            return None
        for argument in stored:
            if len(argument) == 2:
                value = self._mention(offset, argument[1])
            else:
                value = self._event(offset + argument[1], argument[2])
            if value is None:
                return None
            arguments.append((argument[0], value))
        trigger = new_mention(word, offset + shift, type_, None, self.doc, ())
        return new_event(type_, trigger, tuple(arguments), score, negated, speculated)
