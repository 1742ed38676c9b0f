"""Parse only the sentences that hold a mention. No other sentence can have an event.

The rest get a flat tree and no tags, so this is for the commands, which never hand
out their Docs.
"""

from collections.abc import Iterable, Iterator
from itertools import compress, pairwise
from typing import Any

import numpy as np
from spacy.attrs import DEP, HEAD, SENT_START, TAG
from spacy.language import Language
from spacy.tokens import Doc
from spacy.util import minibatch

from ..arrays import Ints
from ..batching import batches_of
from ..events.anchors import DocText
from ..events.mentions import read_mentions
from ..events.structures import first_visible

SKIPPING_PARSER = "guspee_skipping_parser"
SYNTAX = ("tok2vec", "tagger", "parser")
# What may run before them, and after them, without reading a skipped sentence's parse.
BEFORE = {"guspee_proteins", "guspee_sentences"}
AFTER = {"guspee_names", "guspee", "event_parser"}
PARSE = [TAG, HEAD, DEP]
# The parser steps through the Docs of a batch together, so it likes many short ones.
PART_TOKENS, BATCH_TOKENS = 400, 6000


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
            all_parts = (part for excerpt in excerpts for part in excerpt.parts)
            for parts in batches_of(all_parts, BATCH_TOKENS, len):
                for pipe in self.pipes:
                    pipe.set_annotations(parts, pipe.predict(parts))
            for doc, excerpt in zip(batch, excerpts, strict=True):
                yield doc.from_array(PARSE, self._whole_parse(excerpt))

    def _whole_parse(self, excerpt: "Excerpt") -> Ints:
        offsets = excerpt.sentence_start - np.arange(len(excerpt.is_kept))
        parse = np.zeros((len(offsets), len(PARSE)), np.uint64)
        parse[:, 1] = offsets.view(np.uint64)
        parse[:, 2] = np.array([self.root, self.dep], np.uint64)[np.sign(-offsets)]
        if excerpt.parts:
            parse[excerpt.is_kept] = np.vstack(
                [part.to_array(PARSE) for part in excerpt.parts]
            )
        return parse


class Excerpt:
    """A Doc's sentences with mentions, as short Docs of their own."""

    def __init__(self, doc: Doc) -> None:
        source = DocText(doc)
        marks = doc.to_array(SENT_START)
        is_first = marks == 1
        is_first[:1] = True
        firsts, sentences = np.flatnonzero(is_first), is_first.cumsum() - 1
        starts = list(map(first_visible, read_mentions(source)))
        tokens = np.searchsorted(source.starts, starts, "right") - 1
        has_mention = np.bincount(sentences[tokens], minlength=len(firsts)) > 0
        self.sentence_start, self.is_kept = firsts[sentences], has_mention[sentences]
        words, marks = (
            list(compress(source.words, self.is_kept.tolist())),
            marks[self.is_kept],
        )
        opens = np.flatnonzero(is_first[self.is_kept])
        cuts = opens[np.diff(opens // PART_TOKENS, prepend=-1) > 0].tolist()
        self.parts = [
            Doc(doc.vocab, words[start:end]).from_array([SENT_START], marks[start:end])
            for start, end in pairwise([*cuts, len(words)])
        ]
