"""The paper's model. EM trains it, so it has no gradient."""

from functools import partial
from typing import Any

import numpy as np
from thinc.api import Model

from ...events.schema import Schema
from ...kernels.arrays import check_array, check_keys
from .chart import Condensed, Slots, build_chart
from .decoding import Parse
from .distributions import Distributions, FixedWeights, slot_scores
from .training import train
from .vocabulary import columns, model_features, model_states


def build_paper_model(fixed: FixedWeights, **training: Any) -> Model[Any, Parse]:
    attrs = {
        "schema": Schema(),
        "anchored": False,  # format 1 stored no such key, and needs this value
        "fixed_weights": list(fixed),
        "training": training,
        "fit": partial(train, **training),
        "check": _check,
    }
    return Model("guspee_paper", forward, layers=[Distributions()], attrs=attrs)


def forward(model: Model[Any, Any], inputs: Any, is_train: bool) -> tuple[Parse, Any]:
    trees = inputs[0]
    states, condensed = model_states(model), Condensed(trees)
    shared = slot_scores(states, model.layers[0].predict(model_features(model)))
    stems, dependencies = columns(model, trees, condensed.nodes)
    # Each word gets slots of its own, so that the counts spell out its label.
    scores = Slots(shared.governing, shared.words[stems], shared.edges[dependencies])
    rows = np.arange(len(stems))
    chart = build_chart(states, condensed, scores, rows, rows)
    return Parse(states, trees, condensed, chart, scores), None


def _check(model: Model[Any, Any]) -> None:
    for name in ("stems", "dependencies"):
        check_keys(name, model.attrs[name])
    for name, learned in model_features(model).learned.items():
        check_array(name, model.layers[0].get_param(name), learned.shape)
