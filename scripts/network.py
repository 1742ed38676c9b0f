"""Train the pair scorer's network, and join it to the linear model.

A first network learns from the database. With the linear model it labels plain abstracts.
The second network imitates those labels, and then learns from the database too.
"""

from collections.abc import Callable, Iterable, Sequence
from copy import deepcopy
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
from thinc.api import Adam, glorot_uniform_init

from spacy_guspee.batching import batches_of
from spacy_guspee.kernels.arrays import Flags, Floats, Ints, maxima
from spacy_guspee.learning.optimizer import logger
from spacy_guspee.models.pairs.corpus import EventFacts
from spacy_guspee.models.pairs.evidence import Evidence
from spacy_guspee.models.pairs.graphs import BITS, Graph, graph_of
from spacy_guspee.models.pairs.model import TRUST_RATE, MentionPairs, PairScorer
from spacy_guspee.models.pairs.network import Network
from spacy_guspee.models.pairs.settings import PairSettings
from spacy_guspee.models.pairs.words import PairWords, mention_pairs
from spacy_guspee.syntax.trees import Trees

BATCH_WORDS = 700
MIN_COUNT = 5  # of a feature, for it to have a vector
LEARN_RATE, WEIGHT_DECAY, MAX_GRADIENT = 0.003, 0.1, 30
FIRST_PASSES, IMITATING_PASSES, LAST_PASSES = 8, 2, 4
GENERATED_SHARE = 0.15  # of the generated sentences, in each pass
# Plain sentences are mostly without a fact, so only a share of those is imitated.
MIN_CHANCE, UNLIKELY_SHARE, MAX_MENTIONS = 0.08, 0.15, 12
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
        for own in map(sorted, batches_of(chosen, size, self.trees.sizes(distinct).item)):
            trees = self.trees.select(distinct[own])
            words = PairWords(trees, mention_pairs(trees, self.settings), self.settings)
            pairs = np.concatenate([rows[number] for number in own])
            batches.append(Batch(graph_of(words), self.signs[pairs], pairs))
        return batches


def with_network(
    scorer: PairScorer,
    text: Text,
    evidence: Evidence,
    is_generated: Flags,
    plain: Trees,
    event_facts: EventFacts,
) -> PairScorer:
    """evidence: On the pairs of `text`. is_generated: By its sentences."""

    def passes(count: int) -> list[list[Batch]]:
        draws = np.random.random((count, len(is_generated)))
        return [text.batches(~is_generated | (own < GENERATED_SHARE)) for own in draws]

    prior, first = scorer.settings.prior, passes(FIRST_PASSES)
    network = blank_network(scorer, first[0])
    fit(network, first, deepcopy(evidence).loss, prior, "First network")
    labelled, imitation = label(joined(scorer, network), plain, event_facts)
    network = blank_network(scorer, labelled + first[0])
    fit(network, [labelled] * IMITATING_PASSES, imitation, prior, "Imitating")
    fit(network, passes(LAST_PASSES), evidence.loss, prior, "Network", 2 / 3)
    return joined(scorer, network)


def blank_network(scorer: PairScorer, batches: Iterable[Batch]) -> Network:
    columns = np.concatenate([m.indices for batch in batches for m in batch.graph[:2]])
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
    name: str,
    speed: float = 1,
) -> None:
    relations, steps = network.relations, sum(map(len, passes))
    rates = [min(20 * (n + 1), steps - n) / steps for n in range(steps + 1)]
    optimizer = Adam(
        [speed * LEARN_RATE * rate for rate in rates],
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
        logger.info(f"{name}, pass {number}: loss {total:,.2f}")


def joined(scorer: PairScorer, network: Network) -> PairScorer:
    """Return a scorer with the mean of the two models' scores."""
    scorer = deepcopy(scorer)
    scorer.network = Network.from_stored(network.stored())
    scorer.network.scale(0.5)
    for name in scorer.linear.param_names:
        scorer.linear.set_param(name, scorer.linear.get_param(name) / 2)
    return scorer


def label(
    teacher: PairScorer, plain: Trees, event_facts: EventFacts
) -> tuple[list[Batch], Loss]:
    """Return batches of the plain text, and their cross-entropy from the teacher."""
    relations, settings = teacher.relations, teacher.settings
    counts = np.add.reduceat(plain.mention_at >= 0, plain.bounds[:-1], dtype=int)
    plain = plain.select(np.flatnonzero((counts >= 2) & (counts <= MAX_MENTIONS)))
    signs, parts = [], []
    for _, part in plain.parts():
        pairs = MentionPairs(part, settings, event_facts(part))
        rows = pairs.rows(relations, teacher.network)
        signs.append(rows.signs)
        parts.append(relations.marginals(teacher.scores(rows)).astype(np.float32))
    text, targets = Text(plain, np.vstack(signs), settings), np.vstack(parts)
    chances = maxima(targets.max(axis=1), text.sentences, len(plain.documents))
    is_read = (chances > MIN_CHANCE) | (np.random.random(len(chances)) < UNLIKELY_SHARE)

    def loss(rows: Ints, scores: Floats) -> tuple[float, Floats]:
        d_scores = relations.marginals(scores) - targets[rows]
        return float(np.abs(d_scores).sum()), d_scores

    return text.batches(is_read, 2 * BATCH_WORDS), loss
