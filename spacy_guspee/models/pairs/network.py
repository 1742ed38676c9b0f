"""A small network that convolves each tree, and scores a pair from its ends and its path."""

from collections.abc import Callable
from typing import Any

import numpy as np
from thinc.api import Dropout, Linear, Model, Relu, chain, residual, zero_init

from ...blas import SteadyOps
from ...kernels.arrays import Floats, Ints, check_array
from ...learning.hashed import KnownFeatures, drop_entries
from .graphs import BITS, NEIGHBOURS, PLACES, Graph, graph_of
from .relations import Relations, relations_for
from .words import PairWords

WIDTH, DEPTH, HIDDEN = 64, 3, 128
DROPOUT = 0.15
FLOOR = -5.0  # spares three pairs in five, and loses one fact in a thousand
PIECE_PAIRS = 1024  # at once, which bounds the memory and suits the cache


class Network:
    """Its outputs are those of `relations`.

    columns: The hashed features that it embeds.
    floor: It is asked only about the pairs that the linear model scores above this.
    """

    def __init__(
        self, relations: Relations, columns: Ints, floor: float = FLOOR
    ) -> None:
        self.relations, self.known = relations, KnownFeatures(columns, BITS)
        self.model, self.floor = (
            _model(len(columns), len(relations.output_names)),
            floor,
        )

    def read(self, graph: Graph) -> Graph:
        return graph._replace(
            words=self.known(graph.words), pairs=self.known(graph.pairs)
        )

    def predict(self, words: PairWords, rows: Ints) -> Floats:
        outputs = np.empty((len(rows), len(self.relations.output_names)), np.float32)
        for start in range(0, len(rows), PIECE_PAIRS):
            piece = slice(start, start + PIECE_PAIRS)
            graph = graph_of(words.select(rows[piece]))
            outputs[piece] = self.model.predict(self.read(graph))
        return outputs

    def scale(self, factor: float) -> None:
        last = self.model.layers[-1].layers[-1]
        for name in last.param_names:
            last.set_param(name, last.get_param(name) * factor)

    def stored(self) -> dict[str, Any]:
        return {
            "aspects": self.relations.aspects,
            "floor": self.floor,
            "columns": self.known.columns.astype(np.uint32),
            "weights": [layer.get_param(name) for layer, name in self.parameters()],
        }

    @classmethod
    def from_stored(cls, stored: dict[str, Any]) -> Network:
        KnownFeatures.check(stored["columns"], BITS)
        relations = relations_for(tuple(stored["aspects"]))
        network = cls(relations, stored["columns"], float(stored["floor"]))
        for (layer, name), weights in zip(
            network.parameters(), stored["weights"], strict=True
        ):
            check_array("weights", weights, layer.get_param(name).shape)
            layer.set_param(name, weights.copy())  # as read, it cannot be trained
        return network

    def parameters(self) -> list[tuple[Model[Any, Any], str]]:
        return [(each, name) for each in self.model.walk() for name in each.param_names]


def _model(n_features: int, n_outputs: int) -> Model[Graph, Floats]:
    """The weights start at zero, so that loading draws no random numbers."""

    def block(n_out: int, n_in: int, **options: Any) -> Any:
        return Relu(n_out, n_in, init_W=zero_init, **options)

    convolutions = [
        block(WIDTH, NEIGHBOURS * WIDTH, normalize=True, dropout=DROPOUT)
        for _ in range(DEPTH)
    ]
    head: Model[Any, Any] = chain(
        Dropout(DROPOUT),
        block(HIDDEN, (PLACES + 1) * WIDTH),
        residual(block(HIDDEN, HIDDEN)),
        Linear(n_outputs, HIDDEN, init_W=zero_init),
    )
    params: Any = {"E": np.zeros((n_features, WIDTH), np.float32)}
    model: Model[Any, Any] = Model(
        "pair_network", _forward, layers=[*convolutions, head], params=params
    )
    ops = SteadyOps()
    for layer in model.walk():
        layer.ops = ops
    for layer in model.layers:
        layer.initialize()
    return model


def _forward(
    model: Model[Any, Any], graph: Graph, is_train: bool
) -> tuple[Floats, Callable[[Floats], None]]:
    *convolutions, head = model.layers
    words: Any = graph.words
    pairs: Any = graph.pairs
    if is_train:
        words, pairs = (drop_entries(own.matrix(), DROPOUT) for own in (words, pairs))
    embeddings = model.get_param("E")
    vectors, callbacks = words @ embeddings, []
    for layer in convolutions:
        change, callback = layer(graph.neighbours(vectors), is_train)
        vectors += change / 2
        if is_train:
            callbacks.append(callback)
    placed = np.hstack([pairs @ embeddings, graph.places(vectors)])
    outputs, backprop_head = head(placed, is_train)

    def backprop(d_outputs: Floats) -> None:
        d_pairs, d_placed = np.hsplit(backprop_head(d_outputs), [WIDTH])
        d_vectors = graph.places.backprop(d_placed)
        for callback in reversed(callbacks):
            d_vectors += graph.neighbours.backprop(callback(d_vectors / 2))
        model.inc_grad("E", words.T @ d_vectors + pairs.T @ d_pairs)

    return outputs, backprop
