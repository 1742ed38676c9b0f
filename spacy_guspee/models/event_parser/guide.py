"""What the conditional model, trained alongside, believes of anchors and arcs."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from thinc.api import Model

from ...kernels.arrays import Floats, Ints, look_up
from ...kernels.hashing import joined_keys
from ...learning.choices import MIN_PROBABILITY
from .vertices import ENTITY, Vertices


class Guesses:
    """The guide's marginals. Zero for whatever the guide does not propose.

    readings: Pairs of a conditional model and the sentences that it is to read.
    """

    def __init__(
        self, numbering: Vertices, readings: Iterable[tuple[Model[Any, Any], Ints]]
    ) -> None:
        parts: list[tuple[Ints, Floats]] = [(np.zeros(0, np.uint64), np.zeros(0))]
        for guide, sentences in readings:
            for batch in numbering.trees.batches(sentences):
                parts += _read(numbering, guide, batch)
        keys, values = map(np.concatenate, zip(*parts, strict=True))
        kept = np.flatnonzero(values > MIN_PROBABILITY)
        kept = kept[np.argsort(keys[kept])]
        self._keys, self._values = keys[kept], np.append(values[kept], 0)

    def of_anchors(self, vertices: Ints) -> Floats:
        return self._of(vertices)

    def of_types(self, vertices: Ints, types: Ints) -> Floats:
        return self._of(vertices, types)

    def of_arcs(self, heads: Ints, places: Ints, dependents: Ints) -> Floats:
        return self._of(heads, places, dependents)

    def _of(self, *columns: Ints) -> Floats:
        return self._values[look_up(self._keys, _keys(*columns))]


def _keys(*columns: Ints) -> Ints:
    return joined_keys("guide", len(columns[0]), *columns)


def _read(
    numbering: Vertices, guide: Model[Any, Any], sentences: Ints
) -> list[tuple[Ints, Floats]]:
    trees = numbering.trees
    nodes = trees.nodes_of(sentences)
    parse = guide.predict((trees.select(sentences), ()))
    found = parse.candidates
    typed, linked = found.split(parse.counts)
    anchors = numbering.vertex(nodes[found.words], found.signature)
    rows, types = np.nonzero(typed)
    dependents = numbering.vertex(
        nodes[found.target_node], np.append(found.signature, ENTITY)[found.inner]
    )
    return [
        (_keys(anchors), typed.sum(axis=1)),
        (_keys(anchors[rows], types), typed[rows, types]),
        (_keys(anchors[found.source], found.place, dependents), linked),
    ]
