"""Read the sentences that have a mention out of Docs, and lay them side by side."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from spacy.attrs import DEP, HEAD, SENT_START, TAG
from spacy.strings import StringStore

from ..errors import InputError
from ..events.anchors import DocText
from ..events.structures import Mention
from ..kernels._tokens import lengths_of
from ..kernels.arrays import Ints, climb, ranges
from .nodes import OFFSET, OFFSET_BITS, Nodes, keys


class Parse(NamedTuple):
    document: int
    source: DocText
    mentions: Sequence[Mention]


class Parses:
    """The nodes of some Docs, in one text that joins their folded ones.

    A mention belongs to the sentence in which it starts.
    """

    def __init__(self, parses: list[Parse], first_mention: int) -> None:
        self.parses = parses
        sources = [parse.source for parse in parses]
        if any(len(source.doc) != len(source.words) for source in sources):
            raise IndexError("The Doc has changed since its text was read.")
        self.text = "".join(f" {source.folded.text}" for source in sources)
        self.shifts = np.cumsum([1, *(len(s.folded.text) + 1 for s in sources)])
        lengths = np.array([len(source.words) for source in sources])
        offsets = np.concatenate([source.folded_starts for source in sources])
        offsets += self.shifts[:-1].repeat(lengths)
        heads, opens, tags, labels = np.concatenate(
            [source.doc.to_array([HEAD, SENT_START, TAG, DEP]) for source in sources]
        ).T
        opens[lengths.cumsum() - lengths] = 1
        bounds = np.append((opens == 1).nonzero()[0], len(opens))
        starts, ends, indices = self._folded_mentions()
        used, hosts = np.unique(
            offsets[bounds[:-1]].searchsorted(starts, "right") - 1, return_inverse=True
        )
        places = hosts << OFFSET_BITS
        self.mentions = places + starts, places + ends, first_mention + indices

        sizes = bounds[used + 1] - bounds[used]
        sentences, tokens = ranges(bounds[used], sizes)
        words: list[str] = []
        for source in sources:
            words += source.folded_words
        starts = (sentences << OFFSET_BITS) + offsets[tokens]
        self.nodes = Nodes(
            self.text,
            words,
            [StringStore(), *(source.doc.vocab.strings for source in sources)],
            starts,
            ends=starts + lengths_of(words, tokens),
            heads=np.arange(len(tokens)) + heads[tokens].view(np.int64),
            mentions=np.full(len(tokens), -1),
            words=tokens,
            tags=tags[tokens],
            labels=labels[tokens],
        )
        self._connect(sentences)

    def _folded_mentions(self) -> Ints:
        """Return starts, ends and indices, by start and then longest first.

        Leave out a mention of which nothing is left, such as a lone soft hyphen.
        """
        extents = []
        for (_, source, mentions), shift in zip(self.parses, self.shifts, strict=False):
            edges = [m.start_char for m in mentions], [m.end_char for m in mentions]
            folded = source.folded
            extents.append(shift + (folded.offsets(edges) if folded.shifts else edges))
        starts, ends = np.concatenate(extents, axis=1)
        pairs = zip(starts.tolist(), ends.tolist(), strict=True)
        starts = ends - [len(self.text[a:b].lstrip()) for a, b in pairs]
        order = np.lexsort((-ends, starts))
        order = order[starts[order] < ends[order]]
        return np.array([starts[order], ends[order], order])

    def _connect(self, sentences: Ints) -> None:
        """Any second root, and any word whose head lies outside, hangs on the first."""
        heads, labels = self.nodes.heads, self.nodes.labels
        is_outside = (heads < 0) | (heads >= len(heads))
        is_outside |= sentences.take(heads, mode="clip") != sentences
        roots = (is_outside | (heads == np.arange(len(heads)))).nonzero()[0]
        firsts = roots[sentences[roots].searchsorted(sentences[roots])]
        heads[roots], labels[roots] = firsts, keys("dep")
        labels[firsts] = keys("root")
        if (in_cycle := climb(heads)[0] < 0).any():
            start = self.in_documents()[2][sentences == sentences[in_cycle][0]][0]
            raise InputError(
                f"The heads of the sentence at character {start} form a cycle. "
                "Run a parser on the Doc, or mend its heads."
            )

    def in_documents(self) -> tuple[Ints, Ints, Ints, Ints]:
        """Return each sentence's end and document, and the nodes' offsets as given."""
        sentences = self.nodes.starts >> OFFSET_BITS
        bounds = sentences.searchsorted(np.arange(sentences[-1] + 2))
        starts, ends = self.nodes.starts & OFFSET, self.nodes.ends & OFFSET
        owners = self.shifts.searchsorted(starts[bounds[:-1]], "right") - 1
        shifts = self.shifts[owners].repeat(bounds[1:] - bounds[:-1])
        starts, ends = starts - shifts, ends - shifts
        rows = bounds[owners.searchsorted(np.arange(len(self.shifts)))].tolist()
        for parse, (a, b) in zip(self.parses, pairwise(rows), strict=True):
            if (folded := parse.source.folded).shifts:
                starts[a:b] = folded.original_starts(starts[a:b])
                ends[a:b] = folded.original_ends(ends[a:b])
        documents = np.array([parse.document for parse in self.parses])
        return bounds[1:], documents[owners], starts, ends
