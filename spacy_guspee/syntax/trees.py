"""Turn parsed Docs into flat arrays: one tree for each sentence with a mention."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby

import numpy as np
from spacy.attrs import DEP, HEAD, SENT_START, TAG

from ..arrays import Flags, Ints, ranges
from ..errors import InputError
from ..events.anchors import DocText
from ..events.structures import Mention, name_key
from ..hashed import hashes
from .labels import unify_labels
from .nodes import Node, redirect
from .stems import stem
from .words import Extent, recut

ENTITY_WORD = "<entity>"


@dataclass
class Trees:
    """The nodes of many sentences. A sentence's nodes are adjacent, in text order."""

    sources: Sequence[DocText]
    mentions: list[Mention]
    bounds: Ints  # each sentence's first node, then the number of nodes
    documents: Ints  # by sentence
    heads: Ints  # by node, as is the rest; -1 at a root
    starts: Ints
    mention_at: Ints  # -1 where the node is a plain word
    words: list[str]
    tags: list[str]
    labels: list[str]

    def __len__(self) -> int:
        return len(self.words)

    @cached_property
    def sentences(self) -> Ints:
        return np.repeat(np.arange(len(self.documents)), np.diff(self.bounds))

    @cached_property
    def stems(self) -> list[str]:
        """Names are hidden, so that no model learns them."""
        stems = list(map(stem, self.words))
        for node in np.flatnonzero(self.mention_at >= 0).tolist():
            stems[node] = ENTITY_WORD
        return stems

    @cached_property
    def stem_hashes(self) -> Ints:
        return hashes(self.stems)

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
        nodes = np.flatnonzero(self.mention_at >= 0)
        keys[nodes] = hashes(map(self.name, nodes.tolist()))
        return keys

    def marks(self, nodes: Ints) -> Flags:
        """Flag the given nodes. One more flag follows, False, for index -1."""
        marks = np.zeros(len(self) + 1, bool)
        marks[nodes] = True
        marks[-1] = False
        return marks

    def has_label(self, *labels: str) -> Flags:
        return (self.label_hashes[:, None] == hashes(labels)).any(axis=1)

    @cached_property
    def depths(self) -> Ints:
        depths = (self.heads >= 0).astype(np.int32)
        above = np.where(self.heads >= 0, self.heads, np.arange(len(self)))
        while depths[above].any():  # each round doubles the distance covered
            depths, above = depths + depths[above], above[above]
        return depths

    @cached_property
    def first_conjuncts(self) -> Ints:
        """For each node, the one that it is a conjunct or apposition of, or itself."""
        return chain_tops(self.heads, self.has_label("conj", "appos"))

    def select(self, sentences: Ints) -> "Trees":
        sizes = np.diff(self.bounds)[sentences]
        _, rows = ranges(self.bounds[sentences], sizes)
        shifts = np.arange(len(rows)) - rows
        return Trees(
            self.sources,
            self.mentions,
            np.append(0, sizes.cumsum()),
            self.documents[sentences],
            np.where(self.heads[rows] < 0, -1, self.heads[rows] + shifts),
            self.starts[rows],
            self.mention_at[rows],
            *(
                [column[row] for row in rows.tolist()]
                for column in (self.words, self.tags, self.labels)
            ),
        )

    def document_of(self, node: int) -> int:
        return int(self.documents[self.sentences[node]])

    def mention(self, node: int) -> Mention:
        return self.mentions[self.mention_at[node]]

    def name(self, node: int) -> str:
        """Return an entity's name as a database is matched against it."""
        return name_key(self.mention(node).name)

    def trigger(self, node: int, event_type: str) -> Mention:
        word, start = self.words[node], int(self.starts[node])
        doc = self.sources[self.document_of(node)].doc
        return Mention(word, start, start + len(word), event_type, None, doc)


