"""Write events to a Doc as plain records, and build `Doc._.events` from them."""

from bisect import bisect_right
from collections.abc import Iterable

from spacy.tokens import Doc, Token

from .anchors import DocText, Record, has_records, read_records, write_records
from .mentions import MENTIONS, mention_record, recorded_mention
from .structures import Event, in_text_order

EVENTS = "guspee_events"


def register_extensions() -> None:
    for name in (EVENTS, MENTIONS):
        if not Token.has_extension(name):
            Token.set_extension(name, default=None)
    if not Doc.has_extension("events"):
        Doc.set_extension("events", getter=get_events, setter=set_events)


def set_events(doc: Doc, events: Iterable[Event]) -> None:
    """Replace a Doc's events. Those that nest in them are stored too."""
    store_events(DocText(doc), events)


def store_events(source: DocText, events: Iterable[Event]) -> None:
    ordered = in_text_order(events)
    records: dict[int, list[Record]] = {}
    addresses = {}
    for event in ordered:
        offset = source.starts[
            bisect_right(source.starts, event.trigger.start_char) - 1
        ]
        entries = records.setdefault(offset, [])
        addresses[id(event)] = offset, len(entries)
        entries.append(())
    for event in ordered:
        offset, place = addresses[id(event)]
        arguments: list[Record] = []
        for role, value in event.arguments:
            if isinstance(value, Event):
                inner_offset, inner_place = addresses[id(value)]
                arguments.append((role, inner_offset - offset, inner_place))
            else:
                arguments.append((role, mention_record(value, offset)))
        records[offset][place] = (
            event.type,
            event.trigger.start_char - offset,
            event.trigger.text,
            float(event.score),
            tuple(arguments),
            bool(event.negated),
            bool(event.speculated),
        )
    write_records(source.doc, EVENTS, records)


def get_events(doc: Doc) -> list[Event] | None:
    """Return every event, inner ones too, in text order; None if no extractor ran."""
    records = {(offset, place): r for offset, place, r in read_records(doc, EVENTS)}
    if not records:
        return [] if has_records(doc, EVENTS) else None
    builder = _EventBuilder(DocText(doc), records)
    return [event for address in sorted(records) if (event := builder[address])]


class _EventBuilder(dict[tuple[int, int], Event | None]):
    """Builds the event at each address once; None if part of it is outside the Doc."""

    def __init__(self, source: DocText, records: dict[tuple[int, int], Record]) -> None:
        self.source, self.records = source, records

    def __missing__(self, address: tuple[int, int]) -> Event | None:
        self[address] = None
        if address not in self.records:
            return None
        offset = address[0]
        type_, shift, word, score, stored, negated, speculated = self.records[address]
        trigger = recorded_mention(self.source, offset, (shift, word, type_, None, ()))
        if trigger is None:
            return None
        arguments = []
        for argument in stored:
            value = (
                recorded_mention(self.source, offset, argument[1])
                if len(argument) == 2
                else self[offset + argument[1], argument[2]]
            )
            if value is None:
                return None
            arguments.append((argument[0], value))
        self[address] = event = Event(
            type_, trigger, tuple(arguments), score, negated, speculated
        )
        return event
