"""Run an extractor's model over Docs, from their trees to the records that they store."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
from spacy.tokens import Doc
from thinc.api import Model

from ..events.anchors import DocText
from ..events.flattening import Flattener, best_facts
from ..events.records import Records, event_records, fact_records
from ..events.schema import GENIA_SIGNS
from ..events.structures import Event, Mention, TextFact
from ..spelling import Folded
from ..structure.limits import pair_groups
from ..syntax.trees import Trees, build_trees
from .facts import scored_facts

DETAILS = ("modality", "sites")  # the layers that add to assembled events


class Prediction(NamedTuple):
    events: Records
    facts: Records | None  # None if the Doc would read the same off its events


def predict_records(
    model: Model[Any, Any],
    threshold: float,
    documents: Sequence[tuple[DocText, list[Mention]]],
) -> list[Prediction]:
    schema = model.attrs["schema"]
    has_own_signs = any(GENIA_SIGNS.get(t.name) != t.sign for t in schema.types)
    stores_facts = has_own_signs or model.attrs["pairs"].relations.aspects
    events: list[list[Event]] = [[] for _ in documents]
    facts: list[list[TextFact]] = [[] for _ in documents]
    for part, trees, gives_facts in _parts(model, build_trees(documents)):
        found = find_events(
            model, threshold, trees, [source.doc for source, _ in documents[part]]
        )
        _extend(events[part], found)
        if stores_facts and gives_facts:
            of_events = [
                Flattener(source.folded, own, schema.signs, source.doc, mentions).facts
                for (source, mentions), own in zip(documents[part], found, strict=True)
            ]
            _extend(facts[part], scored_facts(model, trees, of_events, threshold))
    return [
        Prediction(
            event_records(source.starts, own),
            fact_records(source.starts, best_facts(stated), own)
            if stores_facts
            else None,
        )
        for (source, _), own, stated in zip(documents, events, facts, strict=True)
    ]


def _parts(model: Model[Any, Any], trees: Trees) -> Iterator[tuple[slice, Trees, bool]]:
    """Last in each part: whether it is within the limits on facts."""
    names = np.bincount(
        trees.sentences[trees.mention_at >= 0], minlength=len(trees.documents)
    )
    has_scorer = bool(model.attrs["pairs"].relations.aspects)
    groups = pair_groups(names * has_scorer, trees.documents)
    for group in sorted(set(groups.tolist())):
        for part, own in trees.parts(np.flatnonzero(groups == group)):
            yield part, own, group >= 0


def _extend[T](lists: list[list[T]], more: list[list[T]]) -> None:
    """A long document comes in several parts."""
    for earlier, new in zip(lists, more, strict=True):
        earlier += new


def find_events(
    model: Model[Any, Any], threshold: float, trees: Trees, docs: Sequence[Doc] = ()
) -> list[list[Event]]:
    table = model.predict((trees, docs)).events(threshold)
    return table.events(*(model.get_ref(name).predict(table) for name in DETAILS))


def facts_of_events(
    model: Model[Any, Any], threshold: float, trees: Trees
) -> list[list[TextFact]]:
    """For training, which keeps no Docs."""
    signs = model.attrs["schema"].signs
    found = zip(trees.texts, find_events(model, threshold, trees), strict=True)
    return [
        Flattener(Folded(text), own, signs).facts if own else [] for text, own in found
    ]
