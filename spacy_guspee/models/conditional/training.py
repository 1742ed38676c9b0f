"""Build the lexicon, then fit the weights to the whole corpus."""

import os
from collections.abc import Iterator
from copy import copy
from dataclasses import asdict
from itertools import chain, islice
from tempfile import TemporaryFile
from typing import IO, Any

import numpy as np
from thinc.api import Model

from ...database.facts import names_in
from ...errors import InputError
from ...events.schema import Schema
from ...kernels.arrays import Flags, look_up
from ...learning.hashed import WEIGHTS, Rows
from ...learning.optimizer import fit
from ...learning.supervision import Supervision
from ...structure.signatures import signatures_for
from ...syntax.trees import Trees
from .batch import Batch
from .chart import build_chart
from .coverage import share_from_text
from .distant import DistantSupervision, text_keys
from .fact_index import FactIndex
from .features import BITS
from .induction import build_lexicon
from .lexicon import Lexicon
from .objective import Objective
from .settings import TrainingSettings


class Spool:
    """Batches whose features wait on disk, as those are most of their size."""

    def __init__(self, file: IO[bytes]) -> None:
        self.file = file
        self.entries: list[tuple[Batch, int]] = []

    def __len__(self) -> int:
        return len(self.entries)

    def append(self, batch: Batch) -> None:
        self.entries.append((batch, self.file.seek(0, os.SEEK_END)))
        np.save(self.file, batch.features.indices)
        np.save(self.file, batch.features.indptr)
        del batch.features, batch.chart

    def __getitem__(self, number: int) -> Batch:
        batch, offset = self.entries[number]
        self.file.seek(offset)
        batch = copy(batch)
        batch.features = Rows(
            np.load(self.file), np.load(self.file), 1 << BITS
        ).matrix()
        batch.chart = build_chart(batch.candidates)
        return batch


def fit_corpus(
    model: Model[Any, Any],
    trees: Trees,
    supervision: Supervision,
    *,
    passes: int,
    training: TrainingSettings,
) -> Objective:
    """Go on from the model's own lexicon and weights. No pass reaches a tok2vec."""
    earlier = Lexicon(*model.attrs["lexicon"]).with_types(
        model.attrs["schema"].names, supervision.schema.names
    )
    lexicon, is_curated = build_lexicon(trees, supervision, training, earlier)
    if not len(lexicon.stems):
        raise InputError(
            "No word in the text can be tied to an event type. Add prototypes, or more text."
        )
    _pool_enzymes(lexicon, supervision.schema, model.attrs["settings"].likely_trigger)
    model.attrs.update(
        schema=supervision.schema, lexicon=list(lexicon), training=asdict(training)
    )
    start: Any = model.get_ref("linear").get_param(WEIGHTS)
    objective = Objective(training, start=start.copy() if start.any() else None)
    is_plain = np.array([events is None for events in supervision.annotations])
    is_curated &= is_plain

    def batches(documents: Flags) -> Iterator[Batch]:
        sentences = np.flatnonzero(documents[trees.documents])
        for some in trees.batches(sentences, training.batch_nodes):
            yield Batch(model, trees.select(some))

    with TemporaryFile() as file:
        spool: Any = Spool(file)
        for batch in batches(is_curated):
            spool.append(batch)
        # Much text must not drown a small database.
        room = training.max_uncurated_ratio * len(spool)
        if len(spool):
            _weigh_database(objective, spool, trees, supervision)
        if passes:
            for batch in chain(
                batches(~is_plain), islice(batches(is_plain & ~is_curated), room)
            ):
                spool.append(batch)
            targets = {b.candidates: objective.targets(b, supervision) for b in spool}

            def loss(batch: Batch, parse: Any) -> Any:
                return objective.loss(parse, targets[batch.candidates])

            fit(model, spool, loss, passes, training, "Events")
            if not len(earlier.stems):
                _prune_lexicon(model, spool, training)
    # An update may see any of the text, so there its weight is cut instead.
    n_uncurated = np.count_nonzero(is_plain & ~is_curated)
    share = training.max_uncurated_ratio * is_curated.sum() / max(1, n_uncurated)
    objective.uncurated_weight *= min(1, share)
    return objective


def _pool_enzymes(lexicon: Lexicon, schema: Schema, likely: float) -> None:
    """If "phosphorylates" may trigger its enzyme's regulation, so may "deacetylates"."""
    modifications = lexicon.scores[:, signatures_for(schema).is_modification]
    cells = np.ix_(
        (modifications > likely).any(axis=1), [t.sign == 1 for t in schema.types]
    )
    lexicon.scores[cells] = lexicon.scores[cells].max(axis=0, initial=-np.inf)


def _weigh_database(
    objective: Objective, curated: Any, trees: Trees, supervision: Supervision
) -> None:
    settings, signatures = objective.settings, signatures_for(supervision.schema)
    from_text = share_from_text(trees, names_in(supervision.facts), settings)
    starts = [(b.candidates, objective.starting_marginals(b)) for b in curated]
    distant = DistantSupervision(
        FactIndex(supervision.facts, signatures), starts, settings, from_text
    )
    silence = 1 - from_text * distant.coverage[signatures.is_required].mean()
    objective.distant = distant
    objective.curated = frozenset(
        key for graph, _ in starts for key in text_keys(graph.trees).tolist()
    )
    objective.curated_weight = settings.silence_weight * silence
    objective.uncurated_weight = settings.uncurated_weight


def _prune_lexicon(
    model: Model[Any, Any], batches: Any, settings: TrainingSettings
) -> None:
    """Most candidates never trigger anything, and extraction is faster without them."""
    stems, scores = model.attrs["lexicon"]
    highest = np.zeros(scores.shape)
    for parse in map(model.predict, batches):
        graph = parse.candidates
        rows = look_up(stems, graph.trees.stem_hashes[graph.words])
        np.maximum.at(highest, rows, graph.split(parse.counts)[0])
    is_kept = (scores >= settings.plausible) | (highest >= settings.never_triggers)
    kept = Lexicon(stems, np.where(is_kept, scores, -np.inf))
    model.attrs["lexicon"] = list(kept.without_empty_rows())
