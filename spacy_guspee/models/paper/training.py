"""Feature-rich EM under virtual evidence (sections 3.1 and 3.5)."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from scipy.optimize import minimize
from thinc.api import Model

from ..._dp import MAX_TRACKED
from ...errors import InputError
from ...kernels.arrays import Floats
from ...learning.optimizer import logger
from ...learning.supervision import Supervision
from ...syntax.trees import Trees
from .chart import Condensed, build_chart
from .distributions import Features, Tables, slot_scores, table_counts
from .evidence import pair_evidence
from .vocabulary import columns, model_features, model_states, set_vocabulary

M_STEP_ITERATIONS = 30


def train(
    model: Model[Any, Any],
    trees: Trees,
    supervision: Supervision,
    *,
    passes: int,
    kappa: float,
    l2: float,
    max_proteins: int,
) -> None:
    """Start from blank weights. Each pass logs minus the objective before it."""
    if any(events is not None for events in supervision.annotations):
        raise InputError(
            "The paper's model reads no annotations. Use the default preset."
        )
    if not 2 <= max_proteins <= MAX_TRACKED:
        raise InputError(f"max_proteins must be from 2 to {MAX_TRACKED}.")
    everything = Condensed(trees)
    n_proteins = np.bincount(everything.sentences, everything.is_protein)
    # A lone protein meets no evidence, so there EM would only cluster common words.
    has_pairs = ((n_proteins >= 2) & (n_proteins <= max_proteins)).any()
    min_proteins = 2 if supervision.facts and has_pairs else 1
    condensed = Condensed(
        trees, (min_proteins <= n_proteins) & (n_proteins <= max_proteins)
    )
    if not len(condensed.nodes):
        raise InputError(
            f"The paper's model learns from sentences with at most {max_proteins} "
            "proteins, and the text has none. Add text, or use the default preset."
        )
    with_prototypes = {name for _, name in supervision.prototypes}
    model.attrs["schema"] = supervision.schema
    model.attrs["anchored"] = with_prototypes.issuperset(supervision.schema.names)
    states = model_states(model)
    set_vocabulary(model, trees, condensed.nodes, supervision.prototypes)
    features = model_features(model)
    layer: Any = model.layers[0]
    for name, learned in features.learned.items():
        layer.set_param(name, np.zeros(learned.shape))
    evidence = None
    if supervision.facts:
        evidence = pair_evidence(states, supervision.facts, trees, condensed, kappa)
    layout = slot_scores(states, layer.predict(features))
    chart = build_chart(
        states, condensed, layout, *columns(model, trees, condensed.nodes), evidence
    )

    for number in range(1, passes + 1):
        posterior = chart.inside_outside(
            slot_scores(states, layer.predict(features)).flat()
        )
        loss = l2 / 2 * np.square(_weights(layer)).sum() - posterior.log_totals.sum()
        maximize(
            layer, features, table_counts(states, layout.like(posterior.counts)), l2
        )
        logger.info(f"EM, pass {number}: loss {loss:,.2f}")


def maximize(
    layer: Model[Any, Any], features: Features, counts: Tables, l2: float
) -> None:
    """The M step. L-BFGS starts from the current weights, so it can only improve them."""
    start = _weights(layer)
    # Common words curve the loss far more than rare ones; rescale to even that out.
    scale = np.concatenate([(table + l2 + 1).ravel() for table in counts]) ** -0.5

    def loss_and_gradient(step: Floats) -> tuple[float, Floats]:
        loss, gradient = expected_loss(
            layer, features, counts, l2, start + scale * step
        )
        return loss, scale * gradient

    options = {"maxiter": M_STEP_ITERATIONS, "maxcor": 5}
    result = minimize(
        loss_and_gradient, 0 * start, jac=True, method="L-BFGS-B", options=options
    )
    _set_weights(layer, start + scale * result.x)


def expected_loss(
    layer: Model[Any, Any],
    features: Features,
    counts: Tables,
    l2: float,
    weights: Floats,
) -> tuple[float, Floats]:
    """Return minus the expected log probability and prior, and its gradient."""
    _set_weights(layer, weights)
    log_probs, backprop = layer.begin_update(features)
    backprop(Tables._make(-table for table in counts))
    gradient = _flat(map(layer.get_grad, Tables._fields))
    loss = l2 / 2 * weights @ weights
    for table, log_prob in zip(counts, log_probs, strict=True):
        loss -= table[table > 0] @ log_prob[table > 0]
    return float(loss), gradient + l2 * weights


def _weights(layer: Model[Any, Any]) -> Floats:
    return _flat(map(layer.get_param, Tables._fields))


def _flat(tables: Iterable[Any]) -> Floats:
    return np.concatenate([table.ravel() for table in tables])


def _set_weights(layer: Any, weights: Floats) -> None:
    for name in Tables._fields:
        old = layer.get_param(name)
        layer.set_param(name, weights[: old.size].reshape(old.shape))
        layer.set_grad(name, np.zeros(old.shape))
        weights = weights[old.size :]
