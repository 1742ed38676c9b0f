"""Parse only the sentences that hold a mention. No other sentence can have an event.

The rest get a flat tree and no tags, so this is for the commands, which never hand
out their Docs.
"""

from collections.abc import Iterable, Iterator
from itertools import chain
from typing import Any

from spacy.attrs import TAG
from spacy.language import Language
from spacy.tokens import Doc
from spacy.util import minibatch

from ..batching import batches_of
from ..events.anchors import DocText
from ..events.mentions import read_mentions
from ..events.structures import first_visible
from ..syntax.excerpts import Excerpt

SKIPPING_PARSER = "guspee_skipping_parser"
SYNTAX = ("tok2vec", "tagger", "parser")
# What may run before them, and after them, without reading a skipped sentence's parse.
BEFORE = {"guspee_proteins", "guspee_sentences"}
AFTER = {"guspee_names", "guspee", "event_parser"}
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

    def __call__(self, doc: Doc) -> Doc:
        return next(self.pipe([doc]))

    def pipe(self, docs: Iterable[Doc], *, batch_size: int = 32) -> Iterator[Doc]:
        for batch in minibatch(docs, batch_size):
            excerpts = list(map(_with_mentions, batch))
            parts = [excerpt.docs(PART_TOKENS) for excerpt in excerpts]
            for some in batches_of(chain(*parts), BATCH_TOKENS, len):
                for pipe in self.pipes:
                    pipe.set_annotations(some, pipe.predict(some))
            for excerpt, parsed in zip(excerpts, parts, strict=True):
                excerpt.set_parse(parsed, TAG)
            yield from batch


def _with_mentions(doc: Doc) -> Excerpt:
    source = DocText(doc)
    return Excerpt(source, list(map(first_visible, read_mentions(source))))
