"""The HMM's four log-linear distributions, as a Thinc layer (section 3.5).

Each is a table whose rows are softmaxes. The fixed weights of NULL words, protein
RAISING and prototypes stand outside them, as potentials: inside a softmax, the
learned weights soon cancel them. An anchored model also has the first two in its
transitions, which keeps event states from spreading beyond the prototypes.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from scipy.special import log_softmax
from thinc.api import Model

from ...kernels.arrays import Flags, Floats
from .chart import Slots
from .states import NULL, PROTEIN, RAISING, States


class Tables(NamedTuple):
    words: Floats  # [word label, stem]
    dependencies: Floats  # [edge label, dependency]
    governing: Floats  # [word label, edge label]
    holding: Floats  # [edge label, word label]


class Features(NamedTuple):
    learned: dict[str, Flags]  # by table: where a feature has a weight to learn
    fixed: Tables  # inside the softmax
    potentials: Tables  # outside it


class FixedWeights(NamedTuple):
    null: float
    raise_protein: float
    raise_event: float
    prototype: float


def features(
    states: States, weights: FixedWeights, is_prototype: Flags, n_dependencies: int
) -> Features:
    """is_prototype: [word label, stem]."""
    basics = np.array([word.basic for word in states.words])
    is_raised = np.array([word.raised for word in states.words])
    raises_protein = is_raised & (basics == PROTEIN)
    plain_word = (basics != NULL) & ~is_raised
    roles = np.array([edge.role for edge in states.edges])
    plain_edge = (roles != NULL) & (roles != RAISING)
    learned = {
        "words": np.ones(is_prototype.shape, bool),
        "dependencies": np.outer(plain_edge, np.ones(n_dependencies, bool)),
        "governing": np.outer(plain_word, plain_edge) & states.may_govern,
        "holding": np.outer(plain_edge, plain_word) & states.may_hold,
    }
    zeros = Tables(**{name: np.zeros(table.shape) for name, table in learned.items()})
    null_words = weights.null * (basics == NULL)
    by_word = null_words + weights.raise_protein * raises_protein
    by_edge = weights.raise_protein * np.array(
        [edge.raises == PROTEIN for edge in states.edges]
    )
    to_word = weights.raise_event * (is_raised & ~raises_protein)
    to_edge = weights.null * (roles == NULL)
    if states.anchored:
        to_word, to_edge = to_word + null_words, to_edge + by_edge
    fixed = zeros._replace(
        governing=np.where(states.may_govern, to_edge, -np.inf),
        holding=np.where(states.may_hold, to_word, -np.inf),
    )
    potentials = zeros._replace(
        words=by_word[:, None] + weights.prototype * is_prototype,
        governing=zeros.governing + by_edge,
    )
    return Features(learned, fixed, potentials)


def Distributions() -> Model[Features, Tables]:
    return Model("distributions", forward, params=dict.fromkeys(Tables._fields))


def forward(
    model: Any, features: Features, is_train: bool
) -> tuple[Tables, Callable[[Tables], None]]:
    log_probs = Tables._make(
        log_softmax(
            np.where(features.learned[name], model.get_param(name), 0) + fixed, axis=1
        )
        for name, fixed in features.fixed._asdict().items()
    )

    def backprop(d_log_probs: Tables) -> None:
        for name, table, d_table in zip(
            Tables._fields, log_probs, d_log_probs, strict=True
        ):
            d_logits = d_table - np.exp(table) * d_table.sum(axis=1, keepdims=True)
            model.inc_grad(name, d_logits * features.learned[name])

    return Tables._make(
        map(np.add, log_probs, features.potentials, strict=True)
    ), backprop


def slot_scores(states: States, log_probs: Tables) -> Slots:
    """Return the chart's scores, with a row for each stem and for each dependency."""
    edge, word = np.nonzero(states.may_hold)
    return Slots(
        log_probs.governing[states.may_govern],
        log_probs.words.T,
        log_probs.dependencies[edge].T + log_probs.holding[edge, word],
    )


def table_counts(states: States, counts: Slots) -> Tables:
    """Sum the slots' counts for each entry of the tables: `slot_scores` in reverse."""
    edge, _ = np.nonzero(states.may_hold)
    governing, holding = (
        np.zeros(states.may_govern.shape),
        np.zeros(states.may_hold.shape),
    )
    governing[states.may_govern] = counts.governing
    holding[states.may_hold] = counts.edges.sum(axis=0)
    dependencies = np.zeros((len(states.edges), len(counts.edges)))
    np.add.at(dependencies, edge, counts.edges.T)
    return Tables(counts.words.T, dependencies, governing, holding)
