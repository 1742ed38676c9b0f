"""Turn mentions and events into plain records by token offset, and back.

A mention is (shift, text, label, id, identifiers), and then its organism if it has one.
An event is (type, shift, word, score, arguments, negated, speculated). An argument is
(role, mention), or for an event (role, shift to its token, place on that token). A fact
is (relation, score, negated, speculated, flattened, event, source, target, site, trigger,
cue). Shifts count from the record's token.
"""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import partial
from typing import Any

from spacy.tokens import Doc

from ..errors import InputError
from .structures import MAX_DEPTH, Event, Identifier, Mention, TextFact, in_text_order

_identifier = partial(tuple.__new__, Identifier)  # as `_make`, without a Python frame
Records = dict[int, Any]  # by the offset of their token


def _token_start(starts: Sequence[int], mention: Mention) -> int:
    return starts[max(bisect_right(starts, mention.start_char) - 1, 0)]


def _record(mention: Mention, offset: int) -> tuple[Any, ...]:
    identifiers = tuple(map(tuple, mention.identifiers)) if mention.identifiers else ()
    shift = mention.start_char - offset
    record = shift, mention.text, mention.label, mention.id, identifiers
    return (*record, mention.organism) if mention.organism else record


def extent_records(
    starts: Sequence[int], text: str, extents: Iterable[tuple[int, int, str]]
) -> Records:
    """Like `mention_records`, and quicker, from each mention's start, end and label."""
    records: Records = defaultdict(list)
    for start, end, label in extents:
        offset = starts[bisect_right(starts, start) - 1]
        records[offset].append((start - offset, text[start:end], label, None, ()))
    return records


def mention_records(starts: Sequence[int], mentions: Iterable[Mention]) -> Records:
    records: Records = defaultdict(list)
    for mention in mentions:
        offset = _token_start(starts, mention)
        records[offset].append(_record(mention, offset))
    return records


def _addresses(
    starts: Sequence[int], ordered: list[Event]
) -> dict[int, tuple[int, int]]:
    """Return each event's token, and its place there."""
    counts: dict[int, int] = defaultdict(int)
    addresses = {}
    for event in ordered:
        offset = _token_start(starts, event.trigger)
        addresses[id(event)] = offset, counts[offset]
        counts[offset] += 1
    return addresses


def fact_records(
    starts: Sequence[int], facts: Sequence[TextFact], events: list[Event]
) -> Records:
    """events: All that are stored with them."""
    addresses = _addresses(starts, in_text_order(events)) if facts else {}
    records: Records = defaultdict(list)
    for fact in facts:
        offset, address = (
            _token_start(starts, fact.source),
            addresses.get(id(fact.event)),
        )
        mentions = fact.source, fact.target, fact.site, fact.trigger, fact.cue
        records[offset].append(
            (
                fact.relation,
                float(fact.score),
                *map(bool, (fact.negated, fact.speculated, fact.flattened)),
                address and (address[0] - offset, address[1]),
                *(mention and _record(mention, offset) for mention in mentions),
            )
        )
    return records


def event_records(starts: Sequence[int], events: Iterable[Event]) -> Records:
    ordered = in_text_order(events)
    records: Records = defaultdict(list)
    addresses = _addresses(starts, ordered)
    for event, (offset, _) in zip(ordered, addresses.values(), strict=True):
        arguments = [
            (role, address[0] - offset, address[1])
            if (address := addresses.get(id(value)))
            else (role, _record(value, offset))  # type: ignore[arg-type]
            for role, value in event.arguments
        ]
        record = (
            event.type,
            event.trigger.start_char - offset,
            event.trigger.text,
            float(event.score),
            tuple(arguments),
            bool(event.negated),
            bool(event.speculated),
        )
        records[offset].append(record)
    return records


class Reader:
    """Builds what records hold, but for the parts whose text differs from the Doc's.

    `Span.as_doc` copies the records outside its span too.
    """

    def __init__(self, text: str, records: Records, doc: Doc | None) -> None:
        self.text, self.records, self.doc = text, records, doc
        self.built: dict[tuple[int, int], Event | None] = {}

    def mentions(self) -> list[Mention]:
        return [
            mention
            for offset, entries in self.records.items()
            for record in entries
            if (mention := self._mention(offset, *record))
        ]

    def events(self) -> list[Event]:
        try:
            return [
                event
                for offset in sorted(self.records)
                for place in range(len(self.records[offset]))
                if (event := self._event(offset, place))
            ]
        except RecursionError:
            raise InputError(
                f"This Doc's stored events nest more than {MAX_DEPTH} deep."
            ) from None

    def facts(self, records: Records) -> list[TextFact]:
        """Its own records are the events that these point to."""
        facts = []
        for offset in sorted(records):
            for relation, score, negated, speculated, flattened, at, *stored in records[
                offset
            ]:
                source, target, site, trigger, cue = (
                    m and self._mention(offset, *m) for m in stored
                )
                if source and target:
                    event = at and self._event(offset + at[0], at[1])
                    parts = site, event, trigger, cue, flattened
                    facts.append(
                        TextFact(
                            source, relation, target, score, negated, speculated, *parts
                        )
                    )
        return facts

    def _mention(
        self,
        offset: int,
        shift: int,
        text: str,
        label: str,
        id_: Any,
        stored: Any,
        organism: str | None = None,
    ) -> Mention | None:
        start = offset + shift
        if start < 0 or not self.text.startswith(text, start):
            return None
        identifiers = tuple(map(_identifier, stored)) if stored else ()
        return Mention(
            text, start, start + len(text), label, id_, self.doc, identifiers, organism
        )

    def _event(self, offset: int, place: int) -> Event | None:
        if (offset, place) not in self.built:
            self.built[offset, place] = None  # so that records in a cycle end here
            if 0 <= place < len(entries := self.records.get(offset, ())):
                self.built[offset, place] = self._new_event(offset, entries[place])
        return self.built[offset, place]

    def _new_event(self, offset: int, record: Any) -> Event | None:
        type_, shift, word, score, stored, negated, speculated = record
        arguments = []
        for argument in stored:
            value = (
                self._mention(offset, *argument[1])
                if len(argument) == 2
                else self._event(offset + argument[1], argument[2])
            )
            if value is None:
                return None
            arguments.append((argument[0], value))
        trigger = self._mention(offset, shift, word, type_, None, ())
        if trigger is None:
            return None
        return Event(type_, trigger, tuple(arguments), score, negated, speculated)
