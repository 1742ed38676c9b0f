"""Describe triggers and links by words, tags, heads and labels. Never by a name."""

import numpy as np

from ..kernels.arrays import Ints, join, ranges
from ..kernels.hashing import WordTable, conjoin, hash_string, joined_keys
from ..structure.candidates import Candidates
from ..syntax.paths import Paths
from ..syntax.trees import Trees
from .hashed import Bag

DISTANCES = np.array([-16, -9, -5, -3, -2, -1, 0, 1, 2, 3, 4, 6, 10, 17])
MAX_CHILDREN = 12  # read of any one word, which bounds the cost of a long list
MAX_WORDS_BETWEEN = 6  # that are read as features
FORMS = {"word": None, "first 4": 4, "first 5": 5, "first 6": 6}  # by their lengths
MODIFICATION = np.uint64(hash_string("<modification>"))


def _suffix_and_forms(word: str) -> list[int]:
    word = word.lower()
    return [hash_string(word[-3:]), *(hash_string(word[:n]) for n in FORMS.values())]


_forms = WordTable(_suffix_and_forms, 1 + len(FORMS))


class Words:
    """What the features read of each node. Index -1, for no node, reads as zero.

    modifying: The nodes that name a modification. They share a stem, and so their weights.
    """

    def __init__(self, trees: Trees, modifying: Ints | None = None) -> None:
        self.trees, self.near = trees, trees.near
        is_entity = trees.mention_at >= 0
        self.stem = _padded(trees.stem_hashes)
        if modifying is not None:
            self.stem[modifying] = MODIFICATION
        self.tag = _padded(np.where(is_entity, 0, trees.tag_hashes))
        self.label = _padded(trees.label_hashes)
        self.entities_before = np.cumsum(is_entity)
        is_content = ~trees.has_label("punct", "det", "case", "cc") & (trees.heads >= 0)
        children = is_content.nonzero()[0]
        children = children[np.argsort(trees.heads[children], kind="stable")]
        heads = trees.heads[children]
        self._children = children[
            np.arange(len(heads)) - heads.searchsorted(heads) < MAX_CHILDREN
        ]

    def beside(self, nodes: Ints, offset: int) -> Ints:
        return self.stem[self.near(nodes, offset)]

    def children(self, nodes: Ints) -> tuple[Ints, Ints]:
        """Return pairs of an index into `nodes` and a child of that node."""
        rows, found = join(nodes, self.trees.heads[self._children])
        return rows, self._children[found]


def _padded(values: Ints) -> Ints:
    padded = np.zeros(len(values) + 1, np.uint64)
    padded[:-1] = values
    return padded


def trigger_features(words: Words, nodes: Ints) -> tuple[Bag, Bag]:
    """Return the features for one type, and those that the types of a signature share."""
    trees = words.trees
    suffix, *forms = _forms(map(trees.words.__getitem__, nodes.tolist())).T
    stem, tag = words.stem[nodes], words.tag[nodes]
    role = words.label[trees.first_conjuncts[nodes]]
    head = words.stem[trees.heads[trees.first_conjuncts[nodes]]]
    rows, children = words.children(nodes)
    child, child_label = words.stem[children], words.label[children]
    spellings = {"stem": stem, **dict(zip(FORMS, forms, strict=True))}
    own, shared = Bag(len(nodes)), Bag(len(nodes))
    for name, spelling in spellings.items():
        own.add(name, spelling)
        shared.add(name, np.where(stem == MODIFICATION, stem, spelling))
    for bag in (own, shared):
        bag.add("bias")
        bag.add("head", head)
        bag.add("stem head", stem, head)
        bag.add("child", child, rows=rows)
        bag.add("stem child", stem[rows], child, rows=rows)
    grand_rows, grandchildren = words.children(children)
    own.add("grandchild", words.stem[grandchildren], rows=rows[grand_rows])
    for offset in (-3, -2, -1, 1, 2, 3):
        own.add("near", words.beside(nodes, offset))
    shared.add("tag", tag)
    shared.add("suffix", tag, suffix)
    shared.add("tag role", tag, role)
    shared.add("stem tag", stem, tag)
    shared.add("stem role", stem, role)
    shared.add("role head", role, head)
    shared.add("child label", tag[rows], child_label, rows=rows)
    shared.add("stem child label", stem[rows], child_label, rows=rows)
    shared.add("child label stem", child_label, child, rows=rows)
    for offset in (-1, 1):
        beside = words.beside(nodes, offset)
        shared.add(f"beside {offset}", beside)
        shared.add(f"stem beside {offset}", stem, beside)
    return own, shared


