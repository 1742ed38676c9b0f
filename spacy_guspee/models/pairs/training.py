"""Fit the pair scorer: first a trial, which tells the coverage and whether the facts teach."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from copy import deepcopy
from dataclasses import dataclass, field, replace
from typing import Any
from zlib import crc32

import numpy as np
lazy from scipy.sparse import csr_matrix

from ...events.relations import GENERAL
from ...kernels.arrays import Flags, Floats, Ints, look_up
from ...learning.hashed import Rows
from ...learning.optimizer import fit
from ...syntax.trees import Trees
from .corpus import EventFacts, Sample
from .evidence import Claims, Evidence, recorded_share
from .features import BITS
from .model import Inputs, PairScorer
from .relations import relations_for
from .settings import PairTraining
from .words import joining_words

MIN_HITS = 3  # among the held-out facts
MOST_RELATIONS = 12  # whose triggers are reported
DOUBT = 10  # imagined labels that draw one kind's coverage to that of all


@dataclass
class Progress:
    """What a database's flat facts taught."""

    facts: int
    met: int  # whose names meet in a sentence
    decisions: int = 0  # among those
    held_out: int = 0
    recall_before: float = 0
    recall_after: float = 0
    coverage: float = 0
    is_learned: bool = False
    triggers: dict[str, list[str]] = field(default_factory=dict)  # by relation


def fit_pairs(
    start: PairScorer,
    trees: Trees,
    ids: Sequence[str],
    claims: Claims,
    event_facts: EventFacts | None,
    threshold: float,
    encoder: Any = None,
    *,
    training: PairTraining,
) -> tuple[PairScorer, Progress]:
    """Return the scorer that goes on from `start`, or that one if nothing is learned.

    event_facts: None if the events were learned from these pairs, and so would mislead.
    """
    thresholds = start.settings.thresholds(threshold)
    sample = Sample(trees, ids, claims, start.settings, training)
    progress = Progress(claims.size, len(sample.met))
    aspects = sample.aspects(training.min_facts)
    if start.encoder and not encoder:  # it stays, and knows no other aspects
        aspects &= set(start.relations.aspects)
    if not aspects:
        return start, progress
    if aspects & start.settings.aspect_words.keys():
        aspects.add(GENERAL)
    lesson = Lesson(start, sample, claims, aspects, event_facts, training)
    progress.decisions = sum(verdict is not None for _, verdict in sample.met)
    coverage: Any = (
        lesson.try_out(progress, thresholds)
        if progress.decisions < progress.met
        else None
    )
    if not progress.is_learned:
        if not progress.decisions:
            return start, progress
        progress.is_learned, coverage = True, 0
        lesson.rely_on_decisions()
    every = np.arange(len(sample.bag_of))
    scorer = lesson.fit(every, coverage, "Facts")
    marginals = lesson.marginals(scorer)
    progress.triggers = lesson.triggers(marginals, thresholds)
    if encoder:
        evidence = lesson.evidence(every, coverage, marginals)
        encoder.fit(trees, lesson.paths, evidence, start.settings.prior, training)
    scorer.encoder = encoder or start.encoder
    weights: Any = scorer.linear.get_param("W")
    kept = np.sort(np.argsort(-np.abs(weights).max(axis=1))[: training.max_features])
    scorer.set_weights(scorer.linear.attrs["columns"][kept], weights[kept])
    return deepcopy(scorer), progress  # the copy has no gradients


