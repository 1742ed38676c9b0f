"""Log-linear choices over hashed features: the chart of a model without structure."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from thinc.api import Model
lazy from scipy.sparse import csr_matrix, hstack

from ..kernels.arrays import Flags, Floats, Ints, maxima
from ..kernels.hashing import columns_of
from .hashed import HashedLinear
from .optimizer import Schedule, fit

MIN_PROBABILITY = 1e-4
BATCHES = 32  # in a pass, however large the corpus
type Sparse = csr_matrix  # a dataclass reads its annotations, which would import SciPy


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
    tops = np.maximum(rest, maxima(scores, groups, len(rest)))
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

    features: Any
    groups: Ints
    rest: float = 0
    parts: Sparse | None = None
    priors: Floats | None = None
    is_right: Any = None  # by option, for training

    def select(self, options: Ints) -> Choices:
        parts = None if self.parts is None else self.parts[options]
        rows = options if parts is None else np.unique(parts.indices)
        return replace(
            self,
            features=self.features[rows],
            groups=np.unique(self.groups[options], return_inverse=True)[1],
            parts=None if parts is None else parts[:, rows],
            priors=None if self.priors is None else self.priors[options],
            is_right=self.is_right[options],
        )

    def loss(self, scores: Floats) -> tuple[float, Floats]:
        """Return minus the log probability of choosing a right option, or none if none is."""
        scores, groups = scores.astype(float), self.groups[self.is_right]
        sizes = np.bincount(self.groups)
        totals = log_totals(scores, self.groups, np.where(sizes > 0, self.rest, 0.0))
        right_rest = np.where(
            np.bincount(groups, minlength=len(sizes)) > 0, -np.inf, 0.0
        )
        right_totals = log_totals(scores[self.is_right], groups, right_rest)
        d_scores = np.exp(scores - totals[self.groups])
        d_scores[self.is_right] -= np.exp(scores[self.is_right] - right_totals[groups])
        return float((totals - right_totals).sum()), d_scores


def Chooser(bits: int) -> Model[Choices, Floats]:
    """Scores each option."""
    return Model("chooser", forward, init=_init, layers=[HashedLinear(bits)])


def _init(model: Model[Any, Any], X: Any, Y: Any) -> None:
    model.layers[0].initialize()


def forward(
    model: Model[Any, Any], choices: Choices, is_train: bool
) -> tuple[Floats, Callable[[Floats], None]]:
    parts, priors = choices.parts, choices.priors
    scores, backprop_features = model.layers[0](choices.features, is_train)

    def backprop(d_scores: Floats) -> None:
        backprop_features(d_scores if parts is None else parts.T @ d_scores)

    scores = scores if parts is None else parts @ scores
    return scores if priors is None else priors + scores, backprop


def fit_chooser(
    chooser: Model[Any, Any],
    choices: Choices,
    passes: int,
    schedule: Schedule,
    usable: Flags | None = None,
) -> None:
    """Train from blank weights, on the usable options."""
    options = (
        np.arange(len(choices.groups)) if usable is None else np.flatnonzero(usable)
    )
    shares = (choices.groups[options] % BATCHES == n for n in range(BATCHES))
    batches = [choices.select(options[share]) for share in shares if share.any()]
    chooser.initialize()
    fit(chooser, batches, Choices.loss, passes, schedule)
