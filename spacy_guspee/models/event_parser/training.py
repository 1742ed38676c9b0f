"""Train the stages in turn, each on what the one before says of unseen sentences."""

from collections.abc import Iterator
from dataclasses import asdict, replace
from functools import partial
from typing import Any

import numpy as np
from thinc.api import Model

from ...errors import InputError
from ...kernels.arrays import Flags, Floats, Ints
from ...learning.choices import Choices, fit_chooser
from ...learning.features import Words
from ...learning.supervision import Supervision
from ...structure.signatures import signatures_for
from ...syntax.trees import Trees
from .anchors import AnchorOptions, Anchors, lexicon_keys, proposed
from .arcs import Arcs, arc_choices
from .forest import Forest
from .guide import Guesses
from .labels import Labels
from .parsing import Parse
from .reranker import Describer
from .settings import ParserTraining
from .teacher import fitted, with_taught_events
from .vertices import Vertices

RUN_LENGTH = 50  # annotated sentences, so that few documents are in two folds


def fit_corpus(
    model: Model[Any, Any],
    trees: Trees,
    supervision: Supervision,
    *,
    training: ParserTraining,
) -> Any:
    model.attrs["training"] = asdict(training)
    taught = with_taught_events(model.get_ref("guide"), trees, supervision, training)
    stages = Stages(model, trees, taught, training)
    stages.fit_parser(stages.fit_anchors())
    return model.attrs["loss"]


def stage_losses(
    training: ParserTraining, parse: Parse, supervision: Supervision
) -> tuple[float, list[Floats]]:
    """Sum the losses of the anchors, the arcs and the reranker, over annotated Docs."""
    lists, arcs = parse.lists, parse.lists.forest.arcs
    labels = Labels(arcs.vertices, supervision)
    answers = (
        labels.of_anchors(parse.options),
        labels.of_arcs(arcs),
        labels.of_graphs(lists, labels.gains(lists, training.answer_cost)),
    )
    total, gradients = 0.0, []
    for (choices, scores), (is_right, is_labelled) in zip(
        parse.stages, answers, strict=True
    ):
        labelled = replace(choices, is_right=is_right).select(
            np.flatnonzero(is_labelled)
        )
        gradients.append(np.zeros(len(scores)))
        loss, gradients[-1][is_labelled] = labelled.loss(scores[is_labelled])
        total += loss
    return total, gradients


class Stages:
    def __init__(
        self,
        model: Model[Any, Any],
        trees: Trees,
        supervision: Supervision,
        training: ParserTraining,
    ) -> None:
        self.model, self.training, self.words = model, training, Words(trees)
        self.vertices = Vertices(trees, signatures_for(supervision.schema))
        self.labels = Labels(self.vertices, supervision)
        self.folds = _sentence_folds(trees, self.labels.gold.words, training.folds)
        guided = model.attrs["settings"].guided
        readings = self._held_out_guides(trees, supervision)
        self.guesses = Guesses(self.vertices, readings if guided else [])
        if guided:
            fitted(model.get_ref("guide"), trees, supervision)

    def _held_out_guides(
        self, trees: Trees, supervision: Supervision
    ) -> Iterator[tuple[Model[Any, Any], Ints]]:
        for fold in np.unique(self.folds):
            seen = trees.select(np.flatnonzero(self.folds != fold))
            guide = fitted(self.model.get_ref("guide"), seen, supervision)
            yield guide, np.flatnonzero(self.folds == fold)

    def _folds_of(self, vertices: Ints) -> Ints:
        return self.folds[self.vertices.trees.sentences[self.vertices.node(vertices)]]

    def _fit(
        self,
        stage: str,
        choices: Choices,
        labels: tuple[Flags, Flags],
        folds: Ints | None = None,
    ) -> Floats:
        """Fit a stage to all its labels. Return each fold's scores from the other folds."""
        chooser, (choices.is_right, is_labelled) = self.model.get_ref(stage), labels
        schedule = replace(self.training, L2=self.training.stage_L2[stage])
        fit = partial(fit_chooser, chooser, choices, self.training.passes, schedule)
        scores = np.zeros(len(is_labelled))
        for fold in () if folds is None else np.unique(folds):
            fit(is_labelled & (folds != fold))
            scores[folds == fold] = chooser.predict(choices)[folds == fold]
        fit(is_labelled)
        return scores

    def fit_anchors(self) -> Anchors:
        """Train the classifier. Return its cross-validated anchors."""
        gold, found = self.labels.anchors.vertices, []
        least = self.model.attrs["settings"].min_anchor_probability
        keys = lexicon_keys(self.vertices, gold)
        for fold in np.unique(self.folds):
            lexicon = np.unique(keys[self._folds_of(gold) != fold])
            some = proposed(self.vertices, lexicon, self.guesses, least)
            found.append(some[self._folds_of(some) == fold])
        self.model.attrs["lexicon"] = np.unique(keys)
        options = AnchorOptions(
            self.vertices, self.words, np.concatenate(found), self.guesses
        )
        folds = self._folds_of(options.vertices)[options.groups]
        scores = self._fit(
            "anchors", options.choices, self.labels.of_anchors(options), folds
        )
        return options.likely(scores, least)

    def fit_parser(self, anchors: Anchors) -> None:
        """Train the arcs, the siblings and the reranker."""
        settings, labels = self.model.attrs["settings"], self.labels
        arcs = Arcs(self.vertices, anchors.union(labels.anchors), settings)
        choices, of_arcs = (
            arc_choices(arcs, self.words, self.guesses),
            labels.of_arcs(arcs),
        )
        forest = Forest(
            arcs, self._fit("arcs", choices, of_arcs, self._folds_of(arcs.heads))
        )
        describer = Describer(forest, self.words)

        # Among the first-order graphs, prefer those with the fewest wrong arcs.
        features = describer.sibling_features
        lists = forest.decode(
            replace(settings, decoders=["1N"]), np.zeros(features.shape[0])
        )
        choices = Choices(
            features, lists.components, -np.inf, lists.has_siblings, lists.scores
        )
        values = lists.has_arc @ np.where(of_arcs[0][forest.rows], 1.0, -1.0)
        self._fit("siblings", choices, labels.of_graphs(lists, values))

        lists = forest.decode(
            settings, self.model.get_ref("siblings").layers[0].predict(features)
        )
        values = labels.gains(lists, self.training.answer_cost)
        self._fit("reranker", describer.choices(lists), labels.of_graphs(lists, values))


def _sentence_folds(trees: Trees, anchor_nodes: Ints, count: int) -> Ints:
    """Deal out runs of sentences, so that each fold has its share of every corpus."""
    annotated = np.unique(trees.sentences[anchor_nodes])
    if len(annotated) < count:
        raise InputError(
            f"The event parser cross-validates, so it needs events in at least {count} "
            f"sentences, and found them in {len(annotated)}. Add more documents."
        )
    runs = count * max(1, len(annotated) // (count * RUN_LENGTH))
    starts = annotated[np.arange(1, runs) * len(annotated) // runs]
    return starts.searchsorted(np.arange(len(trees.documents)), "right") % count
