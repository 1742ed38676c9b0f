"""Turn parsed Docs into flat arrays: one tree for each sentence with a mention."""

from array import array
from collections.abc import Iterable, Iterator, Mapping, Sequence
from copy import copy
from dataclasses import dataclass, replace
from functools import cache, cached_property
from itertools import pairwise
from typing import Any

import numpy as np

from ..batching import batches_of
from ..events.anchors import DocText
from ..events.structures import Mention, name_key
from ..kernels.arrays import Flags, Ints, chain_tops, climb, is_in, ranges
from ..kernels.hashing import WordTable, hash_string, hashes
from .labels import unify_labels
from .parses import Parse, Parses
from .stems import stem
from .words import recut

ENTITY_WORD = "<entity>"
BATCH_NODES = 16_000
_stem_table = WordTable(lambda word: hash_string(stem(word)), 1)
_label_keys = cache(hashes)
_is_content_tag = WordTable(lambda tag: tag[:1] in "NVJ" or tag == "RB", 1)


@dataclass
class Trees:
    """The nodes of many sentences. A sentence's nodes are adjacent, in text order."""

    texts: Sequence[str]  # by document
    mentions: list[Mention]
    bounds: Ints  # each sentence's first node, then the number of nodes
    documents: Ints  # by sentence
    heads: Ints  # by node, as is the rest; -1 at a root
    starts: Ints  # in the text as given, though the words are folded
    ends: Ints
    mention_at: Ints  # -1 where the node is a plain word
    words: list[str]
    tags: list[str]
    labels: list[str]

    def __len__(self) -> int:
        return len(self.words)

    @cached_property
    def sentences(self) -> Ints:
        return np.arange(len(self.documents)).repeat(self.bounds[1:] - self.bounds[:-1])

    @cached_property
    def longest(self) -> int:
        """The most nodes in a sentence."""
        return int((self.bounds[1:] - self.bounds[:-1]).max(initial=0))

    @cached_property
    def positions(self) -> Ints:
        """Each node's `position`. They ascend."""
        return position(self.documents[self.sentences].astype(np.int64), self.starts)

    @cached_property
    def stem_hashes(self) -> Ints:
        """Names are hidden, so that no model learns them."""
        keys = _stem_table(self.words).ravel()
        keys[self.mention_at >= 0] = hash_string(ENTITY_WORD)
        return keys

    @cached_property
    def label_hashes(self) -> Ints:
        return hashes(self.labels)

    @cached_property
    def tag_hashes(self) -> Ints:
        return hashes(self.tags)

    @cached_property
    def name_hashes(self) -> Ints:
        """Zero at plain words."""
        keys = np.zeros(len(self), np.uint64)
        nodes = (self.mention_at >= 0).nonzero()[0]
        keys[nodes] = hashes(map(self.name, nodes.tolist()))
        return keys

    def marks(self, nodes: Ints) -> Flags:
        """Flag the given nodes. One more flag follows, False, for index -1."""
        marks = np.zeros(len(self) + 1, bool)
        marks[nodes] = True
        marks[-1] = False
        return marks

    def near(self, nodes: Ints, offset: int) -> Ints:
        """Return the node so many words away in the same sentence, or -1."""
        return np.where(
            self._room[offset > 0][nodes] >= abs(offset), nodes + offset, -1
        )

    @cached_property
    def _room(self) -> tuple[Ints, Ints]:
        """By node: how many words of its sentence precede it, and follow. Index -1 has none."""
        nodes, (before, after) = np.arange(len(self)), np.zeros((2, len(self) + 1), int)
        before[:-1] = nodes - self.bounds[self.sentences]
        after[:-1] = self.bounds[self.sentences + 1] - 1 - nodes
        return before, after

    def has_label(self, *labels: str) -> Flags:
        return is_in(self.label_hashes, _label_keys(labels))

    @cached_property
    def is_content_word(self) -> Flags:
        return (_is_content_tag(self.tags).ravel() > 0) & (self.mention_at < 0)

    @cached_property
    def depths(self) -> Ints:
        return climb(self.heads)[1]

    @cached_property
    def coordination(self) -> Ints:
        """By node: 1 for a conjunct, 2 for an apposition, or else 0."""
        return (self.has_label("conj") + 2 * self.has_label("appos")).astype(np.uint8)

    @cached_property
    def first_conjuncts(self) -> Ints:
        """For each node, the one that it is a conjunct or apposition of, or itself."""
        return chain_tops(self.heads, self.coordination > 0)

    def sizes(self, sentences: Ints) -> Ints:
        return self.bounds[sentences + 1] - self.bounds[sentences]

    def nodes_of(self, sentences: Ints) -> Ints:
        return ranges(self.bounds[sentences], self.sizes(sentences))[1]

    def batches(
        self, sentences: Ints | None = None, size: int = BATCH_NODES
    ) -> Iterator[Ints]:
        """Group sentences into about `size` nodes. Only a longer document is cut."""
        if sentences is None:
            sentences = np.arange(len(self.documents))
        if len(sentences) and len(self) <= size:
            yield sentences
            return
        sizes = self.sizes(sentences)
        before = sizes.cumsum() - sizes
        is_first = np.diff(self.documents[sentences], prepend=-1) != 0
        within = before - np.maximum.accumulate(before * is_first)
        starts = (is_first | (np.diff(within // size, prepend=0) != 0)).nonzero()[0]
        offsets = np.append(before, sizes.sum()).tolist()
        runs = pairwise([*starts.tolist(), len(sentences)])
        for batch in batches_of(
            runs, size, lambda run: offsets[run[1]] - offsets[run[0]]
        ):
            yield sentences[batch[0][0] : batch[-1][1]]

    def parts(self, sentences: Ints | None = None) -> Iterator[tuple[slice, Trees]]:
        """Yield each batch as trees of its own documents, and which those are here.

        A model answers for every document that it is given, with or without sentences.
        """
        for batch in map(self.select, self.batches(sentences)):
            first, end = batch.documents.item(0), batch.documents.item(-1) + 1
            texts, documents = self.texts[first:end], batch.documents - first
            yield (
                slice(first, end),
                replace(batch, texts=texts, documents=documents),
            )

    def select(self, sentences: Ints) -> Trees:
        """sentences: Ascending."""
        if len(sentences) == len(self.documents):
            return self
        sizes, rows = self.sizes(sentences), self.nodes_of(sentences)
        shifts = np.arange(len(rows)) - rows
        return Trees(
            self.texts,
            self.mentions,
            np.append(0, sizes.cumsum()),
            self.documents[sentences],
            np.where(self.heads[rows] < 0, -1, self.heads[rows] + shifts).astype(
                np.int32
            ),
            self.starts[rows],
            self.ends[rows],
            self.mention_at[rows],
            *(
                [column[row] for row in rows.tolist()]
                for column in (self.words, self.tags, self.labels)
            ),
        )

    def with_mentions(self, at_nodes: Mapping[int, int]) -> Trees:
        """Return a copy in which some plain words stand for mentions."""
        trees = copy(self)
        trees.mention_at = self.mention_at.copy()
        trees.mention_at[list(at_nodes)] = list(at_nodes.values())
        for outdated in ("stem_hashes", "name_hashes", "is_content_word"):
            vars(trees).pop(outdated, None)
        return trees

    def document_of(self, node: int) -> int:
        return self.documents.item(self.sentences.item(node))

    def mention(self, node: int) -> Mention:
        return self.mentions[self.mention_at[node]]

    def name(self, node: int) -> str:
        """Return an entity's name as a database is matched against it."""
        return name_key(self.mention(node).name)

    def numbered_names(self, entities: Ints) -> tuple[list[str], Ints]:
        """Return the distinct names in order, and each entity's place among them."""
        names = list(map(self.name, entities.tolist()))
        places = {name: place for place, name in enumerate(sorted(set(names)))}
        return list(places), np.array([places[name] for name in names], np.int64)

    def trigger(self, node: int, event_type: str) -> Mention:
        start, end = self.starts.item(node), self.ends.item(node)
        text = self.texts[self.document_of(node)]
        return Mention(text[start:end], start, end, event_type)


def position(document: Any, offset: Any) -> Any:
    """Join a document's number and a character offset: ints, or arrays of int64."""
    return (document << 32) + offset


def build_trees(documents: Iterable[tuple[DocText, Sequence[Mention]]]) -> Trees:
    """Build the trees of Docs, each given with its mentions."""
    texts: list[str] = []
    mentions: list[Mention] = []

    def with_mentions() -> Iterator[Parse]:
        for source, found in documents:
            if found:
                yield Parse(len(texts), source, found)
            texts.append(source.text)
            mentions.extend(found)

    # These grow in place, where joining the batches would hold a corpus twice.
    numbers = [array("i", [0]), *(array("i") for _ in range(5))]
    words: list[str] = []
    tags: list[str] = []
    labels: list[str] = []
    n_mentions = 0
    for group in batches_of(with_mentions(), BATCH_NODES, lambda p: len(p.source.doc)):
        parses = Parses(group, n_mentions)
        n_mentions += sum(len(parse.mentions) for parse in group)
        if not len(nodes := parses.nodes):
            continue
        unify_labels(nodes)
        recut(nodes, *parses.mentions)
        bounds, owners, starts, ends = parses.in_documents()
        is_root = nodes.heads == np.arange(len(nodes))
        heads = np.where(is_root, -1, nodes.heads + len(words))
        new = bounds + len(words), owners, heads, starts, ends, nodes.mentions
        for column, values in zip(numbers, new, strict=True):
            column.frombytes(values.astype(np.int32).tobytes())
        words += nodes.words_at(slice(None))
        tags += nodes.spelled(nodes.tags)
        labels += nodes.spelled(nodes.labels)
    bounds, owners, heads, starts, ends, mention_at = map(np.asarray, numbers)
    return Trees(
        texts,
        mentions,
        bounds,
        owners,
        heads,
        starts,
        ends,
        mention_at,
        words,
        tags,
        labels,
    )
