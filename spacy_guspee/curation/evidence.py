"""What one document says about pairs of entities."""

import re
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
from ..formats.docbin import SECTIONS, YEAR
from .outline import Outline

MAX_CONTEXT = 400  # characters of a sentence that are kept on each side of its event
RESIDUES = {
    spelling.lower(): name[:3]
    for letter, name in zip(
        "STYKRC",
        ("Serine", "Threonine", "Tyrosine", "Lysine", "Arginine", "Cysteine"),
        strict=True,
    )
    for spelling in (letter, name[:3], name)
}
RESIDUE = re.compile(rf"({'|'.join(RESIDUES)})(?: residue)?\W{{0,2}}(\d+)\)?", re.I)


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
    section: str = ""  # such as "abstract" or "results", if the document has sections
    year: int | None = None
    background: bool = False  # it recalls earlier work, and is not the paper's finding

    @property
    def end_char(self) -> int:
        return self.start_char + len(self.sentence)

    @property
    def organism(self) -> str:
        return self.target.organism or self.source.organism or ""

    @property
    def residue(self) -> str:
        """The site, with "serine 473" and "S473" both as "Ser473"."""
        text = " ".join(self.site.text.split()) if self.site else ""
        found = RESIDUE.fullmatch(text)
        return RESIDUES[found[1].lower()] + found[2] if found else text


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
    if not facts:
        return Findings([], omitted)
    firsts = np.flatnonzero(doc.to_array(SENT_START) == 1).tolist()
    edges = [0, *(source.starts[token] for token in firsts), len(source.text)]
    evidence = []
    outline = Outline(source.text, doc.user_data.get(SECTIONS, ()))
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
                outline.section(start),
                doc.user_data.get(YEAR),
                outline.is_background(start, end),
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
