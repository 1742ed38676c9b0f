"""The conditional model as a teacher: its parses stand in for missing annotations."""

from dataclasses import replace
from typing import Any

import numpy as np
from thinc.api import Model

from ...database.facts import Fact, fact_of, readings, with_inner_facts
from ...events._nesting import in_text_order
from ...events.structures import Event
from ...learning.supervision import Supervision
from ...syntax.trees import Trees
from ..conditional.model import build_conditional_model

GUIDE_PASSES = 8
KNOWN_THRESHOLD = 0.25  # for an event that the database holds
UNKNOWN_THRESHOLD = 0.8


def fitted_guide(
    trees: Trees, supervision: Supervision, guide: Model[Any, Any] | None = None
) -> Model[Any, Any]:
    guide = guide or build_conditional_model(GUIDE_PASSES)
    for _ in guide.attrs["train"](guide, trees, supervision):
        pass
    return guide


def with_taught_events(trees: Trees, supervision: Supervision) -> Supervision:
    """Return supervision by annotations alone, with the teacher's for plain text."""
    taught: list[list[Event]] = [[] for _ in trees.texts]
    is_plain = np.array([events is None for events in supervision.annotations])
    sentences = np.flatnonzero(is_plain[trees.documents])
    if len(sentences):
        teacher = fitted_guide(trees, supervision)
        known = {
            _sorted(reading)
            for fact in with_inner_facts(supervision.facts)
            for reading in readings(fact)
        }
        for documents, batch in trees.parts(sentences):
            found = teacher.predict((batch, KNOWN_THRESHOLD))
            for kept, events in zip(taught[documents], found, strict=True):
                kept += in_text_order(
                    event
                    for event in events
                    if event.score >= UNKNOWN_THRESHOLD
                    or _sorted(next(readings(fact_of(event)))) in known
                )
    annotations = [
        theirs if given is None else given
        for given, theirs in zip(supervision.annotations, taught, strict=True)
    ]
    return replace(supervision, facts=(), prototypes={}, annotations=annotations)


def _sorted(fact: Fact) -> Fact:
    arguments = (
        (role, value if isinstance(value, str) else _sorted(value))
        for role, value in fact.arguments
    )
    return Fact(fact.types, tuple(sorted(arguments, key=repr)))
