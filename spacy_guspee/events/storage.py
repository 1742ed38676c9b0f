"""Keep events and facts in a Doc as plain records, and build them again."""

from collections import Counter
from collections.abc import Iterable

from spacy.tokens import Doc, Token

from .anchors import DocText, clear_records, has_records, read_records, write_records
from .flattening import Flattener, Omission
from .mentions import MENTIONS, read_mentions
from .records import Reader, event_records
from .relations import Signs
from .schema import GENIA_SIGNS
from .structures import Event, TextFact, with_inner_events

EVENTS, FACTS = "guspee_events", "guspee_facts"


def register_extensions() -> None:
    for name in (EVENTS, FACTS, MENTIONS):
        if not Token.has_extension(name):
            Token.set_extension(name, default=None)
    if not Doc.has_extension("events"):
        Doc.set_extension("events", getter=get_events, setter=set_events)
    if not Doc.has_extension("facts"):
        Doc.set_extension("facts", getter=get_facts)


def clear_events(doc: Doc) -> None:
    """The facts go too, since they point to the events."""
    for name in (EVENTS, FACTS):
        clear_records(doc, name)


def set_events(doc: Doc, events: Iterable[Event]) -> None:
    """Replace a Doc's events. Those that nest in them are stored too."""
    clear_records(doc, FACTS)
    write_records(doc, EVENTS, event_records(DocText(doc).starts, events))


def get_events(doc: Doc) -> list[Event] | None:
    """Return every event, inner ones too, in text order; None if no extractor ran."""
    records = read_records(doc, EVENTS)
    if not any(records.values()):
        return [] if records else None
    return Reader(DocText(doc).text, records, doc).events()


def get_facts(doc: Doc) -> list[TextFact] | None:
    """Return every fact, in text order; None if no extractor ran."""
    if stored := read_records(doc, FACTS):
        if not any(stored.values()):
            return []
        return Reader(DocText(doc).text, read_records(doc, EVENTS), doc).facts(stored)
    return read_facts(DocText(doc))[0] if has_records(doc, EVENTS) else None


def read_facts(
    source: DocText, signs: Signs = GENIA_SIGNS, *, keep_doc: bool = True
) -> tuple[list[TextFact], Counter[Omission]]:
    """Return the stored facts, or else the events'. Also count the events without one."""
    doc = source.doc
    reader = Reader(source.text, read_records(doc, EVENTS), doc if keep_doc else None)
    events = reader.events()
    if not (stored := read_records(doc, FACTS)):
        mentions = read_mentions(source, keep_doc=keep_doc) if events else []
        flat = Flattener(source.folded, events, signs, doc, mentions)
        return flat.facts, flat.omitted
    facts = reader.facts(stored)
    used = with_inner_events(fact.event for fact in facts if fact.event)
    negated = sum(fact.negated for fact in facts)
    return facts, +Counter(
        {Omission.unused: len(events) - len(used), Omission.negated: negated}
    )
