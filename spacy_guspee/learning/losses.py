"""Losses on a chart's marginals. Each returns its gradient with respect to the scores."""

from functools import cached_property

import numpy as np

from .._dp import Chart, Posterior
from ..kernels.arrays import Flags, Floats, Ints

# Added to the score of a labelled slot, it leaves no weight to a labelling without it.
CLAMP = 50.0


class Marginals:
    """A chart under some scores."""

    def __init__(self, chart: Chart, scores: Floats) -> None:
        self.chart, self.scores = chart, scores

    @cached_property
    def posterior(self) -> Posterior:
        return self.chart.inside_outside(self.scores)

    @property
    def counts(self) -> Floats:
        return self.posterior.counts


def cross_entropy(
    marginals: Marginals, target: Floats, weights: Floats, trees: Ints
) -> tuple[float, Floats]:
    """Return minus the expected log probability of labellings with the target marginals.

    weights: By tree of the chart. trees: By slot, its tree.
    """
    weighted = weights[trees] * target
    used = np.flatnonzero(weighted)
    loss = (
        weights @ marginals.posterior.log_totals
        - marginals.scores[used] @ weighted[used]
    )
    return float(loss), weights[trees] * marginals.counts - weighted


def partial_likelihood(
    marginals: Marginals, is_gold: Flags, is_free: Flags
) -> tuple[float, Floats]:
    """Return minus the log probability of the gold slots, with any free ones and no other."""
    log_gold, counts = marginals.scores[is_gold].sum(), is_gold
    if is_free.any():
        clamp = np.select([is_gold, is_free], [CLAMP, 0], -np.inf)
        clamped = marginals.chart.inside_outside(marginals.scores + clamp)
        log_gold, counts = (
            clamped.log_totals.sum() - CLAMP * is_gold.sum(),
            clamped.counts,
        )
    return float(
        marginals.posterior.log_totals.sum() - log_gold
    ), marginals.counts - counts
