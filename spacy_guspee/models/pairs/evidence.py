"""Distant supervision by flat facts: one loss for any coverage.

A bag is the mention pairs of two names: those in one document if the database cites it,
and otherwise all that are left. It states a label with the chance q, a noisy-or over its
pairs. The database then records it with the chance c, the coverage.
"""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ...database.decisions import Decision
from ...database.pairs import Pair
from ...events.relations import COMPLEX, GENERAL, Relation
from ...events.structures import name_key
from ...kernels.arrays import Flags, Floats, Ints
from ...learning.hashed import incidence
from .relations import EFFECT, Relations
from .settings import PairTraining

UNCITED = ""
Claim = tuple[Pair, bool | None]  # with a decision, if it is one
SURE = 1 - 1e-4


class Bag(NamedTuple):
    source: str
    target: str
    document: str


class Claims:
    """A database's pairs and a curator's decisions, by their names."""

    def __init__(
        self, pairs: Sequence[Pair], decisions: Sequence[Decision] = ()
    ) -> None:
        self._claims: dict[tuple[str, str], list[Claim]] = defaultdict(list)
        claims: list[Claim] = [(pair, None) for pair in set(pairs)]
        for source, (aspect, sign), target, is_accepted, document, _ in decisions:
            cited = (document,) if document else ()
            claims.append(
                (Pair(source, frozenset([aspect]), sign, target, cited), is_accepted)
            )
        for pair, verdict in claims:
            names = name_key(pair.source), name_key(pair.target)
            for key in {names, names[::-1] if COMPLEX in pair.aspects else names}:
                self._claims[key].append((pair, verdict))
        self.size = len(claims)
        self.cited = {document for pair, _ in claims for document in pair.documents}

    def on(self, bag: Bag) -> Sequence[Claim]:
        return self._claims.get(bag[:2], ())

    def labels(
        self, bags: Sequence[Bag], relations: Relations
    ) -> tuple[Flags, Flags, Flags]:
        """Flag the [bag, label] that are recorded, that say nothing either way, and rejected."""
        is_recorded, is_free, is_rejected = np.zeros(
            (3, len(bags), len(relations)), bool
        )
        for row, bag in enumerate(bags):
            for pair, verdict in self.on(bag):
                column = relations.columns.get(Relation(min(pair.aspects), pair.sign))
                is_here = bag.document in pair.documents or not pair.documents
                if len(pair.aspects) > 1:
                    is_free[row] |= [
                        aspect in pair.aspects for aspect, _ in relations.listed
                    ]
                elif column is not None and verdict is False:
                    is_rejected[row, column] |= is_here
                elif column is not None:
                    (is_recorded if is_here or not bag.document else is_free)[
                        row, column
                    ] = True
        is_recorded, is_free = (
            (flags & ~is_rejected) @ relations.implies > 0
            for flags in (is_recorded, is_free)
        )
        # "A activates B" adds nothing beside "A increases the expression of B".
        is_general = relations.aspect_of == GENERAL
        is_specific = is_recorded @ ((relations.kinds == EFFECT) & ~is_general)
        is_idle = is_recorded & is_general & is_specific[:, None]
        is_recorded &= ~is_idle
        is_free |= is_idle | (is_recorded.sum(axis=0) == 0)
        return is_recorded, is_free & ~is_recorded, is_rejected


class Evidence:
    """Holds how well each pair explains its bag, so that a batch may hold any pairs."""

    def __init__(
        self,
        bags: Ints,
        is_recorded: Flags,
        coverage: Floats,
        weights: Floats,
        marginals: Floats,
        relations: Relations,
        training: PairTraining,
    ) -> None:
        """bags, marginals: By pair. The rest is by bag, or by [bag, label]."""
        self.bags, self.is_recorded, self.coverage = bags, is_recorded, coverage
        self.weights, self.relations, self.training = weights, relations, training
        sizes = np.bincount(bags, minlength=len(weights)).clip(min=1)
        self.shares = sizes[:, None] ** (training.independence - 1)
        self.logs = self._log_missed(marginals)
        self.totals = (
            incidence(bags, np.arange(len(bags)), len(weights), len(bags)) @ self.logs
        )

    def _log_missed(self, marginals: Floats) -> Floats:
        return np.log1p(-SURE * (marginals @ self.relations.implies))

    @property
    def stated(self) -> Floats:
        """[bag, label]"""
        return -np.expm1(self.shares * self.totals)

    def loss(self, rows: Ints, scores: Floats) -> tuple[float, Floats]:
        """Return minus the log likelihood of these pairs' bags, and its gradient."""
        marginals = self.relations.marginals(scores)
        logs, (bags, own) = (
            self._log_missed(marginals),
            np.unique(self.bags[rows], return_inverse=True),
        )
        self.totals[bags] += incidence(
            own, np.arange(len(rows)), len(bags), len(rows)
        ) @ (logs - self.logs[rows])
        self.logs[rows] = logs
        missed = np.exp(self.shares[bags] * self.totals[bags].clip(max=0))
        is_recorded, weights = self.is_recorded[bags], self.weights[bags, None]
        slopes = np.where(
            is_recorded, 1 - self.training.unstated, -SURE * self.coverage[bags]
        )
        chances = np.where(is_recorded, self.training.unstated, 1) + slopes * (
            1 - missed
        )
        d_totals = weights * slopes * missed * self.shares[bags] / chances
        d_marginals = (-SURE * d_totals[own] / np.exp(logs)) @ self.relations.implies.T
        return float(-(weights * np.log(chances)).sum()), self.relations.backprop(
            marginals, d_marginals
        )


def recorded_share(
    stated: Floats, is_recorded: Flags, weights: Floats, recall: float
) -> tuple[float, float]:
    """Return the recorded among the likeliest labels that reach a recall, and their number."""
    order = np.argsort(-stated, kind="stable")
    hits = (weights * is_recorded)[order].cumsum()
    if not is_recorded.any():
        return 0, 0
    last = hits.searchsorted(recall * hits[-1])
    return hits[last], weights[order[: last + 1]].sum()
