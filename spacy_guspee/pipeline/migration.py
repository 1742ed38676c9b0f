"""Open the components that earlier releases stored.

Format 1 left the settings in the code. `format-1.json` has the values that give its output.
"""

import json
from importlib.resources import files
from typing import Any

import numpy as np
import srsly
from thinc.api import Model

from ..events.schema import EventType, Role, Schema
from ..learning.hashed import WEIGHTS

FORMAT_1_NAMES = {"hashed_linear": "protein_tagger"}  # of the models, then and now
LEARNED = ("lexicon", "fixed_weights", "prototypes", "stems", "dependencies")


def load_format_1(model: Model[Any, Any], stored: dict[str, Any]) -> None:
    frozen = json.loads(files(__package__).joinpath("format-1.json").read_bytes())
    old = {
        node["name"]: {key: srsly.msgpack_loads(value) for key, value in attrs.items()}
        for node, attrs in zip(stored["nodes"], stored["attrs"], strict=True)
    }
    root = old[stored["nodes"][0]["name"]]
    schema = _schema(root["schema"]) if "schema" in root else None
    model.initialize(Y=schema)
    # The layers with weights are the same, and those of modality and sites are new.
    params = [each for each in stored["params"] if each]
    if schema:
        params.append(_modality_params(model.get_ref("modality"), root.get("modality")))
        params.append({})
    layers = [layer for layer in model.walk(order="dfs_pre") if layer.param_names]
    for layer, own in zip(layers, params, strict=True):
        for name, weights in own.items():
            if weights is not None:
                layer.set_param(WEIGHTS if name == "W" else name, weights.copy())
    for layer in model.walk():
        attrs = old.get(layer.name, {})
        layer.attrs.update((key, attrs[key]) for key in LEARNED if key in attrs)
        if "schema" in attrs:
            layer.attrs["schema"] = _schema(attrs["schema"])
        if layer.name in frozen:
            values = frozen[layer.name] | json.loads(attrs.get("settings", "{}"))
            layer.attrs["settings"] = layer.attrs["settings"].stored(values)


def _schema(text: str) -> Schema:
    types, labels = json.loads(text)
    return Schema(
        tuple(
            EventType(name, tuple(Role(*role) for role in roles), sign)
            for name, roles, sign in types
        ),
        tuple(labels),
    )


def _modality_params(modality: Model[Any, Any], sparse: Any) -> dict[str, Any]:
    *_, linear = modality.walk()
    weights = np.zeros_like(linear.get_param(WEIGHTS))
    if sparse:
        weights[sparse[0]] = sparse[1]
    return {WEIGHTS: weights}
