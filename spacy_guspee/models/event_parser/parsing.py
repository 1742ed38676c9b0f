"""Run the trained stages over a batch of sentences."""

from collections import defaultdict
from typing import Any

import numpy as np
from thinc.api import Model

from ...events.schema import schema_from_json
from ...events.structures import Event
from ...kernels.arrays import Floats
from ...syntax.trees import Trees
from ..conditional.families import families_for
from ..conditional.features import Words
from .anchors import AnchorOptions, Anchors, proposed
from .arcs import Arcs, arc_choices
from .conversion import Converter, Frame
from .forest import Forest, Lists
from .guide import Marginals
from .reranker import Describer


def converter_for(model: Model[Any, Any], trees: Trees) -> Converter:
    return Converter(trees, families_for(schema_from_json(model.attrs["schema"])))


class Parse:
    """anchors: Given ones, to use instead of the classifier's."""

    def __init__(
        self, model: Model[Any, Any], trees: Trees, anchors: Anchors | None = None
    ) -> None:
        def weights(stage: str) -> Any:
            return model.get_ref(stage).get_param("W")

        settings, words = model.attrs["settings"], Words(trees)
        converter = converter_for(model, trees)
        reading = model.get_ref("guide"), np.arange(len(trees.documents))
        marginals = Marginals(converter, [reading] if settings.guided else [])
        if anchors is None:
            vertices = proposed(
                converter,
                model.attrs["lexicon"],
                marginals,
                settings.min_anchor_probability,
            )
            options = AnchorOptions(converter, words, vertices, marginals)
            anchors = options.likely(
                options.choices.scores(weights("anchors")),
                settings.min_anchor_probability,
            )
        arcs = Arcs(converter, anchors, settings)
        forest = Forest(
            arcs, arc_choices(arcs, words, marginals).scores(weights("arcs"))
        )
        describer = Describer(forest, words)
        sibling_scores = describer.sibling_features() @ weights("siblings")
        self.lists = forest.decode(settings, sibling_scores)
        choices = describer.choices(self.lists)
        self.probabilities = choices.probabilities(weights("reranker"))


def likely_events(
    lists: Lists, probabilities: Floats, threshold: float
) -> list[list[Event]]:
    """Score an event by the probability of the graphs with it, and of its types."""
    arcs = lists.forest.arcs
    vertices = arcs.anchors.vertices.tolist()
    types = dict(zip(vertices, arcs.anchors.types.tolist(), strict=True))
    shares = dict(zip(vertices, arcs.anchors.type_shares.tolist(), strict=True))

    def type_share(frame: Frame) -> float:
        share = shares[frame[0]]
        for _, core in frame[1]:
            if core[1]:
                share *= type_share(core)
        return float(share)

    graphs = np.flatnonzero(probabilities >= arcs.settings.min_graph_probability)
    components, masses = lists.components[graphs], probabilities[graphs]
    masses = masses / np.bincount(components, masses)[components]
    totals: dict[Frame, float] = defaultdict(float)
    for frames, mass in zip(lists.frames(graphs), masses.tolist(), strict=True):
        for frame in frames:
            totals[frame] += mass
    scores = {frame: total * type_share(frame) for frame, total in totals.items()}
    return arcs.converter.events(
        scores, types, max(threshold, arcs.settings.min_threshold)
    )
