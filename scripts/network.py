"""Train the pair scorer's network, and join it to the linear model."""

import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from copy import deepcopy
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
import spacy
from thinc.api import Adam, glorot_uniform_init

from spacy_guspee.batching import batches_of
from spacy_guspee.database.pairs import pairs_in
from spacy_guspee.database.reading import read_database
from spacy_guspee.events.anchors import DocText
from spacy_guspee.events.mentions import read_mentions
from spacy_guspee.formats.docbin import id_of
from spacy_guspee.kernels.arrays import Flags, Floats, Ints
from spacy_guspee.learning.optimizer import logger
from spacy_guspee.models.pairs.corpus import Sample
from spacy_guspee.models.pairs.evidence import Claims
from spacy_guspee.models.pairs.graphs import BITS, Graph, graph_of
from spacy_guspee.models.pairs.model import PairScorer
from spacy_guspee.models.pairs.network import Network
from spacy_guspee.models.pairs.settings import PairSettings, PairTraining
from spacy_guspee.models.pairs.training import Lesson
from spacy_guspee.models.pairs.words import PairWords, mention_pairs
from spacy_guspee.pipeline.corpus import read_docbins
from spacy_guspee.syntax.trees import Trees, build_trees

from .facts import GENERATED

BATCH_WORDS = 700
MIN_COUNT = 5  # of a feature, for it to have a vector
WEIGHT_DECAY, MAX_GRADIENT = 0.1, 30
GENERATED_SHARE = 0.15  # of the generated sentences, in each pass
# As `PairSettings.scales`, for the joined scorer. Fitted on the documents for tuning.
SCALES: dict[str, Sequence[float]] = {
    "complex": (1.65, 0.65),
    "effect": (2.6, 1.75),
    "modification": (2.9, 1.65),
}
# From some pairs and their scores, to the loss and its gradient.
Loss = Callable[[Ints, Floats], tuple[float, Floats]]


class Batch(NamedTuple):
    graph: Graph
    signs: Ints
    rows: Ints


class Text:
    """Trees with all their pairs. signs: By pair."""

    def __init__(self, trees: Trees, signs: Ints, settings: PairSettings) -> None:
        self.trees, self.signs, self.settings = trees, signs, settings
        self.sentences = trees.sentences[mention_pairs(trees, settings).sources]

    def batches(self, is_read: Flags, size: int = BATCH_WORDS) -> list[Batch]:
        """is_read: By sentence. They are dealt out at random."""
        distinct, starts = np.unique(self.sentences, return_index=True)
        rows = np.split(np.arange(len(self.sentences)), starts[1:])
        chosen = np.random.permutation(np.flatnonzero(is_read[distinct])).tolist()
        batches = []
        for own in map(
            sorted, batches_of(chosen, size, self.trees.sizes(distinct).item)
        ):
            trees = self.trees.select(distinct[own])
            words = PairWords(trees, mention_pairs(trees, self.settings), self.settings)
            pairs = np.concatenate([rows[number] for number in own])
            batches.append(Batch(graph_of(words), self.signs[pairs], pairs))
        return batches


def read_trees(paths: Iterable[Path]) -> tuple[Trees, list[str]]:
    """Also return the documents' ids."""
    ids = []

    def sources() -> Iterator[DocText]:
        for _, doc in read_docbins(paths, spacy.blank("en").vocab):
            ids.append(id_of(doc) or "")
            yield DocText(doc)

    return build_trees((s, read_mentions(s, keep_doc=False)) for s in sources()), ids


class Labelled:
    """Some of the sources that `scripts.facts` wrote. Their facts are complete."""

    def __init__(self, scorer: PairScorer, folder: Path, sources: list[str]) -> None:
        trees, ids = read_trees(folder / f"{name}.spacy" for name in sources)
        facts = read_database([folder / f"{name}-facts.jsonl" for name in sources])
        claims = Claims(list(pairs_in(facts)))
        everything = PairTraining(max_pairs=sys.maxsize, max_bag=len(trees))
        sample = Sample(trees, ids, claims, scorer.settings, everything)
        self.lesson = Lesson(scorer, sample, claims, set(), None, everything)
        # Only a relation that the facts never have is held to the linear model's scores.
        is_absent = ~self.lesson.is_recorded.any(axis=0)
        self.lesson.anchoring = everything.anchoring * is_absent
        self.text = Text(trees, self.lesson.rows.signs, scorer.settings)
        self._is_generated = np.char.startswith(ids, GENERATED)[trees.documents]

    def sentences(self, share: float = GENERATED_SHARE) -> Flags:
        """Flag the real sentences, and a random share of the generated."""
        is_drawn = np.random.random(len(self._is_generated)) < share
        return is_drawn | ~self._is_generated

    def teach(self, network: Network, passes: int, rate: float) -> None:
        lesson, start = self.lesson, self.lesson.start
        evidence = lesson.evidence(np.arange(len(start)), 1.0, start)

        def loss(rows: Ints, scores: Floats) -> tuple[float, Floats]:
            return lesson.loss(evidence, rows, scores, start[rows])

        batches = [self.text.batches(self.sentences()) for _ in range(passes)]
        fit(network, batches, loss, self.text.settings.prior, rate)


def blank_network(scorer: PairScorer, batches: Iterable[Batch]) -> Network:
    columns = np.concatenate([m.columns for batch in batches for m in batch.graph[:2]])
    counts = np.bincount(columns, minlength=1 << BITS)
    network = Network(scorer.relations, np.flatnonzero(counts >= MIN_COUNT))
    for layer, name in network.parameters():
        shape = layer.get_param(name).shape
        if name == "W":
            layer.set_param(name, glorot_uniform_init(layer.ops, shape))
        elif name == "E":
            layer.set_param(name, np.random.normal(0, 0.1, shape).astype(np.float32))  # type: ignore[arg-type]
    network.scale(0.1)
    return network


def fit(
    network: Network,
    passes: Sequence[Sequence[Batch]],
    loss: Loss,
    prior: float,
    rate: float,
) -> None:
    relations, steps = network.relations, sum(map(len, passes))
    shares = [min(20 * (n + 1), steps - n) / steps for n in range(steps + 1)]
    optimizer = Adam(
        [rate * share for share in shares],
        beta2=0.99,
        L2=WEIGHT_DECAY,
        grad_clip=MAX_GRADIENT,
        use_averages=False,
    )
    for number, batches in enumerate(passes, 1):
        total = 0.0
        for place in np.random.permutation(len(batches)).tolist():
            graph, signs, rows = batches[place]
            outputs, backprop = network.model.begin_update(network.read(graph))
            value, d_scores = loss(rows, prior + relations.scores(outputs, signs))
            backprop(relations.d_outputs(d_scores, signs))
            network.model.finish_update(optimizer)
            optimizer.step_schedules()
            total += value
        logger.info(f"Network, pass {number}: loss {total:,.2f}")


def joined(scorer: PairScorer, network: Network) -> PairScorer:
    """Return a scorer with the mean of the two models' scores."""
    scorer = deepcopy(scorer)
    scorer.linear.attrs["settings"] = replace(scorer.settings, scales=SCALES)
    scorer.network = Network.from_stored(network.stored())
    scorer.network.scale(0.5)
    for name in scorer.linear.param_names:
        scorer.linear.set_param(name, scorer.linear.get_param(name) / 2)
    return scorer
