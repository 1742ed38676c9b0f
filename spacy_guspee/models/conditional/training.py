"""Learn from annotated sentences and from those that the database speaks of."""

from collections.abc import Iterable, Iterator
from functools import partial
from itertools import islice
from typing import Any

import numpy as np
from thinc.api import Model

from ...database.facts import names_in
from ...errors import InputError
from ...events.schema import schema_from_json
from ...kernels.arrays import Flags, Floats, look_up
from ...learning.supervision import Supervision
from ...syntax.trees import Trees
from .annotations import gold_labelling
from .batch import Batch
from .coverage import share_from_text
from .database_evidence import DatabaseEvidence
from .descent import Shelf, Task, descend
from .fact_index import FactIndex
from .families import families_for
from .features import BITS
from .induction import build_lexicon
from .lexicon import Lexicon
from .seeds import PLAUSIBLE

BATCH_NODES = 3500  # about 128 sentences
SILENCE_WEIGHT = 0.5
UNCURATED_WEIGHT = 0.03
MAX_UNCURATED_RATIO = 12  # so that much text does not drown a small database
NEVER_TRIGGERS = 0.1  # a doubtful entry of the lexicon goes if it stays below this


def train(
    model: Model[Any, Any], trees: Trees, supervision: Supervision, *, passes: int
) -> Iterator[float]:
    """The model is usable after any pass. If it continues, its weights are the seeds."""
    start: Any = np.zeros(1 << BITS, np.float32)
    earlier = None
    if supervision.continues:
        start = model.layers[0].get_param("W")
        earlier = Lexicon(*model.attrs["lexicon"]).with_types(
            schema_from_json(model.attrs["schema"]).names, supervision.schema.names
        )
    lexicon, is_curated = build_lexicon(trees, supervision, earlier)
    if not len(lexicon.stems):
        raise InputError(
            "No word in the text can be tied to an event type. Add prototypes, or more text."
        )
    model.attrs.update(schema=supervision.schema.to_json(), lexicon=list(lexicon))
    model.layers[0].set_param("W", start)
    shelf = Shelf()
    tasks = _tasks(model, trees, supervision, is_curated, shelf)
    # spaCy's training seeds NumPy's global generator.
    rng = np.random.default_rng(np.random.randint(1 << 30))

    def make_passes() -> Iterator[float]:
        for number, (loss, weights) in enumerate(descend(shelf, tasks, passes, rng), 1):
            model.layers[0].set_param("W", start + weights)
            if number == passes and not supervision.continues:
                _prune_lexicon(model, map(shelf.whole, shelf.places))
            yield loss

    return make_passes()


def _tasks(
    model: Model[Any, Any],
    trees: Trees,
    supervision: Supervision,
    is_curated: Flags,
    shelf: Shelf,
) -> list[Task]:
    def batches(documents: Flags) -> Iterator[Batch]:
        for sentences in trees.batches(
            np.flatnonzero(documents[trees.documents]), BATCH_NODES
        ):
            batch = Batch(model, trees.select(sentences))
            batch.seeds += model.layers[0].predict(batch.features)
            yield batch

    def seeded(unshelved: Iterable[Batch]) -> list[tuple[Floats, Batch]]:
        return [(batch.posterior().counts, shelf.put(batch)) for batch in unshelved]

    tasks = []
    is_annotated = np.array([events is not None for events in supervision.annotations])
    for batch in batches(is_annotated):
        gold = gold_labelling(batch.candidates, batch.chart, supervision.annotations)
        tasks.append(Task(shelf.put(batch), partial(labelling_loss, gold, 1.0)))
    curated = seeded(batches(is_curated & ~is_annotated))
    if not curated:
        return tasks
    # The database teaches where it speaks. Where it is silent, the seeds do.
    uncurated = seeded(
        islice(batches(~is_curated & ~is_annotated), MAX_UNCURATED_RATIO * len(curated))
    )
    index = FactIndex(supervision.facts, families_for(supervision.schema))
    from_text = share_from_text(trees, names_in(supervision.facts))
    evidence = DatabaseEvidence(
        index,
        [(batch.candidates, marginals) for marginals, batch in curated],
        from_text,
    )
    tasks += [Task(batch, partial(database_loss, evidence)) for _, batch in curated]
    silence = 1 - from_text * evidence.coverage[index.families.is_required].mean()
    for group, weight in (
        (curated, SILENCE_WEIGHT * silence),
        (uncurated, UNCURATED_WEIGHT),
    ):
        if weight:
            tasks += [
                Task(b, partial(labelling_loss, marginals, weight))
                for marginals, b in group
            ]
    return tasks


def labelling_loss(
    gold: Floats, weight: float, batch: Batch, scores: Floats
) -> tuple[float, Floats]:
    """Return minus the log probability of a labelling, or of a distribution's marginals."""
    posterior = batch.posterior(scores)
    loss = (
        posterior.log_totals.sum() - (batch.seeds + scores)[gold > 0] @ gold[gold > 0]
    )
    return weight * float(loss), weight * (posterior.counts - gold)


def database_loss(
    evidence: DatabaseEvidence, batch: Batch, scores: Floats
) -> tuple[float, Floats]:
    posterior = batch.posterior(scores)
    loss, d_marginals = evidence.loss(batch.candidates, posterior.counts)
    return loss, posterior.backprop(d_marginals)


def _prune_lexicon(model: Model[Any, Any], batches: Iterable[Batch]) -> None:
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