class Lesson:
    def __init__(
        self,
        start: PairScorer,
        sample: Sample,
        claims: Claims,
        aspects: set[str],
        event_facts: EventFacts | None,
        training: PairTraining,
    ) -> None:
        self.sample, self.training, self.weights = sample, training, sample.weights
        # Beside a network the weights count half, and full steps would make it forget.
        gentle = replace(
            training, learn_rate=training.learn_rate / 2, L2=4 * training.L2
        )
        self.schedule = gentle if start.network else training
        self.relations = relations_for(
            tuple(sorted({*aspects, *start.relations.aspects}))
        )
        self.is_recorded, self.is_free, self.is_rejected = claims.labels(
            sample.bags, self.relations
        )
        rows, self.paths = sample.read(self.relations, event_facts, start.network)
        self.blank = self._widened(start, rows.features)
        if not event_facts:
            self.blank.linear.set_param("trust", np.zeros(1, "f"))  # type: ignore[arg-type]
        hashed = Rows(rows.features.indices, rows.features.indptr, 1 << BITS)
        self.rows = rows._replace(features=self.blank.known(hashed).matrix(bool))
        self.start = self.marginals(self.blank)
        # Where the database is silent, what was known stays, and so does a label that it lacks.
        self.is_known = np.isin(self.relations.aspect_of, start.relations.aspects)
        self.anchoring = np.where(
            self.is_known,
            training.learned_anchoring,
            training.anchoring * (self.is_recorded.sum(axis=0) == 0),
        )

    def rely_on_decisions(self) -> None:
        """They are too few to teach a new aspect, so the events' likely facts count too."""
        self.schedule = self.training
        stated = self.evidence(np.arange(len(self.start)), 1.0, self.start).stated
        is_open = ~(self.is_recorded | self.is_rejected).any(axis=1, keepdims=True)
        is_likely = (stated > self.training.likely) & is_open & ~self.is_known
        self.is_recorded = self.is_recorded | is_likely
        self.weights = self.weights * np.where(
            is_likely.any(axis=1), self.training.likely_weight, 1
        )
        self.anchoring = np.where(
            self.is_known, self.training.anchoring, self.training.decided_anchoring
        )
        is_accepted = self.is_recorded.sum(axis=1)[self.sample.bag_of] > 0
        is_aided = ~is_accepted | (
            np.random.random(len(is_accepted)) >= self.training.unaided
        )
        self.rows = self.rows._replace(lifts=self.rows.lifts * is_aided[:, None])

    def _widened(self, start: PairScorer, features: csr_matrix) -> PairScorer:
        """Return a copy with room for the new features and factors."""
        earlier = start.linear.attrs["columns"]
        is_common = np.bincount(features.indices) >= self.training.min_feature_count
        columns = np.union1d(earlier, np.flatnonzero(is_common))
        weights = np.zeros((len(columns), len(self.relations.output_names)), np.float32)
        learned: Any = start.linear.get_param("W")
        weights[look_up(columns, earlier.astype(columns.dtype))] = (
            self.relations.widened(learned, start.relations)
        )
        scorer = deepcopy(start)
        scorer.linear.attrs["aspects"], scorer.encoder = self.relations.aspects, None
        scorer.set_weights(columns, weights)
        return scorer

    def marginals(self, scorer: PairScorer) -> Floats:
        pieces = np.array_split(
            np.arange(len(self.paths.sources)), 1 + len(self.paths.sources) // 20_000
        )
        scores = (scorer.linear.predict(self._select(rows)) for rows in pieces)
        return np.vstack(
            [self.relations.marginals(s).astype(np.float32) for s in scores]
        )

    def _select(self, rows: Ints) -> Inputs:
        return Inputs._make(column[rows] for column in self.rows)

    def evidence(self, rows: Ints, coverage: Any, marginals: Floats) -> Evidence:
        return Evidence(
            self.sample.bag_of[rows],
            self.is_recorded,
            np.where(
                self.is_rejected, self.training.rejected, coverage * ~self.is_free
            ),
            self.weights,
            marginals[rows],
            self.relations,
            self.training,
        )

    def loss(
        self, evidence: Evidence, rows: Ints, scores: Floats, start: Floats
    ) -> tuple[float, Floats]:
        """rows: Among the evidence's pairs. start: Their marginals, to be anchored to."""
        value, d_scores = evidence.loss(rows, scores)
        if not self.anchoring.any():
            return value, d_scores
        bags = evidence.bags[rows]
        is_silent = ~(self.is_recorded[bags] | self.is_rejected[bags])
        weights = self.anchoring * is_silent * (1 - evidence.coverage[bags])
        cost, d_anchored = self.relations.divergence(scores, start, weights)
        return value + cost, d_scores + d_anchored

    def fit(self, rows: Ints, coverage: Any, name: str = "") -> PairScorer:
        scorer, evidence = (
            deepcopy(self.blank),
            self.evidence(rows, coverage, self.start),
        )
        training = self.training
        count = np.clip(
            len(rows) // training.batch_pairs,
            training.min_batches,
            training.max_batches,
        )
        shares = np.random.randint(count, size=len(self.sample.bags))[evidence.bags]
        members = [np.flatnonzero(shares == share) for share in np.unique(shares)]
        batches = [self._select(rows[own]) for own in members]
        places = {id(batch): own for batch, own in zip(batches, members, strict=True)}

        def loss(batch: Inputs, scores: Floats) -> tuple[float, Floats]:
            own = places[id(batch)]
            return self.loss(evidence, own, scores, self.start[rows[own]])

        fit(scorer.linear, batches, loss, training.passes, self.schedule, name)
        return scorer

    def try_out(self, progress: Progress, thresholds: dict[str, float]) -> Floats:
        """Train without some pairs of names. Return the [bag, label] coverage that they show."""
        sample, training = self.sample, self.training
        keys = (crc32(repr(sorted(bag[:2])).encode()) for bag in sample.bags)
        is_held = np.fromiter(keys, int) % training.held_out == 0
        trial = self.fit(np.flatnonzero(~is_held[sample.bag_of]), 1.0)
        rows = np.flatnonzero(is_held[sample.bag_of])
        before, after = (
            self.evidence(rows, 1.0, self.marginals(scorer)).stated
            for scorer in (self.blank, trial)
        )
        is_tried = is_held[:, None] & ~self.is_free
        weights = np.broadcast_to(sample.weights[:, None], is_tried.shape)

        def share(within: Flags) -> tuple[float, float]:
            return recorded_share(
                after[within],
                self.is_recorded[within],
                weights[within],
                training.recall,
            )

        hits, tried = share(is_tried)
        chance = (weights * self.is_recorded)[is_tried].sum() / max(
            1, weights[is_tried].sum()
        )
        progress.is_learned = bool(
            hits >= MIN_HITS and hits >= training.min_lift * chance * tried
        )
        overall = hits / max(1, tried)
        coverage = np.zeros(is_tried.shape, np.float32)
        is_cited = np.array([bool(bag.document) for bag in sample.bags])
        for cited in (True, False):
            for kind in np.unique(self.relations.kinds):
                within = (is_cited == cited)[:, None] & (self.relations.kinds == kind)
                hits, tried = share(within & is_tried)
                coverage[within] = (
                    (hits + DOUBT * overall) / (tried + DOUBT) / training.precision
                )
        coverage = coverage.clip(chance / training.max_stated, None).clip(1e-6, 1)
        if (held := is_tried & self.is_recorded).any():
            progress.held_out, progress.coverage = (
                int(held.sum()),
                float(coverage[held].mean()),
            )
            least = np.array([thresholds[kind] for kind in self.relations.kinds])
            progress.recall_before = float((before >= least)[held].mean())
            # The trial took the coverage for complete, so its scores are that much too low.
            progress.recall_after = float((after >= least * coverage)[held].mean())
        return coverage

    def triggers(
        self, marginals: Floats, thresholds: dict[str, float]
    ) -> dict[str, list[str]]:
        trees = self.sample.trees
        counts: dict[str, Counter[str]] = defaultdict(Counter)
        words = joining_words(trees, self.paths, self.blank.settings)
        for relation, rows, _ in self.relations.decode(marginals, thresholds):
            nodes = words[rows][trees.mention_at[words[rows]] < 0]
            counts[str(relation)].update(
                trees.words[node].lower() for node in nodes.tolist()
            )
        by_size = sorted(counts, key=lambda name: -counts[name].total())
        return {
            name: [w for w, _ in counts[name].most_common(6)]
            for name in by_size[:MOST_RELATIONS]
            if counts[name]
        }
