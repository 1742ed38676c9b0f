"""The default model: a scorer of states and edges, under a chart."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from thinc.api import Model

from ...events.schema import Schema
from ...kernels.arrays import Floats, check_array, check_keys
from ...learning.hashed import HashedLinear
from ...structure.signatures import signatures_for
from .batch import Batch, Parse, parse_promising
from .features import BITS
from .objective import Objective
from .settings import ConditionalSettings, TrainingSettings
from .training import fit_corpus
lazy from .neural import NeuralScorer


def build_conditional_model(
    passes: int,
    settings: ConditionalSettings,
    training: TrainingSettings,
    tok2vec: Model[Any, Any] | None = None,
) -> Model[Any, Parse]:
    scorer: Model[Any, Any] = Model("scorer", score, layers=[HashedLinear(BITS)])
    if tok2vec:
        scorer.layers.append(NeuralScorer(tok2vec))
    attrs = {
        "settings": settings,
        "schema": Schema(),
        "can_continue": not tok2vec,
        "fit": partial(fit_corpus, passes=passes, training=training),
        "loss": Objective(training),
        "check": _check,
    }
    refs: Any = {"scorer": scorer, "linear": scorer.layers[0]}
    init = partial(_init, settings)
    return Model(
        "guspee_conditional",
        forward,
        init=init,
        layers=[scorer],
        refs=refs,
        attrs=attrs,
    )


def _init(
    settings: ConditionalSettings, model: Model[Any, Any], X: Any, Y: Any
) -> None:
    """X: Some Docs. Y: The schema."""
    lexicon = [np.zeros(0, np.uint64), np.zeros((0, len(Y.types)))]
    model.attrs.update(settings=settings, schema=Y, lexicon=lexicon)
    for layer in model.get_ref("scorer").layers:
        layer.init(layer, X=X, Y=signatures_for(Y))


def forward(model: Model[Any, Any], inputs: Any, is_train: bool) -> tuple[Parse, Any]:
    """inputs: A Batch, or trees and their Docs. The gradient is that of the scores."""
    scorer = model.get_ref("scorer")
    if not (is_train or isinstance(inputs, Batch) or (inputs[1] and scorer.layers[1:])):
        return parse_promising(model, inputs[0]), None
    batch = inputs if isinstance(inputs, Batch) else Batch(model, *inputs)
    scores, backprop = scorer(batch, is_train)
    return Parse(batch.candidates, scores, model.attrs["settings"], batch), backprop


def score(
    scorer: Model[Any, Any], batch: Batch, is_train: bool
) -> tuple[Floats, Callable[[Floats], None]]:
    linear, *neural = scorer.layers
    results = [linear(batch.features, is_train)]
    results += [layer(batch, is_train) for layer in neural if batch.docs]

    def backprop(d_scores: Floats) -> None:
        for _, backprop_layer in results:
            backprop_layer(d_scores)

    return sum((scores for scores, _ in results), batch.priors), backprop


def _check(model: Model[Any, Any]) -> None:
    stems, scores = model.attrs["lexicon"]
    check_keys("stems", stems)
    shape = len(stems), len(model.attrs["schema"].types)
    check_array("trigger scores", np.where(scores == -np.inf, 0, scores), shape)
