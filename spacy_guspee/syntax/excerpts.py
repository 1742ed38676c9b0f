"""Show the parser a Doc's folded words, and give the Doc their parse."""

from itertools import compress, pairwise
from typing import Any

import numpy as np
from spacy.attrs import DEP, HEAD, SENT_START
from spacy.tokens import Doc

from ..events.anchors import DocText
from ..kernels.arrays import Flags, Ints


class Excerpt:
    """A Doc's words without its spaces, and perhaps without some sentences."""

    def __init__(self, source: DocText, offsets: list[int] | None = None) -> None:
        """offsets: Keep only the sentences that hold one of these characters."""
        self.doc, self._words = source.doc, source.folded_words
        marks = self.doc.to_array(SENT_START)
        is_first = marks == 1
        is_first[:1] = True
        self._sentences = is_first.cumsum() - 1
        self._firsts = np.flatnonzero(is_first)[self._sentences]
        self.is_kept: Flags = np.fromiter(map(bool, map(str.strip, self._words)), bool)
        if offsets is not None:
            tokens = np.searchsorted(source.starts, offsets, "right") - 1
            counts = np.bincount(self._sentences[tokens], minlength=len(marks))
            self.is_kept &= counts[self._sentences] > 0
        self._kept = np.flatnonzero(self.is_kept)
        self._opens = np.diff(self._sentences[self._kept], prepend=-1) > 0
        self._marks: Any = np.where(self._opens, np.uint64(1), marks[self._kept])

    def docs(self, size: int) -> list[Doc]:
        """Return the kept words as Docs of whole sentences, and about `size` tokens."""
        words = list(compress(self._words, self.is_kept.tolist()))
        opens = np.flatnonzero(self._opens)
        cuts = opens[np.diff(opens // size, prepend=-1) > 0].tolist()
        return [
            Doc(self.doc.vocab, words[a:b]).from_array([SENT_START], self._marks[a:b])
            for a, b in pairwise([*cuts, len(words)])
        ]

    def set_parse(self, parsed: list[Doc], *more: int) -> None:
        """Copy the heads, the labels and any more attributes from what `docs` gave."""
        tokens, attributes = np.arange(len(self.doc)), [HEAD, DEP, *more]
        heads = self._stand_ins()
        parse: Any = np.zeros((len(tokens), len(attributes)), np.uint64)
        labels = np.array(
            list(map(self.doc.vocab.strings.add, ("dep", "ROOT"))), np.uint64
        )
        parse[:, 1] = labels[(heads == tokens).astype(int)]
        if parsed:
            rows = np.vstack([doc.to_array(attributes) for doc in parsed])
            parse[self._kept] = rows
            heads[self._kept] = self._kept[
                np.arange(len(rows)) + rows[:, 0].view(np.int64)
            ]
        parse[:, 0] = (heads - tokens).view(np.uint64)
        self.doc.from_array(attributes, parse)

    def _stand_ins(self) -> Ints:
        """Each token's nearest kept word in its sentence, or else the first token."""
        heads = self._firsts
        if len(self._kept):
            before = self.is_kept.cumsum() - 1
            for places in (before + 1, before):
                words = self._kept[places.clip(0, len(self._kept) - 1)]
                heads = np.where(
                    self._sentences[words] == self._sentences, words, heads
                )
        return heads.copy()
