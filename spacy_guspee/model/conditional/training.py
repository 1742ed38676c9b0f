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
from .coverage import curated_documents, share_from_text
from .database_evidence import DatabaseEvidence
from .fact_index import FactIndex
from .families import families_for
from .features import BITS
from .induction import build_lexicon
from .lexicon import Lexicon
from .seeds import PLAUSIBLE

BATCH_SENTENCES = 128
LEARN_RATE = 0.27
INITIAL_SQUARES = 20.0  # slows the features that are seen little
L2 = 1.0
SILENCE_WEIGHT = 0.5
UNCURATED_WEIGHT = 0.03
MAX_UNCURATED_RATIO = 12  # so that much text does not drown a small database
DROPOUT = 0.3
UNAVERAGED_PASSES = 2
NEVER_TRIGGERS = 0.1  # a doubtful entry of the lexicon goes if it stays below this
# A batch, and the function from its learned scores to the loss and its gradient.
Task = tuple[Batch, Callable[[Floats], tuple[float, Floats]]]


def train(
    model: Model[Any, Any], trees: Trees, supervision: Supervision, *, passes: int
) -> Iterator[float]:
    """Start from blank weights. The model is usable after any pass."""
    is_annotated = np.array([events is not None for events in supervision.annotations])
    is_curated = np.zeros_like(is_annotated)
    known_names = names_in(supervision.facts)
    if supervision.facts:
        is_curated = curated_documents(trees, known_names)
    curated = trees.select(np.flatnonzero(is_curated[trees.documents]))
    lexicon = build_lexicon(trees, curated, supervision)
    if not len(lexicon.stems):
        raise InputError(
            "No word in the text can be tied to an event type. Add prototypes, or more text."
        )
    model.attrs.update(schema=supervision.schema.to_json(), lexicon=list(lexicon))
    _set_weights(model, np.zeros(1 << BITS, np.float32))

    def batches(documents: Flags, limit: int | None = None) -> list[Batch]:
        sentences = np.flatnonzero(documents[trees.documents])
        parts = np.split(
            sentences, range(BATCH_SENTENCES, len(sentences), BATCH_SENTENCES)
        )
        return [Batch(model, trees.select(part)) for part in parts[:limit] if len(part)]

    tasks: list[Task] = []
    for batch in batches(is_annotated):
        gold = gold_labelling(batch.candidates, batch.chart, supervision.annotations)
        tasks.append((batch, partial(labelling_loss, batch, gold, 1.0)))
    if weak := batches(is_curated & ~is_annotated):
        index = FactIndex(supervision.facts, families_for(supervision.schema))
        uncurated = batches(
            ~is_curated & ~is_annotated, MAX_UNCURATED_RATIO * len(weak)
        )
        from_text = share_from_text(trees, known_names)
        tasks += _database_tasks(index, weak, uncurated, from_text)
    # spaCy's training seeds NumPy's global generator.
    return _descend(
        model, tasks, passes, np.random.default_rng(np.random.randint(1 << 30))
    )


def _database_tasks(
    index: FactIndex, curated: list[Batch], uncurated: list[Batch], from_text: float
) -> list[Task]:
    """The database teaches where it speaks. Where it is silent, the seeds do."""
    seeded = {batch: batch.posterior().counts for batch in [*curated, *uncurated]}
    evidence = DatabaseEvidence(
        index, [(batch.candidates, seeded[batch]) for batch in curated], from_text
    )
    tasks: list[Task] = [
        (batch, partial(database_loss, batch, evidence)) for batch in curated
    ]
    silence = 1 - from_text * evidence.coverage[index.families.is_required].mean()
    for group, weight in (
        (curated, SILENCE_WEIGHT * silence),
        (uncurated, UNCURATED_WEIGHT),
    ):
        if weight:
            tasks += [(b, partial(labelling_loss, b, seeded[b], weight)) for b in group]
    return tasks


def labelling_loss(
    batch: Batch, gold: Floats, weight: float, scores: Floats
) -> tuple[float, Floats]:
    """Return minus the log probability of a labelling, or of a distribution's marginals."""
    posterior = batch.posterior(scores)
    loss = (
        posterior.log_totals.sum() - (batch.seeds + scores)[gold > 0] @ gold[gold > 0]
    )
    return weight * float(loss), weight * (posterior.counts - gold)


def database_loss(
    batch: Batch, evidence: DatabaseEvidence, scores: Floats
) -> tuple[float, Floats]:
    posterior = batch.posterior(scores)
    loss, d_marginals = evidence.loss(batch.candidates, posterior.counts)
    return loss, posterior.backprop(d_marginals)


def _descend(
    model: Model[Any, Any], tasks: list[Task], passes: int, rng: np.random.Generator
) -> Iterator[float]:
    """AdaGrad with feature dropout. The model holds the average of the later passes."""
    weights, average = np.zeros((2, 1 << BITS), np.float32)
    squares = np.full_like(weights, INITIAL_SQUARES)
    for number in range(1, passes + 1):
        total = 0.0
        for task in rng.permutation(len(tasks)):
            batch, objective = tasks[task]
            mask = (rng.random(len(weights), np.float32) >= DROPOUT) / np.float32(
                1 - DROPOUT
            )
            loss, d_scores = objective(batch.features @ (weights * mask))
            gradient = (batch.features.T @ d_scores.astype(np.float32)) * mask
            squares += gradient * gradient
            rates = LEARN_RATE / np.sqrt(squares)
            weights = (weights - rates * gradient) / (1 + rates * (L2 / len(tasks)))
            total += loss
        average = average + (weights - average) / max(1, number - UNAVERAGED_PASSES)
        _set_weights(model, average)
        if number == passes:
            _prune_lexicon(model, [batch for batch, _ in tasks])
        yield total


def _set_weights(model: Model[Any, Any], weights: Any) -> None:
    model.layers[0].set_param("W", weights)


def _prune_lexicon(model: Model[Any, Any], batches: list[Batch]) -> None:
    """Most candidates never trigger anything, and extraction is faster without them."""
    stems, scores = model.attrs["lexicon"]
    highest = np.zeros(scores.shape)
    for batch in batches:
        candidates = batch.candidates
        marginals = batch.posterior(model.layers[0].predict(batch.features)).counts
        rows = look_up(stems, candidates.trees.stem_hashes[candidates.words])
        np.maximum.at(highest, rows, candidates.split(marginals)[0])
    kept = np.where(
        (scores >= PLAUSIBLE) | (highest >= NEVER_TRIGGERS), scores, -np.inf
    )
    model.attrs["lexicon"] = list(Lexicon(stems, kept).without_empty_rows())
