"""Each modification with each list of residues in its sentence, and the pair's features."""

import re

import numpy as np

from ...kernels.arrays import Ints, join, maxima
from ...kernels.hashing import hashes, joined_keys
from ...learning.features import DISTANCES, Words
from ...learning.hashed import Bag, Features, own_features
from ...spelling import Folded
from ...structure.table import EventTable
from ...syntax.paths import MAX_GAP, find_paths
from ...syntax.trees import position
from .candidates import SiteSettings, site_lists

BITS, MAX_PATH_LENGTH = 16, 5


class Pairs:
    def __init__(self, table: EventTable, rows: Ints, settings: SiteSettings) -> None:
        """rows: Those of the table's modifications."""
        self.table, trees = table, table.trees
        lists = [
            (trees.documents.item(sentence), sites)
            for sentence in np.unique(trees.sentences[table.words[rows]]).tolist()
            for sites in site_lists(trees, sentence, settings)
        ]
        edges = [
            [position(d, x) for x in (s[0].start_char, s[0].end_char, s[-1].end_char)]
            for d, s in lists
        ]
        places = np.array(edges, np.int64).reshape(-1, 3) + np.array([1, 0, 0])
        nodes = trees.positions.searchsorted(places) - 1
        ours, theirs = join(
            trees.sentences[table.words[rows]], trees.sentences[nodes[:, 0]]
        )
        is_near = np.abs(table.words[rows[ours]] - nodes[theirs, 0]) <= MAX_GAP
        # By pair, as is the rest.
        self.events, self.lists = rows[ours[is_near]], theirs[is_near]
        self.sites = [lists[number][1] for number in self.lists.tolist()]
        self.first, head, self.last = nodes[self.lists].T
        is_higher = trees.depths[head] < trees.depths[self.first]
        self.head = np.where(is_higher, head, self.first)

    def __len__(self) -> int:
        return len(self.events)

    def features(self) -> Features:
        table, words, bag = self.table, Words(self.table.trees), Bag(len(self))
        texts = [Folded(sites[0].text).text.lower() for sites in self.sites]
        residue = hashes(text[: 3 if text[:3].isalpha() else 1] for text in texts)
        shape = hashes(re.sub(r"\d+", "1", re.sub("[a-z]+", "a", t)) for t in texts)
        before, after = words.beside(self.first, -1), words.beside(self.last, 1)
        bag.add("bias")
        bag.add("shape", shape)
        bag.add(
            "residue", residue, table.signatures.type_keys[table.types[self.events]]
        )
        bag.add("before", before)
        bag.add("after", after)
        bag.add("head", words.stem[table.trees.heads[self.head]])
        trigger, theme = table.words[self.events], table.nodes[self.events, 0]
        bag.add("order", trigger < self.first, theme < self.first, theme < trigger)
        for name, nodes in (("trigger", trigger), ("theme", theme)):
            self._relate(bag, name, words, nodes)
        return own_features(bag, BITS)

    def _relate(self, bag: Bag, name: str, words: Words, nodes: Ints) -> None:
        """Say how the list stands to one end of the event, and if a rival stands closer."""
        is_after = nodes <= self.first
        edge = np.where(is_after, self.first, self.last)
        gap, distance = np.abs(edge - nodes), DISTANCES.searchsorted(edge - nodes)
        names = words.entities_before[[edge - is_after, nodes - ~is_after]]
        between = np.abs(names[0] - names[1]).clip(max=3)
        near, paths = find_paths(words.trees, nodes, self.head, MAX_PATH_LENGTH)
        lengths = np.full(len(self), MAX_PATH_LENGTH + 1)
        lengths[near] = paths.lengths
        up, down = words.label[paths.source_side], words.label[paths.target_side]
        bag.add(f"{name} distance", distance)
        bag.add(f"{name} before", distance, words.beside(self.first, -1))
        bag.add(f"{name} between", is_after, between)
        bag.add(f"{name} length", lengths)
        bag.add(f"{name} path", joined_keys("", len(near), *up.T, *down.T), rows=near)
        bag.add(f"{name} first", up[:, 0], rows=near)
        bag.add(f"{name} last", down[:, 0], rows=near)
        bag.add(f"{name} coordination", paths.coordination, rows=near)
        for measure, values in (("gap", gap), ("path", lengths)):
            is_nearest = (
                -values == maxima(-1.0 * values, groups, groups.max() + 1)[groups]
                for groups in (self.events, self.lists)
            )
            bag.add(f"{name} nearest by {measure}", *is_nearest)
