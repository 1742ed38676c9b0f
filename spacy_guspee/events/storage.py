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
        token = bisect_right(source.starts, event.trigger.start_char) - 1
        entries = records.setdefault(source.starts[token], [])
        addresses[id(event)] = source.starts[token], len(entries)
        entries.append([])
    for event in ordered:
        offset, place = addresses[id(event)]
        arguments: list[Record] = []
        for role, value in event.arguments:
            if isinstance(value, Event):
                inner_offset, inner_place = addresses[id(value)]
                arguments.append([role, inner_offset - offset, inner_place])
            else:
                arguments.append([role, mention_record(value, offset)])
        shift = event.trigger.start_char - offset
        score = float(event.score)
        records[offset][place] = [
            event.type,
            shift,
            event.trigger.text,
            score,
            arguments,
            event.negated,
            event.speculated,
        ]
    write_records(source.doc, EVENTS, records)


def get_events(doc: Doc) -> list[Event] | None:
    """Return every event, inner ones too, in text order; None if no extractor ran."""
    if not has_records(doc, EVENTS):
        return None
    records = {(offset, place): r for offset, place, r in read_records(doc, EVENTS)}
    if not records:
        return []
    source = DocText(doc)
    built: dict[tuple[int, int], Event | None] = {}

    def event(offset: int, place: int) -> Event | None:
        """Return None where part of the event lies outside this Doc."""
        if (offset, place) not in built and (offset, place) in records:
            built[offset, place] = None
            type_, shift, word, score, stored, *marks = records[offset, place]
            trigger = recorded_mention(source, offset, (shift, word, type_, None, ()))
            arguments = []
            for role, *target in stored:
                value = (
                    recorded_mention(source, offset, target[0])
                    if len(target) == 1
                    else event(offset + target[0], target[1])
                )
                if value is None:
                    return None
                arguments.append((role, value))
            if trigger is not None:
                built[offset, place] = Event(
                    type_, trigger, tuple(arguments), score, *marks
                )
        return built.get((offset, place))

    events = [event(*address) for address in sorted(records)]
    return in_text_order(found for found in events if found is not None)
