"""What one document says about pairs of entities."""

from bisect import bisect_left, bisect_right
from collections import Counter
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
from spacy.attrs import SENT_START
from spacy.tokens import Doc

from ..events.anchors import DocText
from ..events.extents import extent
from ..events.flattening import Omission
from ..events.relations import BINDS, CAUSE, THEME, Relation, Signs, read_relation
from ..events.schema import GENIA_SIGNS
from ..events.storage import read_facts
from ..events.structures import Event, Mention, TextFact, with_inner_events

MAX_CONTEXT = 400  # characters of a sentence that are kept on each side of its event


class Evidence(NamedTuple):
    """One sentence on one fact. Offsets count in the document; nothing holds a Doc."""

    source: Mention
    relation: Relation
    target: Mention
    score: float
    negated: bool  # the sentence denies the fact
    speculated: bool
    flattened: bool  # the event nests more than the fact can say
    document: str
    start_char: int
    sentence: str
    event: Event  # the fact's own, or else one that is named after its relation
    cue: Mention | None  # words such as "siRNA" that changed the sign
    site: Mention | None = None

    @property
    def end_char(self) -> int:
        return self.start_char + len(self.sentence)


class Findings(NamedTuple):
    evidence: list[Evidence]
    omitted: Counter[Omission]


def find_evidence(doc: Doc, document_id: str, signs: Signs = GENIA_SIGNS) -> Findings:
    """Read the facts that a Doc states or denies, with their sentences.

    signs: The sign (1, -1 or 0) of each regulation type, if the Doc stores only events.
    RETURNS: Plain values, which can be pickled and given to `Tally.add`.
    """
    source = DocText(doc)
    facts, omitted = read_facts(source, signs, keep_doc=False)
    firsts = np.flatnonzero(doc.to_array(SENT_START) == 1).tolist()
    edges = [0, *(source.starts[token] for token in firsts), len(source.text)]
    evidence = []
    for fact in facts:
        event = _whole_event(fact)
        start, end = _sentence(source.text, edges, event, fact.cue or event)
        evidence.append(
            Evidence(
                fact.source,
                read_relation(fact.relation),
                fact.target,
                fact.score,
                fact.negated,
                fact.speculated,
                fact.flattened,
                document_id,
                start,
                source.text[start:end],
                event,
                fact.cue,
                fact.site,
            )
        )
    return Findings(evidence, omitted)


def _whole_event(fact: TextFact) -> Event:
    """Return an event that holds both entities, so that it can be drawn."""
    cause = THEME if fact.relation == str(BINDS) else CAUSE, fact.source
    if fact.event is None:
        trigger = replace(fact.trigger or fact.source, label=fact.relation)
        arguments = (THEME, fact.target), cause
        return Event(
            fact.relation, trigger, arguments, fact.score, fact.negated, fact.speculated
        )
    held = (v for event in with_inner_events([fact.event]) for _, v in event.arguments)
    if fact.source in held:
        return fact.event
    return replace(fact.event, arguments=(*fact.event.arguments, cause))


def _sentence(text: str, edges: list[int], *parts: Any) -> tuple[int, int]:
    starts, ends = zip(*map(extent, parts), strict=True)
    first, last = min(starts), max(ends)
    start = max(edges[bisect_right(edges, first) - 1], first - MAX_CONTEXT)
    end = min(edges[bisect_left(edges, last)], last + MAX_CONTEXT)
    own = text[start:end]
    return end - len(own.lstrip()), start + len(own.rstrip())
