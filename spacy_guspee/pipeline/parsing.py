"""spaCy's tok2vec, parser and lemmatizer, with quicker ways to predict.

The first two read folded words, and pass over spaces.
"""

from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import Any

import numpy as np
from spacy.attrs import LEMMA, ORTH
from spacy.pipeline import DependencyParser, EditTreeLemmatizer, Tok2Vec
from spacy.tokens import Doc

from ..events.anchors import DocText
from ..kernels.arrays import Floats, Ints
from ..syntax.excerpts import Excerpt
from ..syntax.network import Encoder, GreedyParser


class FoldedTok2Vec(Tok2Vec):
    @cached_property
    def encoder(self) -> Encoder:
        return Encoder(self.model)

    def predict(self, docs: Iterable[Doc]) -> list[Floats]:
        excerpts = [Excerpt(DocText(doc)) for doc in docs]
        tensors = []
        for excerpt, own in zip(excerpts, self.encoder(excerpts), strict=True):
            tensors.append(np.zeros((len(excerpt.doc), own.shape[1]), np.float32))
            tensors[-1][excerpt.kept] = own
        return tensors


class FoldedParser(DependencyParser):
    @cached_property
    def greedy(self) -> GreedyParser:
        return GreedyParser(self)

    def predict(self, docs: Sequence[Doc]) -> list[tuple[Excerpt, tuple[Ints, Ints]]]:
        excerpts = [Excerpt(DocText(doc)) for doc in docs]
        tensors = self.model.get_ref("tok2vec").layers[0].predict(docs)
        vectors = [own[e.kept] for e, own in zip(excerpts, tensors, strict=True)]
        return list(zip(excerpts, self.greedy(excerpts, vectors), strict=True))

    def set_annotations(
        self, docs: Iterable[Doc], parses: list[tuple[Excerpt, tuple[Ints, Ints]]]
    ) -> None:
        for excerpt, parse in parses:
            excerpt.set_parse(*parse)
            self.greedy.finish(excerpt.doc)


class QuickLemmatizer(EditTreeLemmatizer):
    """Applies each word's best edit, or else keeps the word. It makes no Token objects."""

    def predict(self, docs: Iterable[Doc]) -> list[Any]:
        docs, trees = list(docs), np.array(self.labels)
        if not any(map(len, docs)):
            return [trees[:0] for _ in docs]
        return [trees[scores.argmax(1)] for scores in self.model.predict(docs)]

    def set_annotations(self, docs: Iterable[Doc], batch_tree_ids: list[Any]) -> None:
        add = self.vocab.strings.add
        for doc, trees in zip(docs, batch_tree_ids, strict=True):
            words = DocText(doc).words
            edited = map(self.trees.apply, trees.tolist(), words, strict=True)
            own, given = doc.to_array([ORTH, LEMMA]).T
            for token, lemma in enumerate(edited):
                if lemma is not None and lemma != words[token]:
                    own[token] = add(lemma)
            lemmas: Any = np.where(given, given, own)
            doc.from_array([LEMMA], lemmas)