def chain_tops(heads: Ints, follows: Flags) -> Ints:
    """Climb from each node while it `follows` its head."""
    follows = follows & (heads >= 0)
    tops = np.where(follows, heads, np.arange(len(heads)))
    while follows[tops].any():
        tops = tops[tops]
    return tops


def build_trees(
    sources: Sequence[DocText], mentions: Sequence[Sequence[Mention]]
) -> Trees:
    """Build the trees of Docs, given each one's mentions in text order."""
    nodes: list[Node] = []
    all_mentions: list[Mention] = []
    bounds, documents = [0], []
    for number, (source, found) in enumerate(zip(sources, mentions, strict=True)):
        for sentence in _sentences(source, found, len(all_mentions)):
            nodes += sentence
            bounds.append(len(nodes))
            documents.append(number)
        all_mentions += found
    for row, node in enumerate(nodes):
        node.row = row
    return Trees(
        sources,
        all_mentions,
        bounds=np.array(bounds, np.int32),
        documents=np.array(documents, np.int32),
        heads=np.array([n.head.row if n.head else -1 for n in nodes], np.int32),
        starts=np.array([node.start for node in nodes], np.int32),
        mention_at=np.array([node.mention for node in nodes], np.int32),
        words=[node.text for node in nodes],
        tags=[node.tag for node in nodes],
        labels=[node.label for node in nodes],
    )


def _sentences(
    source: DocText, mentions: Sequence[Mention], first_index: int
) -> Iterator[list[Node]]:
    if not mentions:
        return
    columns = source.doc.to_array([HEAD, SENT_START, TAG, DEP]).T
    heads = columns[0].view(np.int64) + np.arange(len(source.doc))
    firsts = [0, *(np.flatnonzero(columns[1, 1:] == 1) + 1).tolist(), len(source.doc)]
    offsets = [source.starts[token] for token in firsts[:-1]]
    strings = source.doc.vocab.strings
    names = {key: strings[key] for key in np.unique(columns[2:]).tolist()}
    extents = [_extent(mention, i) for i, mention in enumerate(mentions, first_index)]
    for after, group in groupby(sorted(extents), lambda e: bisect_right(offsets, e[0])):
        first, end = firsts[after - 1], firsts[after]
        nodes = list(
            map(
                Node,
                source.words[first:end],
                source.starts[first:end],
                map(names.__getitem__, columns[2, first:end].tolist()),
                map(names.__getitem__, columns[3, first:end].tolist()),
            )
        )
        _connect(nodes, heads[first:end] - first)
        unify_labels(nodes)
        longest_first = sorted(group, key=lambda extent: (extent[0], -extent[1]))
        yield recut(_without_whitespace(nodes), longest_first, source.text)


def _extent(mention: Mention, index: int) -> Extent:
    return mention.end_char - len(mention.text.lstrip()), mention.end_char, index


def _connect(nodes: list[Node], heads: Ints) -> None:
    """Set the heads. Any second root hangs on the first."""
    places = np.arange(len(nodes))
    heads = np.where((heads < 0) | (heads >= len(nodes)), places, heads)
    roots = np.flatnonzero(heads == places)
    ancestors = heads
    for _ in range(len(nodes).bit_length()):
        ancestors = ancestors[ancestors]
    if (heads[ancestors] != ancestors).any():
        raise InputError(
            f"The heads of the sentence at character {nodes[0].start} form a cycle. "
            "Run a parser on the Doc, or mend its heads."
        )
    for node, head in zip(nodes, heads.tolist(), strict=True):
        node.head = nodes[head]
    for root in roots[1:].tolist():
        nodes[root].attach(nodes[roots[0]], "dep")
    nodes[roots[0]].attach(None, "root")


def _without_whitespace(nodes: list[Node]) -> list[Node]:
    gone = {node: node.head for node in nodes if node.text.isspace() and node.head}
    kept = [node for node in nodes if node not in gone]
    redirect(kept, gone)
    return kept
