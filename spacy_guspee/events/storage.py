"""Write events to a Doc as plain records, and build `Doc._.events` from them."""

from collections.abc import Iterable

from spacy.tokens import Doc, Token

from .anchors import DocText, read_records, write_records
from .mentions import MENTIONS
from .records import Reader, event_records
from .structures import Event

EVENTS = "guspee_events"


def register_extensions() -> None:
    for name in (EVENTS, MENTIONS):
        if not Token.has_extension(name):
            Token.set_extension(name, default=None)
    if not Doc.has_extension("events"):
        Doc.set_extension("events", getter=get_events, setter=set_events)


def set_events(doc: Doc, events: Iterable[Event]) -> None:
    """Replace a Doc's events. Those that nest in them are stored too."""
    write_records(doc, EVENTS, event_records(DocText(doc).starts, events))


def get_events(doc: Doc) -> list[Event] | None:
    """Return every event, inner ones too, in text order; None if no extractor ran."""
    records = read_records(doc, EVENTS)
    if not any(records.values()):
        return [] if records else None
    return Reader(DocText(doc).text, records, doc).events()
