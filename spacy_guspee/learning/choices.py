"""Log-linear choices over hashed features."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_matrix, hstack

from ..kernels.arrays import Flags, Floats, Ints
from ..kernels.hashing import columns_of

ITERATIONS = 40
MIN_COUNT = 2  # of a feature that gets a weight
TYPICAL_VARIANCE = 0.05  # of one choice; sets the scale on which a weight is searched
MIN_PROBABILITY = 1e-4


def log_odds(probabilities: Floats) -> Floats:
    clipped = probabilities.clip(MIN_PROBABILITY, 1 - MIN_PROBABILITY)
    return np.log(clipped / (1 - clipped))


def binned(values: Floats) -> Ints:
    return np.floor(values.clip(-6, 5)).astype(np.int64) + 6


def valued(features: Iterable[tuple[Ints, Floats]], bits: int) -> csr_matrix:
    """Return real-valued features. Each is given as a key and a value for every row."""
    keys, values = (np.stack(side, axis=1) for side in zip(*features, strict=True))
    offsets = np.arange(len(keys) + 1) * keys.shape[1]
    return csr_matrix(
        (values.ravel().astype(np.float32), columns_of(keys.ravel(), bits), offsets),
        shape=(len(keys), 1 << bits),
    )


def both(first: csr_matrix, second: csr_matrix) -> csr_matrix:
    """Return the sum. Unlike `+`, this spends no time on merging equal columns."""
    wide = hstack([first, second], format="csr")
    columns = wide.indices & (first.shape[1] - 1)
    return csr_matrix((wide.data, columns, wide.indptr), shape=first.shape)


def log_totals(scores: Floats, groups: Ints, rest: Floats) -> Floats:
    """Log-sum-exp by group. Each group has one more score, in `rest`."""
    tops = rest.copy()
    np.maximum.at(tops, groups, scores)
    sums = np.bincount(groups, np.exp(scores - tops[groups]), len(rest))
    return tops + np.log(sums + np.exp(rest - tops))


def softmax(scores: Floats, groups: Ints, rest: float) -> Floats:
    rests = np.full(groups.max(initial=-1) + 1, rest, float)
    return np.exp(scores - log_totals(scores.astype(float), groups, rests)[groups])


@dataclass
class Choices:
    """Options in groups, of which one is chosen.

    parts: [option, row of features]. None if each option has its own row.
    rest: The score of choosing no option: 0, or -inf if one must be chosen.
    """

    features: csr_matrix
    groups: Ints
    rest: float = 0
    parts: csr_matrix | None = None
    offsets: Floats | float = 0

    def scores(self, weights: Floats) -> Floats:
        scores = self.features @ weights
        return (scores if self.parts is None else self.parts @ scores) + self.offsets

    def probabilities(self, weights: Floats) -> Floats:
        return softmax(self.scores(weights), self.groups, self.rest)

    def select(self, options: Flags) -> "Choices":
        """Keep some options, of choices without parts or offsets."""
        return Choices(self.features[options], self.groups[options], self.rest)

    def fit(self, is_right: Flags, l2: float) -> Floats:
        """Return the weights that make each group's right options likeliest."""
        from scipy.optimize import minimize  # slow to import

        weights = np.zeros(self.features.shape[1], np.float32)
        counts = np.bincount(self.features.indices, minlength=len(weights))
        used = np.flatnonzero(counts >= MIN_COUNT)
        if not len(used):
            return weights
        features = self.features[:, used]
        compact = Choices(features, self.groups, self.rest, self.parts, self.offsets)
        squares = np.bincount(features.indices, features.data**2, len(used))
        scales = (l2 + TYPICAL_VARIANCE * squares) ** -0.5
        has_right = np.bincount(self.groups, is_right) > 0
        rest = np.where(np.bincount(self.groups) > 0, self.rest, 0.0)
        right_rest = np.where(has_right, -np.inf, 0.0)

        def objective(point: Floats) -> tuple[float, Floats]:
            trial = point * scales
            scores = compact.scores(trial.astype(np.float32)).astype(float)
            right, groups = scores[is_right], self.groups[is_right]
            totals = log_totals(scores, self.groups, rest)
            right_totals = log_totals(right, groups, right_rest)
            d_scores = np.exp(scores - totals[self.groups])
            d_scores[is_right] -= np.exp(right - right_totals[groups])
            if self.parts is not None:
                d_scores = self.parts.T @ d_scores
            gradient = features.T @ d_scores.astype(np.float32) + l2 * trial
            loss = (totals - right_totals).sum() + l2 / 2 * trial @ trial
            return float(loss), gradient * scales

        options = {"maxiter": ITERATIONS, "maxcor": 5}
        found = minimize(
            objective, np.zeros(len(used)), jac=True, method="L-BFGS-B", options=options
        )
        weights[used] = found.x * scales
        return weights

    def cross_validate(
        self, is_right: Flags, folds: Ints, l2: float
    ) -> tuple[Floats, Floats]:
        """Return the weights from all folds, and each fold's scores from the rest."""
        scores = np.zeros(len(folds))
        for fold in np.unique(folds):
            held = folds == fold
            weights = self.select(~held).fit(is_right[~held], l2)
            scores[held] = self.features[held] @ weights
        return self.fit(is_right, l2), scores
