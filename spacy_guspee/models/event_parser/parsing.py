"""Run the stages over a batch of sentences."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from thinc.api import Model

from ...kernels.arrays import Floats
from ...learning.choices import Choices, softmax
from ...learning.features import Words
from ...structure.assembly import assemble
from ...structure.signatures import signatures_for
from ...structure.table import EventTable
from ...syntax.trees import Trees
from .anchors import AnchorOptions, Anchors, proposed
from .arcs import Arcs, arc_choices
from .forest import Forest, Lists
from .guide import Guesses
from .reranker import Describer
from .vertices import Vertices


class Parse:
    """The model's output. anchors: Given ones, to use instead of the classifier's."""

    def __init__(
        self,
        model: Model[Any, Any],
        trees: Trees,
        anchors: Anchors | None = None,
        is_train: bool = False,
    ) -> None:
        self.stages: list[tuple[Choices, Floats]] = []
        self._backprops: list[Any] = []

        def scored(stage: str, choices: Choices) -> Floats:
            scores, backprop = model.get_ref(stage)(choices, is_train)
            self.stages.append((choices, scores))
            self._backprops.append(backprop)
            return scores

        settings, words = model.attrs["settings"], Words(trees)
        vertices = Vertices(trees, signatures_for(model.attrs["schema"]))
        reading = model.get_ref("guide"), np.arange(len(trees.documents))
        guesses = Guesses(vertices, [reading] if settings.guided else [])
        if anchors is None:
            least = settings.min_anchor_probability
            found = proposed(vertices, model.attrs["lexicon"], guesses, least)
            self.options = AnchorOptions(vertices, words, found, guesses)
            anchors = self.options.likely(
                scored("anchors", self.options.choices), least
            )
        arcs = Arcs(vertices, anchors, settings)
        forest = Forest(arcs, scored("arcs", arc_choices(arcs, words, guesses)))
        describer = Describer(forest, words)
        siblings = (
            model.get_ref("siblings").layers[0].predict(describer.sibling_features)
        )
        self.lists = forest.decode(settings, siblings)
        scores = scored("reranker", describer.choices(self.lists))
        self.probabilities = softmax(scores, self.lists.components, -np.inf)

    def backprop(self, gradients: Sequence[Floats]) -> None:
        for backprop, d_scores in zip(self._backprops, gradients, strict=True):
            backprop(d_scores)

    def events(self, threshold: float) -> EventTable:
        return likely_events(self.lists, self.probabilities, threshold)


def likely_events(lists: Lists, probabilities: Floats, threshold: float) -> EventTable:
    """Score an event by the probability of the graphs with it, and of its types."""
    arcs = lists.forest.arcs
    graphs = np.flatnonzero(probabilities >= arcs.settings.min_graph_probability)
    components, masses = lists.components[graphs], probabilities[graphs]
    masses = masses / np.bincount(components, masses)[components]
    table, owners, anchors = lists.unfold(graphs)
    own = np.append(arcs.anchors.type_shares[anchors], 1)
    levels = [own[rows] for rows in table.theme_chains()]
    of_chains = np.prod(levels, axis=0)
    of_cores = np.append(of_chains, 1)
    shares = of_cores[:-1] * of_cores[table.inner[:, 1:]].prod(axis=1)

    core_keys, keys = table.keys()
    _, firsts, events = np.unique(keys, return_index=True, return_inverse=True)
    _, rows, cores = np.unique(
        core_keys[firsts], return_index=True, return_inverse=True
    )
    merged = table.select(
        firsts, np.append(rows[cores[events]], -1)[table.inner[firsts]]
    )
    merged.scores = (
        np.bincount(events, masses[owners] * table.scores) * shares[firsts]
    ).clip(max=1)
    return assemble(merged, rows[cores], max(threshold, arcs.settings.min_threshold))
