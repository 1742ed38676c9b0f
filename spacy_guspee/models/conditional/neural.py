"""Score states and edges from a tok2vec's vectors."""

from collections.abc import Callable
from typing import Any

import numpy as np
from spacy.pipeline.tok2vec import Tok2VecListener
from thinc.api import Linear, Model

from ...events.anchors import DocText
from ...kernels.arrays import Floats, Ints
from ...learning.hashed import incidence
from ...syntax.excerpts import Excerpt
from ...syntax.trees import position
from .batch import Batch

WIDTH = 64


def NeuralScorer(tok2vec: Model[Any, Any]) -> Model[Batch, Floats]:
    """score = U[label] · relu(A v[trigger] + B v[argument]).

    A label is a type or a place. A type's argument is the trigger itself.
    """
    layers = [tok2vec, Linear(2 * WIDTH)]
    return Model("neural_scorer", forward, init=init, layers=layers, params={"U": None})


def init(model: Model[Any, Any], X: Any, Y: Any) -> None:
    """X: Some Docs. Y: The signatures."""
    tok2vec, projection = model.layers
    tok2vec.initialize(X=X)
    projection.set_dim("nI", tok2vec.get_dim("nO"))
    projection.initialize()
    model.set_param("U", model.ops.alloc2f(len(Y.type_keys) + len(Y.roles), WIDTH))


def forward(
    model: Model[Any, Any], batch: Batch, is_train: bool
) -> tuple[Floats, Callable[[Floats], None]]:
    tok2vec, projection = model.layers
    graph, docs, positions = batch.candidates, [], []
    for number, source in enumerate(map(DocText, batch.docs)):
        starts = np.asarray(source.starts)
        if isinstance(tok2vec, Tok2VecListener):  # it knows its batch by the Docs
            docs.append(source.doc)
        else:
            excerpt = Excerpt(source)
            docs += [excerpt.as_doc()] if len(excerpt.kept) else []
            starts = starts[excerpt.kept]
        positions.append(position(number, starts))
    tokens = np.concatenate(positions).searchsorted(graph.trees.positions, "right") - 1
    vectors, backprop_vectors = tok2vec(docs, is_train)
    projected, backprop_projection = projection(np.vstack(vectors), is_train)

    triggers, types = np.nonzero(batch.allowed)
    slots = np.append(
        np.flatnonzero(batch.allowed), np.arange(graph.n_typed, graph.n_slots)
    )
    heads = tokens[graph.words[np.append(triggers, graph.source)]]
    arguments = tokens[np.append(graph.words[triggers], graph.target_node)]
    labels = np.append(types, batch.allowed.shape[1] + graph.place)
    hidden = (projected[heads, :WIDTH] + projected[arguments, WIDTH:]).clip(min=0)
    U: Any = model.get_param("U")
    scores = np.zeros(graph.n_slots)
    scores[slots] = (hidden * U[labels]).sum(axis=1)

    def backprop(d_scores: Floats) -> None:
        d_slots = d_scores[slots, None].astype(np.float32)
        d_hidden = d_slots * U[labels] * (hidden > 0)
        model.inc_grad("U", _summed(d_slots * hidden, labels, len(U)))
        halves = [
            _summed(d_hidden, ends, len(projected)) for ends in (heads, arguments)
        ]
        d_vectors = backprop_projection(np.hstack(halves))
        backprop_vectors(np.split(d_vectors, np.cumsum(list(map(len, docs)))[:-1]))

    return scores, backprop


def _summed(rows: Floats, groups: Ints, size: int) -> Any:
    return incidence(groups, np.arange(len(groups)), size, len(groups)) @ rows
