"""Parse only the sentences that hold a mention. No other sentence can have an event.

The rest get a flat tree and no tags, and words get no flags. So this is for the commands,
which never hand out their Docs.
"""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import Any

import numpy as np
from spacy.attrs import FLAG63, intify_attr
from spacy.language import Language
from spacy.pipeline.tok2vec import Tok2VecListener
from spacy.tokens import Doc
from spacy.util import minibatch

from ..errors import UnsuitableError
from ..events.anchors import DocText
from ..events.mentions import read_mentions
from ..events.structures import first_visible
from ..syntax.excerpts import Excerpt
from ..syntax.network import Encoder, GreedyParser, affine

SKIPPING_PARSER = "guspee_skipping_parser"
SYNTAX = ("tok2vec", "tagger", "parser")
# What may run before them, and after them, without reading a skipped sentence's parse.
BEFORE = {"guspee_proteins", "guspee_sentences"}
AFTER = {"guspee_names", "guspee", "event_parser"}


def skip_sentences_without_mentions(nlp: Language) -> None:
    """Do nothing to a pipeline that is not built as the bundled one is."""
    names = [name for name in nlp.pipe_names if name not in AFTER]
    if set(names[:-3]) == BEFORE and tuple(names[-3:]) == SYNTAX:
        with suppress(UnsuitableError):
            nlp.add_pipe(SKIPPING_PARSER, before=SYNTAX[0])
            nlp.select_pipes(disable=SYNTAX)
            _skip_unread_flags(nlp)


def _skip_unread_flags(nlp: Language) -> None:
    """Flags such as `like_url` take most of the time that a new word costs."""
    read = {
        intify_attr(column)
        for _, pipe in nlp.components
        for node in (pipe.model.walk() if hasattr(pipe, "model") else ())
        if node.name == "extract_features"
        for column in node.attrs["columns"]
    }
    vocab: Any = nlp.vocab
    vocab.lex_attr_getters = {
        attribute: getter
        for attribute, getter in vocab.lex_attr_getters.items()
        if attribute > FLAG63 or attribute in read
    }


@Language.factory(SKIPPING_PARSER)
class SkippingParser:
    def __init__(self, nlp: Language, name: str) -> None:
        pipes: list[Any] = [nlp.get_pipe(name) for name in SYNTAX]
        tok2vec, tagger, parser = pipes
        for pipe in (tagger, parser):
            if not any(isinstance(node, Tok2VecListener) for node in pipe.model.walk()):
                raise UnsuitableError(f"The {pipe.name} has its own tok2vec.")
        self.encoder, self.parser = Encoder(tok2vec.model), GreedyParser(parser)
        self.tagger = tagger.model.get_ref("softmax")
        self.tags = np.array(list(map(nlp.vocab.strings.add, tagger.labels)), np.uint64)

    def __call__(self, doc: Doc) -> Doc:
        return next(self.pipe([doc]))

    def pipe(self, docs: Iterable[Doc], *, batch_size: int = 32) -> Iterator[Doc]:
        for batch in minibatch(docs, batch_size):
            excerpts = list(map(_with_mentions, batch))
            vectors = self.encoder(excerpts)
            parses = self.parser(excerpts, vectors)
            for excerpt, own, parse in zip(excerpts, vectors, parses, strict=True):
                excerpt.set_parse(*parse, self.tags[affine(self.tagger, own).argmax(1)])
                self.parser.finish(excerpt.doc)
            yield from batch


def _with_mentions(doc: Doc) -> Excerpt:
    source = DocText(doc)
    return Excerpt(source, list(map(first_visible, read_mentions(source))))
