"""The event parser: a chooser for each stage, and a guide."""

from functools import partial
from typing import Any

import numpy as np
from thinc.api import Model

from ...events.schema import Schema
from ...kernels.arrays import check_keys
from ...learning.choices import Chooser
from . import anchors, arcs, reranker
from .parsing import Parse
from .settings import ParserSettings, ParserTraining
from .training import fit_corpus, stage_losses

STAGES = {
    "anchors": anchors.BITS,
    "arcs": arcs.BITS,
    "siblings": reranker.BITS,
    "reranker": reranker.BITS,
}


def build_event_parser(
    settings: ParserSettings, training: ParserTraining, guide: Model[Any, Any]
) -> Model[Any, Parse]:
    """guide: Another extractor's model, whose output has candidates and marginals."""
    refs: Any = {
        **{stage: Chooser(bits) for stage, bits in STAGES.items()},
        "guide": guide,
    }
    attrs = {
        "settings": settings,
        "schema": Schema(),
        "fit": partial(fit_corpus, training=training),
        "loss": partial(stage_losses, training),
        "check": _check,
    }
    layers, init = list(refs.values()), partial(_init, settings)
    return Model(
        "event_parser", forward, init=init, layers=layers, refs=refs, attrs=attrs
    )


def _init(settings: ParserSettings, model: Model[Any, Any], X: Any, Y: Any) -> None:
    model.attrs.update(settings=settings, schema=Y, lexicon=np.zeros(0, np.uint64))
    for stage in (*STAGES, "guide"):
        model.get_ref(stage).initialize(X, Y)


def forward(model: Model[Any, Any], inputs: Any, is_train: bool) -> tuple[Parse, Any]:
    parse = Parse(model, inputs[0], is_train=is_train)
    return parse, parse.backprop


def _check(model: Model[Any, Any]) -> None:
    check_keys("anchor stems", model.attrs["lexicon"])
    guide = model.get_ref("guide")
    if model.attrs["settings"].guided:
        guide.attrs["check"](guide)
        if guide.attrs["schema"].names != model.attrs["schema"].names:
            raise ValueError("the guide has other event types")
