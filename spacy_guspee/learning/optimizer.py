"""The optimizer of every model but the paper's, and a loop that drives it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from logging import getLogger
from typing import Any

import numpy as np
from thinc.api import Model, Optimizer, set_dropout_rate

from ..kernels._hashed import adagrad_step
from ..kernels.arrays import Floats
from ..settings import Settings
from .hashed import WEIGHTS

# Below spaCy's own logger, so that `spacy train --verbose` shows it.
logger = getLogger("spacy.guspee")
# From a batch and the model's output, to the loss and its gradient for `backprop`.
Loss = Callable[[Any, Any], tuple[float, Any]]


class AdaGrad(Optimizer):
    """AdaGrad with averaged weights, and an L2 prior centred on the starting weights.

    L2: Its weight at each step.
    initial_squares: Slows the features that are seen little.
    dense_scale: Scales the rate of weights that are not hashed, such as a CNN's.
    recency: The average weighs step t by about t to this power.
    """

    def __init__(
        self,
        learn_rate: float,
        L2: float,
        initial_squares: float,
        dense_scale: float = 1,
        recency: float = 2,
    ) -> None:
        super().__init__(learn_rate, L2=L2)
        self.initial_squares, self.dense_scale = initial_squares, dense_scale
        self.recency = recency
        self.state: dict[Any, tuple[Floats, Floats]] = {}

    def __call__(
        self, key: Any, weights: Any, gradient: Any, *, lr_scale: float = 1.0
    ) -> Any:
        averages: Any = self.averages
        if key not in self.state:
            self.state[key] = (
                weights.copy(),
                np.full(weights.shape, self.initial_squares, np.float32),
            )
            averages[key] = weights.copy()
        start, squares = self.state[key]
        rate = (
            self.learn_rate * lr_scale * (1 if key[1] == WEIGHTS else self.dense_scale)
        )
        self.nr_update[key] += 1
        share = (self.recency + 1) / (self.recency + self.nr_update[key])
        weights, gradient = map(np.ascontiguousarray, (weights, gradient))
        arrays = weights, gradient, squares, averages[key], start
        w, g, s, a, w0 = (array.reshape(-1) for array in arrays)
        adagrad_step(w, g, s, a, w0, rate, self.L2, share)
        return weights, gradient


@dataclass(frozen=True, eq=False)
class Schedule(Settings):
    learn_rate: float = 0.27
    L2: float = 1.0  # for the whole corpus
    initial_squares: float = 20.0
    dropout: float = 0.3


def fit(
    model: Model[Any, Any],
    batches: Sequence[Any],
    loss: Loss,
    passes: int,
    schedule: Schedule,
    name: str = "",
) -> None:
    """Make passes over prepared batches, and leave the model with its averaged weights.

    name: Log each pass's loss under it.
    """
    L2 = schedule.L2 / max(1, len(batches))
    optimizer = AdaGrad(schedule.learn_rate, L2, schedule.initial_squares)
    set_dropout_rate(model, schedule.dropout)
    for number in range(1, passes + 1):
        total = 0.0
        # spaCy's training seeds NumPy's global generator.
        for batch in map(
            batches.__getitem__, np.random.permutation(len(batches)).tolist()
        ):
            output, backprop = model.begin_update(batch)
            value, gradient = loss(batch, output)
            backprop(gradient)
            model.finish_update(optimizer)
            total += value
        if name and batches:
            logger.info(f"{name}, pass {number}: loss {total:,.2f}")
    set_dropout_rate(model, 0.0)
    layers = {layer.id: layer for layer in model.walk()}
    for (layer, param), average in (optimizer.averages or {}).items():
        layers[layer].set_param(param, average)
