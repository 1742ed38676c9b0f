"""Build Docs with chosen events, for the tests of curation and drawing."""

import spacy

from spacy_guspee import Event, Mention, set_mentions
from spacy_guspee.curation import Tally, find_evidence

from .helpers import EXPRESSION, NEG, POS

BLANK = spacy.blank("en")
BLANK.add_pipe("sentencizer")


def on(event_type, trigger, *themes, by=None, **options):
    """Describe an event. A trigger or a name stands for its first place in the text."""
    arguments = [("Theme", theme) for theme in themes] + [("Cause", by)] * bool(by)
    return event_type, trigger, arguments, options


def doc_with(text, *descriptions, identifiers=None):
    mentions = set()

    def mention(word, label):
        start, ids = text.index(word), tuple((identifiers or {}).get(word, ()))
        return Mention(word, start, start + len(word), label, identifiers=ids)

    def build(description):
        if isinstance(description, str):
            mentions.add(found := mention(description, "Protein"))
            return found
        event_type, trigger, arguments, options = description
        built = tuple((role, build(value)) for role, value in arguments)
        return Event(event_type, mention(trigger, event_type), built, **options)

    doc = BLANK(text)
    doc._.events = list(map(build, descriptions))
    return set_mentions(doc, mentions)


def simple(source="A", target="B", verb="induces", identifiers=None, **options):
    """Return a Doc in which the source induces or represses the target's expression."""
    kind = POS if verb == "induces" else NEG
    event = on(kind, verb, on(EXPRESSION, "expression", target), by=source, **options)
    text = f"{source} {verb} {target} expression."
    return doc_with(text, event, identifiers=identifiers)


def tally_of(*docs, ids=None):
    tally = Tally()
    for doc, id_ in zip(docs, ids or map(str, range(1, len(docs) + 1)), strict=True):
        tally.add(find_evidence(doc, id_))
    return tally


def stated(*docs):
    rows = tally_of(*docs).rows()
    return sorted(f"{row.source.name} {row.relation} {row.target.name}" for row in rows)
