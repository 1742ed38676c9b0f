"""Measures beyond the shared task's F1."""

from bisect import bisect_right
from collections.abc import Iterable, Sequence

import numpy as np
from spacy.tokens import Doc

from spacy_guspee.database.facts import Fact
from spacy_guspee.database.subevents import PathAlgebra
from spacy_guspee.events.document import Document
from spacy_guspee.events.schema import Schema
from spacy_guspee.events.scoring import Counts, Matcher
from spacy_guspee.events.structures import Event


def sub_event_counts(
    schema: Schema, gold: Sequence[Document], docs: Sequence[Doc]
) -> Counts:
    """Count (sentence, mention pair, canonical sub-event) triples, as for Table 4."""
    algebra, total = PathAlgebra(schema), Counts()
    for document, doc in zip(gold, docs, strict=True):
        expected, found = (
            _sub_events(algebra, document, doc, e)
            for e in (document.events, doc._.events)
        )
        matched = len(expected & found)
        total += Counts(len(expected), matched, len(found), matched)
    return total


def _sub_events(
    algebra: PathAlgebra, gold: Document, doc: Doc, events: Iterable[Event]
) -> set[object]:
    first_alias = {
        m.start_char: group[0].start_char for group in gold.aliases for m in group
    }
    starts = [sentence.start_char for sentence in doc.sents]

    def over_offsets(event: Event) -> Fact:
        arguments = (
            (
                role,
                over_offsets(v)
                if isinstance(v, Event)
                else str(first_alias.get(v.start_char, v.start_char)),
            )
            for role, v in event.arguments
        )
        return Fact((event.type,), tuple(arguments))

    return {
        ends
        for event in events
        for ends in algebra.sub_events(over_offsets(event))
        if len({bisect_right(starts, int(offset)) for _, offset in ends}) == 1
    }


def calibration_error(gold: Sequence[Document], docs: Sequence[Doc]) -> float:
    """Return the mean gap between score and precision, over ten equally wide bins."""
    pairs = []
    for document, doc in zip(gold, docs, strict=True):
        matcher = Matcher(document)
        pairs += [
            (e.score, bool(matcher.matches(matcher.shape(e)))) for e in doc._.events
        ]
    scores, is_right = np.array(pairs).T
    bins = (10 * scores).astype(int).clip(max=9)
    return float(np.abs(np.bincount(bins, scores - is_right)).sum() / len(pairs))
