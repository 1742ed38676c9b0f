"""Predict with the weights of spaCy's tok2vec and parser, in a third of their time.

Thinc's layers keep what a backward pass needs, and pass a whole batch through memory at
each step. Here a distinct word is embedded once, and blocks of words stay in the cache.
"""

import re
from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import numpy as np
from spacy.pipeline._parser_internals.nonproj import DELIMITER, deprojectivize
from spacy.tokens import Doc
from thinc.api import Model

from ..blas import one_thread
from ..errors import UnsuitableError
from ..kernels._hashed import sum_rows
from ..kernels._parsing import Transitions, normalized_maxout
from ..kernels.arrays import Floats, Ints, distinct
from ..kernels.hashing import joined_keys
from .excerpts import Excerpt

ENCODER_BLOCK, PARSER_BLOCK = 384, 96  # words
LOOKAHEAD = 2  # words of the next sentence that a state's features reach
MOVES = "SDLRB"
ENCODER_LAYERS = re.compile(
    r"extract_features list2ragged (ints-getitem hashembed )+maxout layernorm dropout "
    r"ragged2list( expand_window maxout layernorm dropout)+"
)
Layer = Model[Any, Any]


class Encoder:
    """`MultiHashEmbed` without static vectors, and then `MaxoutWindowEncoder`."""

    def __init__(self, model: Layer) -> None:
        leaves = [node for node in model.walk(order="dfs_pre") if not node.layers]
        if not ENCODER_LAYERS.fullmatch(" ".join(leaf.name for leaf in leaves)):
            raise UnsuitableError(
                "`guspee_tok2vec` takes MultiHashEmbed without static vectors, and "
                "MaxoutWindowEncoder. Use spaCy's `tok2vec` for another model."
            )

        def named(name: str) -> list[Layer]:
            return [leaf for leaf in leaves if leaf.name == name]

        self.extractor, self.tables = leaves[0], named("hashembed")
        self.mixer, *self.layers = zip(named("maxout"), named("layernorm"), strict=True)
        self.reach: int = named("expand_window")[0].attrs["window_size"]

    def __call__(self, excerpts: Sequence[Excerpt]) -> list[Floats]:
        """Return the vectors of each excerpt's kept words."""
        attributes = [e.to_array(self.extractor.attrs["columns"]) for e in excerpts]
        rows, margin = np.concatenate(attributes), self.reach * len(self.layers)
        firsts, kinds = distinct(joined_keys("", len(rows), *rows.T))
        # As in Thinc, zeros keep the Docs apart. They follow the distinct words.
        sizes = [len(own) for own in attributes]
        gaps = margin * np.arange(1, len(sizes) + 1)
        sequence = np.full(len(rows) + gaps[-1] + margin, len(firsts))
        sequence[np.arange(len(rows)) + gaps.repeat(sizes)] = kinds
        with one_thread():
            words = self._embed(rows[firsts])
            vectors = np.empty((len(sequence) - 2 * margin, words.shape[1]), np.float32)
            for start, end in _blocks(len(vectors)):
                block = words[sequence[start : end + 2 * margin]]
                vectors[start:end] = self._encode(block.T.copy()).T
        starts = np.cumsum([0, *sizes[:-1]]) + gaps - margin
        return [vectors[a : a + n] for a, n in zip(starts.tolist(), sizes, strict=True)]

    def _embed(self, rows: Ints) -> Floats:
        words = np.zeros((len(rows) + 1, self.mixer[0].get_dim("nO")), np.float32)
        for start, end in _blocks(len(rows)):
            parts = [_looked_up(table, rows[start:end]) for table in self.tables]
            words[start:end] = _maxout(np.concatenate(parts, 1).T, *self.mixer).T
        return words

    def _encode(self, vectors: Floats) -> Floats:
        """A word is a column. Each layer drops those whose window is not whole."""
        for layer in self.layers:
            size = vectors.shape[1] - 2 * self.reach
            window = [vectors[:, i : i + size] for i in range(2 * self.reach + 1)]
            vectors = _maxout(np.concatenate(window), *layer)
            vectors += window[self.reach]
        return vectors


