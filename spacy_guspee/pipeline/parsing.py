"""spaCy's tok2vec and parser, but they read folded words and pass over spaces."""

from collections.abc import Iterable, Iterator
from sys import maxsize
from typing import Any

import numpy as np
from spacy.pipeline import DependencyParser, Tok2Vec
from spacy.tokens import Doc
from spacy.util import minibatch

from ..events.anchors import DocText
from ..syntax.excerpts import Excerpt


class OnFoldedWords:
    def __call__(self, doc: Doc) -> Doc:
        return next(self.pipe([doc]))

    def pipe(self, docs: Iterable[Doc], *, batch_size: int = 128) -> Iterator[Doc]:
        for batch in minibatch(docs, batch_size):
            pairs = list(map(self._stand_in, batch))
            shown = (words for words, _ in pairs)
            # An error handler may drop Docs.
            done = set(super().pipe(shown, batch_size=batch_size))  # type: ignore[misc]
            for words, excerpt in pairs:
                if words in done:
                    if excerpt:
                        self.copy_back(words, excerpt)
                    yield excerpt.doc if excerpt else words

    def _stand_in(self, doc: Doc) -> tuple[Doc, Excerpt | None]:
        source = DocText(doc)
        if source.folded.changes_words or any(map(str.isspace, source.words)):
            excerpt = Excerpt(source)
            for words in excerpt.docs(maxsize):
                if len(doc.tensor) == len(doc):
                    words.tensor = doc.tensor[excerpt.is_kept]
                return words, excerpt
        return doc, None

    def copy_back(self, words: Doc, excerpt: Excerpt) -> None:
        raise NotImplementedError


class FoldedTok2Vec(OnFoldedWords, Tok2Vec):
    def copy_back(self, words: Doc, excerpt: Excerpt) -> None:
        tensor: Any = np.zeros((len(excerpt.doc), words.tensor.shape[1]), np.float32)
        tensor[excerpt.is_kept] = words.tensor
        excerpt.doc.tensor = tensor


class FoldedParser(OnFoldedWords, DependencyParser):
    def copy_back(self, words: Doc, excerpt: Excerpt) -> None:
        excerpt.set_parse([words])
