"""Show the parser a Doc's folded words, and give the Doc their parse."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from spacy.attrs import DEP, HEAD, SENT_START, TAG
from spacy.tokens import Doc

from ..events.anchors import DocText
from ..kernels._parsing import choose_words
from ..kernels._tokens import picked
from ..kernels.arrays import Ints


class Excerpt:
    """A Doc's words without its spaces, and perhaps without some sentences."""

    def __init__(self, source: DocText, offsets: list[int] | None = None) -> None:
        """offsets: Keep only the sentences that hold one of these characters."""
        self.doc, self._source, wanted = source.doc, source, None
        if offsets is not None:
            wanted = np.searchsorted(source.starts, sorted(offsets), "right") - 1
        marks = self.doc.to_array(SENT_START).view(np.int64)
        self.kept, self.marks, self._stand_ins = choose_words(
            source.folded_words, marks, wanted
        )

    def as_doc(self) -> Doc:
        words = Doc(self.doc.vocab, picked(self._source.folded_words, self.kept))
        marks: Any = self.marks.view(np.uint64)
        return words.from_array([SENT_START], marks)

    def to_array(self, attributes: Sequence[int | str]) -> Ints:
        """Return lexical attributes, as the Doc of the folded words has them."""
        rows = self.doc.to_array(list(attributes)).reshape(-1, len(attributes))
        given, folded = self._source.words, self._source.folded_words
        if self._source.folded.changes_words:
            changed = [i for i, word in enumerate(folded) if word and word != given[i]]
            words = Doc(self.doc.vocab, [folded[i] for i in changed])
            rows[changed] = words.to_array(list(attributes)).reshape(
                -1, len(attributes)
            )
        return rows[self.kept]

    def set_parse(self, heads: Ints, labels: Ints, tags: Ints | None = None) -> None:
        """Take a column for the kept words. Their heads are relative, as in spaCy."""
        attributes = [HEAD, DEP] if tags is None else [HEAD, DEP, TAG]
        kept, strings = self.kept, self.doc.vocab.strings
        parse: Any = np.zeros((len(attributes), len(self.doc)), np.uint64)
        shifts = parse[0].view(np.int64)
        shifts[:] = self._stand_ins - np.arange(len(self.doc))
        shifts[kept] = kept[np.arange(len(kept)) + heads] - kept
        parse[1] = strings.add("dep")
        parse[1, kept] = labels
        parse[1, shifts == 0] = strings.add("ROOT")
        if tags is not None:
            parse[2, kept] = tags
        self.doc.from_array(attributes, parse.T)
