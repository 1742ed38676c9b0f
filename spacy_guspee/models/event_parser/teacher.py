"""The guide as a teacher: its parses stand in for missing annotations."""

from dataclasses import replace
from typing import Any

import numpy as np
from thinc.api import Model

from ...database.facts import Fact, fact_of, readings, with_inner_facts
from ...events.structures import Event, in_text_order
from ...learning.supervision import Supervision
from ...syntax.trees import Trees
from .settings import ParserTraining


def fitted(
    guide: Model[Any, Any], trees: Trees, supervision: Supervision
) -> Model[Any, Any]:
    guide.initialize(Y=supervision.schema).attrs["fit"](guide, trees, supervision)
    return guide


def with_taught_events(
    guide: Model[Any, Any],
    trees: Trees,
    supervision: Supervision,
    settings: ParserTraining,
) -> Supervision:
    """Return supervision without a database, in which the teacher annotates plain text."""
    annotations = [list(events or ()) for events in supervision.annotations]
    is_plain = np.array([events is None for events in supervision.annotations])
    if len(sentences := np.flatnonzero(is_plain[trees.documents])):
        fitted(guide, trees, supervision)
        known = {
            _sorted(reading)
            for fact in with_inner_facts(supervision.facts)
            for reading in readings(fact)
        }

        def is_trusted(event: Event) -> bool:
            is_known = _sorted(next(readings(fact_of(event)))) in known
            return event.score >= (
                settings.known_threshold if is_known else settings.unknown_threshold
            )

        for documents, batch in trees.parts(sentences):
            found = guide.predict((batch, ())).events(settings.known_threshold).events()
            for kept, events in zip(annotations[documents], found, strict=True):
                kept += in_text_order(filter(is_trusted, events))
    return replace(supervision, facts=(), annotations=annotations)


def _sorted(fact: Fact) -> Fact:
    arguments = (
        (role, value if isinstance(value, str) else _sorted(value))
        for role, value in fact.arguments
    )
    return Fact(fact.types, tuple(sorted(arguments, key=repr)))