def pair_features(words: Words, candidates: Candidates) -> tuple[Bag, Bag]:
    """Return the features for a role in one signature, and those that signatures share."""
    paths, owners = candidates.paths, candidates.pair_source
    source, target, size = paths.sources, paths.targets, len(owners)
    stem, tag, argument = words.stem[source], words.tag[source], words.stem[target]
    signature_keys = candidates.signatures.signature_keys[candidates.signature]
    kind = _padded(signature_keys)[candidates.pair_inner]
    is_event, is_after = candidates.pair_inner >= 0, target > source
    up, down = words.label[paths.source_side], words.label[paths.target_side]
    top_up, top_down = (
        words.label[paths.last_of(side)]
        for side in (paths.source_side, paths.target_side)
    )
    climbs, descends = up[:, 0] > 0, down[:, 0] > 0
    path = joined_keys("path", size, *up.T, *down.T)
    first = conjoin(np.where(climbs, up[:, 0], top_down), climbs)
    last = conjoin(np.where(descends, down[:, 0], top_up), descends)
    inside, lengths = paths.inside, paths.lengths
    on_path, columns = (inside >= 0).nonzero()
    passed = inside[on_path, columns]
    above_target = np.where(
        down[:, 1] > 0, paths.target_side[:, 1], np.where(climbs, paths.tops, -1)
    )
    between = np.minimum(
        abs(words.entities_before[target - is_after] - words.entities_before[source]), 3
    )
    distance = DISTANCES.searchsorted(target - source)

    own, shared = Bag(size), Bag(size)
    for bag in (own, shared):
        bag.add("kind", kind)
        bag.add("path", is_event, path)
        bag.add("tag path", is_event, tag, path)
        bag.add("first", is_event, tag, first, is_after)
        bag.add("last", is_event, last)
        bag.add("shape", is_event, lengths, (up > 0).sum(axis=1))
        bag.add("distance", is_event, distance)
        bag.add("passed", is_event[on_path], words.stem[passed], rows=on_path)
    shared.add("coordination", is_event, paths.coordination)
    shared.add("coordination first", paths.coordination, first)
    shared.add("turn", top_up, top_down)
    shared.add("passed label", words.stem[passed], words.label[passed], rows=on_path)
    own.add("stem kind", stem, kind)
    own.add("stem first", stem, first)
    own.add("stem tag first", stem, tag, first, is_after)
    own.add("stem path", stem, path, is_event)
    own.add("stem side", stem, tag, is_after)
    own.add("stem passed", stem[on_path], words.stem[passed], rows=on_path)
    own.add("lexical path", is_event, path, *words.stem[inside].T)
    own.add("argument", kind, argument)
    own.add("argument last", argument, last)
    own.add("stem argument", stem, argument)
    own.add("above target", is_event, words.stem[above_target], last)
    own.add("between", is_event, between, is_after)
    own.add("first between", first, between, is_after)
    for name, side in (("up", up), ("down", down)):
        rows, columns = side.nonzero()
        following = side[rows, (columns + 1) % side.shape[1]]
        shared.add(f"edge {name}", side[rows, columns], rows=rows)
        own.add(f"edges {name}", side[rows, columns], following, rows=rows)
    for offset in (-1, 1):
        own.add(f"beside target {offset}", is_event, words.beside(target, offset))
    rows, children = words.children(source)
    shared.add("first sibling", first[rows], words.label[children], rows=rows)
    rows, children = words.children(target)
    shared.add("target child", is_event[rows], words.stem[children], rows=rows)

    # What else the trigger could take: how near its nearest entity is, and by which edges.
    nearest = np.full(len(candidates.words), 9)
    np.minimum.at(nearest, owners[~is_event], lengths[~is_event])
    own.add("nearest", is_event, lengths, nearest[owners])
    close = (~is_event & (lengths <= 2)).nonzero()[0]
    rivals = close[
        np.unique(conjoin(first[close], owners[close]), return_index=True)[1]
    ]
    rows, found = join(owners, owners[rivals])
    own.add("rival", is_event[rows], first[rows], first[rivals[found]], rows=rows)
    return own, shared


def add_words_between(bag: Bag, words: Words, paths: Paths) -> None:
    source, target = paths.sources, paths.targets
    gaps = np.maximum(abs(target - source) - 1, 0)
    rows, between = ranges(
        np.minimum(source, target) + 1, np.where(gaps <= MAX_WORDS_BETWEEN, gaps, 0)
    )
    is_after = (target > source)[rows]
    bag.add("word between", is_after, words.stem[between], rows=rows)
    bigram = words.tag[between], words.tag[between + 1]
    bag.add("tags between", is_after, *bigram, rows=rows)
