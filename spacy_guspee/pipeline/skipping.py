"""Parse only the sentences that hold a mention. No other sentence can have an event.

The rest get a flat tree and no tags, so this is for the commands, which never hand
out their Docs.
"""

from collections.abc import Iterable, Iterator
from itertools import compress
from typing import Any

import numpy as np
from spacy.attrs import DEP, HEAD, SENT_START, TAG
from spacy.language import Language
from spacy.tokens import Doc
from spacy.util import minibatch

from ..arrays import Ints
from ..events.anchors import DocText
from ..events.mentions import read_mentions

SKIPPING_PARSER = "guspee_skipping_parser"
SYNTAX = ("tok2vec", "tagger", "parser")
# What may run before them, and after them, without reading a skipped sentence's parse.
BEFORE = {"guspee_proteins", "guspee_sentences"}
AFTER = {"guspee_names", "guspee", "event_parser"}
PARSE = [TAG, HEAD, DEP]


def skip_sentences_without_mentions(nlp: Language) -> None:
    """Do nothing to a pipeline that is not laid out as the bundled one is."""
    names = [name for name in nlp.pipe_names if name not in AFTER]
    if set(names[:-3]) == BEFORE and tuple(names[-3:]) == SYNTAX:
        nlp.add_pipe(SKIPPING_PARSER, before=SYNTAX[0])
        nlp.select_pipes(disable=SYNTAX)


@Language.factory(SKIPPING_PARSER)
class SkippingParser:
    def __init__(self, nlp: Language, name: str) -> None:
        self.pipes: list[Any] = [nlp.get_pipe(name) for name in SYNTAX]
        self.root, self.dep = map(nlp.vocab.strings.add, ("ROOT", "dep"))

    def __call__(self, doc: Doc) -> Doc:
        return next(self.pipe([doc]))

    def pipe(self, docs: Iterable[Doc], *, batch_size: int = 32) -> Iterator[Doc]:
        for batch in minibatch(docs, batch_size):
            excerpts = list(map(Excerpt, batch))
            parts = [excerpt.part for excerpt in excerpts if len(excerpt.part)]
            for pipe in self.pipes if parts else ():
                pipe.set_annotations(parts, pipe.predict(parts))
            for doc, excerpt in zip(batch, excerpts, strict=True):
                yield doc.from_array(PARSE, self._whole_parse(excerpt))

    def _whole_parse(self, excerpt: "Excerpt") -> Ints:
        offsets = excerpt.sentence_start - np.arange(len(excerpt.is_kept))
        parse = np.zeros((len(offsets), len(PARSE)), np.uint64)
        parse[:, 1] = offsets.view(np.uint64)
        parse[:, 2] = np.array([self.root, self.dep], np.uint64)[np.sign(-offsets)]
        parse[excerpt.is_kept] = excerpt.part.to_array(PARSE)
        return parse


class Excerpt:
    """A Doc's sentences with mentions, as a Doc of their own."""

    def __init__(self, doc: Doc) -> None:
        source = DocText(doc)
        marks = doc.to_array(SENT_START)
        is_first = marks == 1
        is_first[:1] = True
        firsts, sentences = np.flatnonzero(is_first), is_first.cumsum() - 1
        starts = [
            mention.end_char - len(mention.text.lstrip())
            for mention in read_mentions(source)
        ]
        tokens = np.searchsorted(source.starts, starts, "right") - 1
        has_mention = np.bincount(sentences[tokens], minlength=len(firsts)) > 0
        self.sentence_start, self.is_kept = firsts[sentences], has_mention[sentences]
        self.part = Doc(doc.vocab, list(compress(source.words, self.is_kept.tolist())))
        self.part.from_array([SENT_START], marks[self.is_kept])
