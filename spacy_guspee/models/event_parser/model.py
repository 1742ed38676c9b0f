"""The event parser as a Thinc model: trees in, events out."""

from collections.abc import Callable
from typing import Any

from thinc.api import Model

from ...events.structures import Event
from ...learning.hashed import HashedLinear
from ...syntax.trees import Trees
from .. import no_backprop
from ..conditional.model import build_conditional_model
from .parsing import Parse, likely_events
from .settings import ParserSettings
from .teacher import GUIDE_PASSES
from .training import train

STAGES = ("anchors", "arcs", "siblings", "reranker")


def build_event_parser(
    settings: ParserSettings,
) -> Model[tuple[Trees, float], list[list[Event]]]:
    layers: dict[str, Any] = {stage: HashedLinear() for stage in STAGES}
    layers["guide"] = build_conditional_model(GUIDE_PASSES)
    attrs = {"passes": 1, "train": train, "settings": settings}
    return Model(
        "event_parser", forward, layers=list(layers.values()), refs=layers, attrs=attrs
    )


def forward(
    model: Model[Any, Any], inputs: tuple[Trees, float], is_train: bool
) -> tuple[list[list[Event]], Callable[..., None]]:
    trees, threshold = inputs
    if not model.attrs["is_trained"]:
        return [[] for _ in trees.texts], no_backprop
    parse = Parse(model, trees)
    return likely_events(parse.lists, parse.probabilities, threshold), no_backprop
