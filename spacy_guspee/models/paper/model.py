"""The paper's model: trees in, events out."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from thinc.api import Model

from ...events.schema import schema_from_json
from ...events.structures import Event
from ...syntax.trees import Trees
from .. import no_backprop
from .chart import Condensed, Slots, build_chart
from .decoding import decode
from .distributions import Distributions, FixedWeights, slot_scores
from .states import states_for
from .training import train
from .vocabulary import columns, model_features


def build_paper_model(
    fixed: FixedWeights, *, passes: int, **training: Any
) -> Model[tuple[Trees, float], list[list[Event]]]:
    attrs = {
        "fixed_weights": list(fixed),
        "passes": passes,
        "train": partial(train, passes=passes, **training),
    }
    return Model("guspee_paper", forward, layers=[Distributions()], attrs=attrs)


def forward(
    model: Model[Any, Any], inputs: tuple[Trees, float], is_train: bool
) -> tuple[list[list[Event]], Callable[..., None]]:
    trees, threshold = inputs
    states = states_for(schema_from_json(model.attrs["schema"]))
    condensed = Condensed(trees)
    shared = slot_scores(states, model.layers[0].predict(model_features(model)))
    stems, dependencies = columns(model, trees, condensed.nodes)
    # Each word gets slots of its own, so that the counts spell out its label.
    scores = Slots(shared.governing, shared.words[stems], shared.edges[dependencies])
    rows = np.arange(len(stems))
    chart = build_chart(states, condensed, scores, rows, rows)
    return decode(states, trees, condensed, chart, scores, threshold), no_backprop
