"""The default model: trees in, events out."""

from collections.abc import Callable
from functools import partial
from typing import Any

from thinc.api import Model

from ...events.structures import Event
from ...learning.hashed import HashedLinear
from ...syntax.trees import Trees
from .. import no_backprop
from .batch import infer
from .decoding import decode
from .settings import ConditionalSettings
from .training import train


def build_conditional_model(
    passes: int,
) -> Model[tuple[Trees, float], list[list[Event]]]:
    attrs = {
        "passes": passes,
        "settings": ConditionalSettings(),
        "can_continue": True,
        "train": partial(train, passes=passes),
    }
    return Model("guspee_conditional", forward, layers=[HashedLinear()], attrs=attrs)


def forward(
    model: Model[Any, Any], inputs: tuple[Trees, float], is_train: bool
) -> tuple[list[list[Event]], Callable[..., None]]:
    trees, threshold = inputs
    return decode(*infer(model, trees), threshold, model.attrs["settings"]), no_backprop
