"""Train the stages in turn, each on what the one before says of unseen sentences."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np
from thinc.api import Model

from ...errors import InputError
from ...kernels.arrays import Flags, Floats, Ints
from ...learning.choices import Choices
from ...learning.supervision import Supervision
from ...syntax.trees import Trees
from ..conditional.features import Words
from .anchors import AnchorOptions, Anchors, gold_anchors, lexicon_keys, proposed
from .arcs import Arcs, arc_choices
from .conversion import GoldGraph
from .forest import Forest, Lists
from .guide import Marginals
from .parsing import converter_for
from .reranker import Describer
from .teacher import fitted_guide, with_taught_events

FOLDS = 5
ANCHOR_L2, ARC_L2, SIBLING_L2, RERANKER_L2 = 5.0, 10.0, 10.0, 10.0
# An answer raises F1 if it is right more often than F1 / 2, which is about this.
ANSWER_COST = 0.3


def train(
    model: Model[Any, Any], trees: Trees, supervision: Supervision
) -> Iterator[float]:
    """Start blank. The one pass trains every stage, and yields the reranker's loss."""
    model.attrs.update(schema=supervision.schema.to_json(), is_trained=False)

    def passes() -> Iterator[float]:
        training = Training(model, trees, with_taught_events(trees, supervision))
        yield training.fit_parser(training.fit_anchors())

    return passes()


class Training:
    def __init__(
        self, model: Model[Any, Any], trees: Trees, supervision: Supervision
    ) -> None:
        model.attrs["schema"] = supervision.schema.to_json()
        self.model, self.settings = model, model.attrs["settings"]
        self.converter, self.words = converter_for(model, trees), Words(trees)
        self.gold = GoldGraph(self.converter, supervision.annotations)
        self.gold_anchors = gold_anchors(self.gold)
        anchored = self.converter.node(self.gold_anchors.vertices)
        self.folds = _sentence_folds(trees, anchored)
        readings = self._held_out_guides(trees, supervision)
        self.marginals = Marginals(
            self.converter, readings if self.settings.guided else []
        )
        if self.settings.guided:
            fitted_guide(trees, supervision, model.get_ref("guide"))

    def _held_out_guides(
        self, trees: Trees, supervision: Supervision
    ) -> Iterator[tuple[Model[Any, Any], Ints]]:
        for fold in np.unique(self.folds):
            held = self.folds == fold
            seen = trees.select(np.flatnonzero(~held))
            # Documents outside the trees must not reach the guide's lexicon.
            documents = set(seen.documents.tolist())
            annotations = [
                events if number in documents else []
                for number, events in enumerate(supervision.annotations)
            ]
            guide = fitted_guide(seen, replace(supervision, annotations=annotations))
            yield guide, np.flatnonzero(held)

    def _folds_of(self, vertices: Ints) -> Ints:
        return self.folds[self.converter.trees.sentences[self.converter.node(vertices)]]

    def _keep(self, stage: str, weights: Any) -> None:
        self.model.get_ref(stage).set_param("W", weights)

    def fit_anchors(self) -> Anchors:
        """Train the classifier. Return its cross-validated anchors."""
        gold, least = self.gold_anchors, self.settings.min_anchor_probability
        keys, found = lexicon_keys(self.converter, gold.vertices), []
        for fold in np.unique(self.folds):
            lexicon = np.unique(keys[self._folds_of(gold.vertices) != fold])
            vertices = proposed(self.converter, lexicon, self.marginals, least)
            found.append(vertices[self._folds_of(vertices) == fold])
        vertices = np.concatenate(found)
        options = AnchorOptions(self.converter, self.words, vertices, self.marginals)
        weights, scores = options.choices.cross_validate(
            options.are_gold(gold), self._folds_of(vertices)[options.groups], ANCHOR_L2
        )
        self.model.attrs["lexicon"] = np.unique(keys)
        self._keep("anchors", weights)
        return options.likely(scores, least)

    def fit_parser(self, anchors: Anchors) -> float:
        """Train the arcs, the siblings and the reranker. Return the reranker's loss."""
        anchors = anchors.union(self.gold_anchors)
        arcs = Arcs(self.converter, anchors, self.settings)
        is_gold = arcs.are_gold(self.gold)
        weights, scores = arc_choices(arcs, self.words, self.marginals).cross_validate(
            is_gold, self._folds_of(arcs.heads), ARC_L2
        )
        self._keep("arcs", weights)
        forest = Forest(arcs, scores)
        describer = Describer(forest, self.words)
        sibling_scores = self._fit_siblings(describer, is_gold[forest.rows])
        lists = forest.decode(self.settings, sibling_scores)
        choices = describer.choices(lists)
        is_best = _are_best(lists, gains(lists, self.gold))
        weights = choices.fit(is_best, RERANKER_L2)
        self._keep("reranker", weights)
        self.model.attrs["is_trained"] = True
        right = np.bincount(lists.components, choices.probabilities(weights) * is_best)
        return float(-np.log(right).sum())

    def _fit_siblings(self, describer: Describer, is_gold: Flags) -> Floats:
        """Among the first-order graphs, prefer those with the fewest wrong arcs."""
        forest, features = describer.forest, describer.sibling_features()
        first_order = replace(self.settings, decoders=["1N"])
        lists = forest.decode(first_order, np.zeros(features.shape[0]))
        is_best = _are_best(lists, lists.has_arc @ np.where(is_gold, 1.0, -1.0))
        weights = Choices(
            features, lists.components, -np.inf, lists.has_siblings, lists.scores
        ).fit(is_best, SIBLING_L2)
        self._keep("siblings", weights)
        return features @ weights


def gains(lists: Lists, gold: GoldGraph) -> Floats:
    """Return what each graph adds to the corpus's event F1, to first order."""
    return np.array(
        [
            len(gold.frames.intersection(frames)) - ANSWER_COST * len(frames)
            for frames in lists.frames(np.arange(len(lists)))
        ]
    )


def _are_best(lists: Lists, values: Floats) -> Flags:
    best = np.full(lists.forest.size, -np.inf)
    np.maximum.at(best, lists.components, values)
    return values >= best[lists.components] - 1e-6


def _sentence_folds(trees: Trees, anchor_nodes: Ints) -> Ints:
    """Cut the corpus into runs of sentences, with as many annotated ones in each."""
    annotated = np.unique(trees.sentences[anchor_nodes])
    if len(annotated) < FOLDS:
        raise InputError(
            f"The event parser cross-validates, so it needs events in at least {FOLDS} "
            f"sentences, and found them in {len(annotated)}. Add more documents."
        )
    starts = annotated[np.arange(1, FOLDS) * len(annotated) // FOLDS]
    return starts.searchsorted(np.arange(len(trees.documents)), "right")
