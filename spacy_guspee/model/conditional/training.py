"""Learn from annotated sentences and from those that the database speaks of."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np
from thinc.api import Model

from ...arrays import Flags, Floats, look_up
from ...database.facts import names_in
from ...errors import InputError
from ...syntax.trees import Trees
from ..supervision import Supervision
from .annotations import gold_labelling
from .batch import Batch
from .coverage import curated_documents
from .database_evidence import DatabaseEvidence
from .fact_index import FactIndex
from .families import families_for
from .features import BITS
from .induction import build_lexicon
from .lexicon import Lexicon
from .seeds import PLAUSIBLE

BATCH_SENTENCES = 128
LEARN_RATE = 0.08
L2 = 1.0
DROPOUT = 0.3
UNAVERAGED_PASSES = 2
NEVER_TRIGGERS = 0.1  # a doubtful entry of the lexicon goes if it stays below this
# Takes a batch's learned scores. Returns the loss and its gradient.
Objective = Callable[[Floats], tuple[float, Floats]]


def train(model: Model[Any, Any], trees: Trees, supervision: Supervision, *, passes: int) -> Iterator[float]:
    """Start from blank weights. The model is usable after any pass."""
    is_annotated = np.array([events is not None for events in supervision.annotations])
    is_curated = np.zeros_like(is_annotated)
    if supervision.facts:
        is_curated = curated_documents(trees, names_in(supervision.facts))
    curated = trees.select(np.flatnonzero(is_curated[trees.documents]))
    lexicon = build_lexicon(trees, curated, supervision)
    if not len(lexicon.stems):
        raise InputError("No word in the text can be tied to an event type. Add prototypes, or more text.")
    model.attrs.update(schema=supervision.schema.to_json(), lexicon=list(lexicon))
    model.layers[0].set_param("W", np.zeros(1 << BITS, np.float32))

    def batches(documents: Flags) -> list[Batch]:
        sentences = np.flatnonzero(documents[trees.documents])
        starts = range(0, len(sentences), BATCH_SENTENCES)
        return [Batch(model, trees.select(sentences[i : i + BATCH_SENTENCES])) for i in starts]

    tasks: list[tuple[Batch, Objective]] = []
    for batch in batches(is_annotated):
        gold = gold_labelling(batch.candidates, batch.chart, supervision.annotations)
        tasks.append((batch, partial(annotation_loss, batch, gold)))
    if weak := batches(is_curated & ~is_annotated):
        index = FactIndex(supervision.facts, families_for(supervision.schema))
        evidence = DatabaseEvidence(index, [(b.candidates, b.posterior().counts) for b in weak])
        tasks += [(batch, partial(database_loss, batch, evidence)) for batch in weak]
    # spaCy's training seeds NumPy's global generator.
    return _descend(model, tasks, passes, np.random.default_rng(np.random.randint(1 << 30)))


def annotation_loss(batch: Batch, gold: Floats, scores: Floats) -> tuple[float, Floats]:
    posterior = batch.posterior(scores)
    loss = posterior.log_totals.sum() - (batch.seeds + scores)[gold > 0].sum()
    return float(loss), posterior.counts - gold


def database_loss(batch: Batch, evidence: DatabaseEvidence, scores: Floats) -> tuple[float, Floats]:
    posterior = batch.posterior(scores)
    loss, d_marginals = evidence.loss(batch.candidates, posterior.counts)
    return loss, posterior.backprop(d_marginals)


def _descend(
    model: Model[Any, Any], tasks: list[tuple[Batch, Objective]], passes: int, rng: np.random.Generator
) -> Iterator[float]:
    """AdaGrad with feature dropout. The model holds the average of the later passes."""
    weights, average = np.zeros((2, 1 << BITS), np.float32)
    squares = np.ones_like(weights)
    for number in range(1, passes + 1):
        total = 0.0
        for task in rng.permutation(len(tasks)):
            batch, objective = tasks[task]
            mask = (rng.random(len(weights), np.float32) >= DROPOUT) / np.float32(1 - DROPOUT)
            loss, d_scores = objective(batch.features @ (weights * mask))
            gradient = (batch.features.T @ d_scores.astype(np.float32)) * mask
            squares += gradient * gradient
            rates = LEARN_RATE / np.sqrt(squares)
            weights = (weights - rates * gradient) / (1 + rates * (L2 / len(tasks)))
            total += loss
        average = average + (weights - average) / max(1, number - UNAVERAGED_PASSES)
        model.layers[0].set_param("W", average)
        if number == passes:
            _prune_lexicon(model, [batch for batch, _ in tasks])
        yield total


def _prune_lexicon(model: Model[Any, Any], batches: list[Batch]) -> None:
    """Most candidates never trigger anything, and extraction is faster without them."""
    stems, scores = model.attrs["lexicon"]
    highest = np.zeros(scores.shape)
    for batch in batches:
        candidates = batch.candidates
        marginals = batch.posterior(model.layers[0].predict(batch.features)).counts
        rows = look_up(stems, candidates.trees.stem_hashes[candidates.words])
        np.maximum.at(highest, rows, candidates.split(marginals)[0])
    kept = np.where((scores >= PLAUSIBLE) | (highest >= NEVER_TRIGGERS), scores, -np.inf)
    model.attrs["lexicon"] = list(Lexicon(stems, kept).without_empty_rows())
