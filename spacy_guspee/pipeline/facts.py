"""Join the pair scorer's facts with those of the events."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from thinc.api import Model

from ..events.relations import BINDS, Relation, read_relation
from ..events.structures import TextFact
from ..kernels.arrays import Ints
from ..models.pairs.anaphora import with_antecedents
from ..models.pairs.model import MentionPairs, PairScorer
from ..models.pairs.relations import kind_of
from ..models.pairs.words import joining_words
from ..structure.signatures import signatures_for
from ..structure.table import EventTable
from ..syntax.trees import Trees

MIN_THRESHOLD = 0.02  # below it, nearly every pair has a fact


def scored_facts(
    model: Model[Any, Any],
    trees: Trees,
    of_events: Sequence[Sequence[TextFact]],
    threshold: float,
) -> list[list[TextFact]]:
    """Return each document's facts.

    An event's fact stands if it is a denial, or of an aspect that the scorer never learned.
    """
    scorer: PairScorer = model.attrs["pairs"]
    aspects = scorer.relations.aspects
    found = [
        [
            f
            for f in facts
            if f.negated or scorer.leaves_to_events(read_relation(f.relation).aspect)
        ]
        for facts in of_events
    ]
    if not aspects:
        return found
    trees = with_antecedents(trees)
    if not len(pairs := MentionPairs(trees, scorer.settings, of_events)):
        return found
    marginals = scorer.predict(pairs)
    listed: list[tuple[Relation, int, float]] = []
    least = scorer.settings.thresholds(max(threshold, MIN_THRESHOLD))
    for relation, rows, chances in scorer.relations.decode(marginals, least):
        scores = scorer.settings.score(
            kind_of(relation.aspect), chances.clip(max=1)
        ).tolist()
        listed += zip([relation] * len(rows), rows.tolist(), scores, strict=True)
    rows = np.array([row for _, row, _ in listed], int)
    paths = pairs.paths.select(rows)
    words = joining_words(trees, paths, scorer.settings)
    marks = model.get_ref("modality").predict(
        _as_events(model, trees, words, paths.targets, paths.sources)
    )
    behind = _events_facts(pairs)
    columns = paths.sources, paths.targets, words, marks
    for (relation, row, score), *own in zip(
        listed, *(c.tolist() for c in columns), strict=True
    ):
        source, target, word, (negated, speculated) = own
        if relation == BINDS and trees.name(source) > trees.name(target):
            continue
        trigger = (
            trees.trigger(word, str(relation)) if trees.mention_at[word] < 0 else None
        )
        ends = trees.mention(source), str(relation), trees.mention(target)
        fact = TextFact(*ends, score, negated, speculated, trigger=trigger)
        if event_s := _nearest(relation, behind.get(row, ())):
            fact = replace(
                event_s,
                relation=fact.relation,
                score=score,
                negated=negated or event_s.negated,
            )
        found[trees.document_of(source)].append(fact)
    return found


def _as_events(
    model: Model[Any, Any], trees: Trees, words: Ints, *ends: Ints
) -> EventTable:
    """The model of negation and speculation reads a fact as an event with two arguments."""
    schema, nodes = model.attrs["schema"], np.column_stack(ends)
    types = np.full(len(words), np.argmax([t.sign == 1 for t in schema.types]))
    scores, inner = np.ones(len(words)), np.full_like(nodes, -1)
    return EventTable(trees, signatures_for(schema), words, types, scores, nodes, inner)


def _events_facts(pairs: MentionPairs) -> dict[int, list[TextFact]]:
    by_row: dict[int, list[TextFact]] = {}
    for fact, row in pairs.fact_rows:
        by_row.setdefault(row, []).append(fact)
    return by_row


def _nearest(relation: Relation, facts: Sequence[TextFact]) -> TextFact | None:
    """Return the likeliest of the events' facts that says the same, or nearly."""

    def agrees(other: Relation) -> bool:
        return other.aspect == relation.aspect and other.sign * relation.sign >= 0

    agreeing = (fact for fact in facts if agrees(read_relation(fact.relation)))
    return max(agreeing, key=lambda fact: fact.score, default=None)