def _blocks(size: int) -> pairwise[tuple[int, int]]:
    """Cut evenly, as a short last block would cost nearly as much as a whole one."""
    count = -(-size // ENCODER_BLOCK)
    return pairwise([0, *(size * (i + 1) // count for i in range(count))])


def _looked_up(table: Any, rows: Ints) -> Floats:
    vectors, keys = table.get_param("E"), rows[:, table.attrs["column"]].copy()
    places = table.ops.hash(keys, table.attrs["seed"]) % len(vectors)
    offsets = np.arange(0, places.size + 1, places.shape[1])
    return sum_rows(vectors, places.ravel().view(np.int32), offsets)


def _maxout(inputs: Floats, maxout: Any, norm: Any) -> Floats:
    """With words in columns, every loop runs along rows, in vector instructions."""
    weights = maxout.get_param("W")
    pieces = weights.reshape(-1, len(inputs)) @ inputs
    return normalized_maxout(
        pieces.reshape(*weights.shape[:2], -1),
        maxout.get_param("b"),
        norm.get_param("G"),
        norm.get_param("b"),
    )


def affine(layer: Any, vectors: Floats) -> Floats:
    outputs: Floats = vectors @ layer.get_param("W").T
    outputs += layer.get_param("b")
    return outputs


class GreedyParser:
    """`TransitionBasedParser` with an upper layer and without extra state tokens."""

    def __init__(self, pipe: Any) -> None:
        model, self.pipe = pipe.model, pipe
        self.projection = model.get_ref("tok2vec").layers[-1]
        self.lower, self.upper = model.get_ref("lower"), model.get_ref("upper")
        if not (
            model.attrs["has_upper"]
            and self.lower.get_dim("nF") == 8
            and pipe.cfg["beam_width"] == 1
            and not pipe.cfg["learn_tokens"]
        ):
            raise UnsuitableError(
                "`guspee_parser` takes use_upper = true and extra_state_tokens = false. "
                "Use spaCy's `parser` for another model."
            )
        self._actions = np.empty(0, np.int8), np.zeros(1, np.uint64)
        self._lifts = False

    def __call__(
        self, excerpts: Sequence[Excerpt], vectors: Sequence[Floats]
    ) -> list[tuple[Ints, Ints]]:
        """Return the relative heads and the labels of each excerpt's kept words."""
        moves, labels = self._moves_and_labels()
        offsets = self.upper.get_param("b").copy()
        offsets[list(self.pipe.model.attrs["unseen_classes"])] = -np.inf
        bias = self.lower.get_param("b").ravel()
        padding = self.lower.get_param("pad").reshape(-1, len(bias))
        transitions = Transitions(
            moves, padding, bias, self.upper.get_param("W").T, offsets
        )
        with one_thread():
            parses = [
                self._parse(transitions, own, excerpt.marks.copy())
                for excerpt, own in zip(excerpts, vectors, strict=True)
            ]
        return [(heads, labels[actions]) for heads, actions in parses]

    def finish(self, doc: Doc) -> None:
        """Lower the arcs that training lifted, if its treebank had crossing ones."""
        if self._lifts:
            deprojectivize(doc)

    def _moves_and_labels(self) -> tuple[Ints, Ints]:
        """By action. One more label follows, for a root. Training adds actions."""
        system, strings = self.pipe.moves, self.pipe.vocab.strings
        if len(self._actions[0]) != system.n_moves:
            names = list(map(system.get_class_name, range(system.n_moves)))
            self._lifts = any(DELIMITER in name for name in names)
            labels = [strings.add(name[2:]) for name in names]
            self._actions = (
                np.array([MOVES.index(name[0]) for name in names], np.int8),
                np.array([*labels, 0], np.uint64),
            )
        return self._actions

    def _parse(self, transitions: Transitions, vectors: Floats, marks: Ints) -> Ints:
        weights = self.lower.get_param("W")
        weights = weights.reshape(-1, weights.shape[-1]).T
        cuts = [0]
        for start in (marks == 1).nonzero()[0].tolist():
            if min(start - cuts[-1], 2 * (len(marks) - start)) >= PARSER_BLOCK:
                cuts.append(start)
        parse = np.empty((2, len(marks)), np.int64)
        for start, end in pairwise([*cuts, len(marks)] if len(marks) else []):
            seen = slice(start, end + LOOKAHEAD)
            features = affine(self.projection, vectors[seen]) @ weights
            parse[:, start:end] = transitions.parse(features, marks[seen], end - start)
        return parse
