"""What each kind of document teaches. A batch may mix them."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ...kernels.arrays import Flags, Floats
from ...learning.losses import cross_entropy, partial_likelihood
from ...learning.supervision import Supervision
from ...structure.alignment import Annotations, align, gold_counts, unlabelled_slots
from .batch import Batch, Parse
from .distant import DistantSupervision, text_keys
from .settings import TrainingSettings


class Targets(NamedTuple):
    """A term is None where no sentence of the batch has it."""

    labels: tuple[Flags, Flags] | None  # by slot: gold, and free
    is_curated: Flags | None  # by sentence
    prior: (
        tuple[Floats, Floats] | None
    )  # the starting marginals, and each sentence's weight


@dataclass
class Objective:
    """Annotations teach where there are any, and the database where it speaks.

    Where it is silent, the model stays near the marginals that it started with.
    """

    settings: TrainingSettings
    distant: DistantSupervision | None = None
    curated: frozenset[int] = frozenset()  # the texts' keys
    curated_weight: float = 0
    uncurated_weight: float = 0
    start: Floats | None = None  # the linear weights, unless they were zero

    def __call__(self, parse: Parse, supervision: Supervision) -> tuple[float, Floats]:
        return self.loss(parse, self.targets(parse.batch, supervision))

    def starting_marginals(self, batch: Batch) -> Floats:
        learned = 0 if self.start is None else batch.features @ self.start
        return batch.chart.inside_outside(batch.priors + learned).counts

    def targets(self, batch: Batch, supervision: Supervision) -> Targets:
        trees, annotations = batch.candidates.trees, supervision.annotations
        is_plain = np.array(
            [annotations[d] is None for d in trees.documents.tolist()], bool
        )
        is_curated = np.array(
            [key in self.curated for key in text_keys(trees).tolist()], bool
        )
        is_curated &= is_plain
        weights = is_plain * np.where(
            is_curated, self.curated_weight, self.uncurated_weight
        )
        return Targets(
            None if is_plain.all() else _labels(batch, supervision, is_plain),
            is_curated if is_curated.any() else None,
            (self.starting_marginals(batch), weights) if weights.any() else None,
        )

    def loss(self, parse: Parse, targets: Targets) -> tuple[float, Floats]:
        graph = parse.candidates
        terms = []
        if targets.labels:
            terms.append(partial_likelihood(parse, *targets.labels))
        if targets.prior:
            terms.append(cross_entropy(parse, *targets.prior, graph.sentences))
        if self.distant and targets.is_curated is not None:
            mask = targets.is_curated[graph.sentences]
            loss, d_marginals = self.distant.loss(graph, parse.counts * mask)
            terms.append((loss, parse.posterior.backprop(d_marginals * mask)))
        gradient = sum((d_scores for _, d_scores in terms), np.zeros(graph.n_slots))
        return sum((loss for loss, _ in terms), 0.0), gradient


def nearest_labelling(batch: Batch, annotations: Annotations) -> Flags:
    """Flag the slots of the labelling that has the most annotated parts, and no others."""
    graph = batch.candidates
    counts = gold_counts(graph, align(graph.trees, graph.signatures, annotations)[0])
    is_possible = (counts > 0) & np.isfinite(batch.priors)
    return batch.chart.viterbi(np.where(is_possible, counts, -np.inf)).counts > 0


def _labels(
    batch: Batch, supervision: Supervision, is_plain: Flags
) -> tuple[Flags, Flags]:
    graph, is_gold = batch.candidates, nearest_labelling(batch, supervision.annotations)
    is_free = unlabelled_slots(graph, batch.allowed, is_gold, supervision.corpora)
    return is_gold, is_free | is_plain[graph.sentences]
