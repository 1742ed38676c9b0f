"""Check that loaded weights fit their model, before any code computes with them.

Each check imports its own model, so that a pipeline loads no other.
"""

from typing import Any

import numpy as np
from thinc.api import Model

from ..events.schema import schema_from_json


def check_weights(model: Model[Any, Any], name: str) -> None:
    """Raise if a part is missing or does not fit. A user's own model goes unchecked."""
    if model.name != name:
        raise ValueError(f"the weights are for {model.name}")
    if name in CHECKS:
        CHECKS[name](model)
    if modality := model.attrs.get("modality"):
        from ..models.modality.pairs import BITS

        columns, values = modality
        _check_array("modality columns", columns, "i", (len(values),))
        _check_floats("modality weights", values, (len(columns),))
        if not ((columns >= 0) & (columns < 1 << BITS)).all():
            raise ValueError("a modality column is out of range")


def _check_array(name: str, array: Any, kind: str, shape: tuple[int, ...]) -> None:
    if not isinstance(array, np.ndarray) or array.dtype.kind != kind:
        raise ValueError(f"the {name} have the wrong type")
    if array.shape != shape:
        raise ValueError(f"the {name} have the shape {array.shape}, not {shape}")


def _check_floats(name: str, array: Any, shape: tuple[int, ...]) -> None:
    _check_array(name, array, "f", shape)
    if not np.isfinite(array).all():
        raise ValueError(f"the {name} are not all finite")


def _check_param(layer: Model[Any, Any], name: str, *shape: int) -> None:
    if not layer.has_param(name):
        raise ValueError(f"the weights {name} are missing")
    _check_floats(f"weights {name}", layer.get_param(name), shape)


def _check_keys(name: str, keys: Any) -> None:
    _check_array(name, keys, "u", (len(keys),))
    if (keys[1:] < keys[:-1]).any():
        raise ValueError(f"the {name} are out of order")


def _count_types(model: Model[Any, Any]) -> int:
    return len(schema_from_json(model.attrs["schema"]).types)


def _check_conditional(model: Model[Any, Any]) -> None:
    from ..models.conditional.features import BITS

    _check_param(model.layers[0], "W", 1 << BITS)
    stems, scores = model.attrs["lexicon"]
    _check_keys("stems", stems)
    _check_array("trigger scores", scores, "f", (len(stems), _count_types(model)))
    if not (scores < np.inf).all():
        raise ValueError("a trigger score is NaN or infinite")


def _check_paper(model: Model[Any, Any]) -> None:
    from ..models.paper.vocabulary import model_features

    for name in ("stems", "dependencies"):
        _check_keys(name, model.attrs[name])
    for name, learned in model_features(model).learned.items():
        _check_param(model.layers[0], name, *learned.shape)


def _check_event_parser(model: Model[Any, Any]) -> None:
    from ..models.event_parser import anchors, arcs, reranker

    n_types = _count_types(model)
    if not model.attrs["is_trained"]:
        return
    _check_keys("anchor stems", model.attrs["lexicon"])
    for stage, bits in (
        ("anchors", anchors.BITS),
        ("arcs", arcs.BITS),
        ("siblings", reranker.BITS),
        ("reranker", reranker.BITS),
    ):
        _check_param(model.get_ref(stage), "W", 1 << bits)
    if model.attrs["settings"].guided:
        _check_conditional(model.get_ref("guide"))
        if _count_types(model.get_ref("guide")) != n_types:
            raise ValueError("the guide has other event types")


def _check_protein_tagger(model: Model[Any, Any]) -> None:
    from ..models.proteins.features import BITS
    from ..models.proteins.model import TAGS

    _check_param(model, "W", 1 << BITS, len(TAGS))


CHECKS = {
    "guspee_conditional": _check_conditional,
    "guspee_paper": _check_paper,
    "event_parser": _check_event_parser,
    "hashed_linear": _check_protein_tagger,
}
