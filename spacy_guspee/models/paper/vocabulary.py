"""The stems and dependencies that the HMM emits. All rare ones share a last column."""

from collections.abc import Collection
from typing import Any

import numpy as np
from thinc.api import Model

from ...kernels.arrays import Ints, look_up
from ...kernels.hashing import hashes
from ...syntax.trees import Trees
from .distributions import Features, FixedWeights, features
from .states import States, WordLabel, states_for


def set_vocabulary(
    model: Model[Any, Any],
    trees: Trees,
    nodes: Ints,
    prototypes: Collection[tuple[str, str]],
) -> None:
    model.attrs["prototypes"] = sorted(prototypes)
    prototype_stems = hashes(stem for stem, _ in prototypes)
    model.attrs["stems"] = np.union1d(
        _repeated(trees.stem_hashes[nodes]), prototype_stems
    )
    model.attrs["dependencies"] = _repeated(trees.label_hashes[nodes])


def _repeated(values: Ints) -> Ints:
    distinct, counts = np.unique(values, return_counts=True)
    return distinct[counts > 1]


def columns(model: Model[Any, Any], trees: Trees, nodes: Ints) -> tuple[Ints, Ints]:
    """Return each node's column among the stems, and among the dependencies."""
    stems, dependencies = model.attrs["stems"], model.attrs["dependencies"]
    return (
        look_up(stems, trees.stem_hashes[nodes]) % (len(stems) + 1),
        look_up(dependencies, trees.label_hashes[nodes]) % (len(dependencies) + 1),
    )


def model_states(model: Model[Any, Any]) -> States:
    return states_for(model.attrs["schema"], model.attrs["anchored"])


def model_features(model: Model[Any, Any]) -> Features:
    states = model_states(model)
    stems = model.attrs["stems"]
    is_prototype = np.zeros((len(states.words), len(stems) + 1), bool)
    for stem, name in model.attrs["prototypes"]:
        is_prototype[
            states.words.index(WordLabel(name)), look_up(stems, hashes([stem]))
        ] = True
    weights = FixedWeights(*model.attrs["fixed_weights"])
    return features(states, weights, is_prototype, len(model.attrs["dependencies"]) + 1)
