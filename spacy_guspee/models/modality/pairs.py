"""Each event with each cue near it: the prior score and the features of the pair."""

from functools import cached_property, reduce

import numpy as np

from ...kernels.arrays import Flags, Floats, Ints, side_lengths
from ...kernels.hashing import conjoin
from ...learning.hashed import Bag, Features
from ...structure.table import EventTable
from ...syntax.paths import find_paths, nearby_pairs
from .cues import Cues, Kind, stems_beside
from .scopes import CORE_ARGUMENTS, Scopes
from .settings import ModalitySettings

BITS = 18


class Pairs:
    def __init__(
        self, table: EventTable, cues: Cues, settings: ModalitySettings
    ) -> None:
        trees = table.trees
        self.trees, self.table, self.settings = trees, table, settings
        self.is_trigger = trees.marks(table.words)
        self.scopes = Scopes(trees, cues, self.is_trigger, settings)

        # By pair, as is the rest.
        self.events, self.cues = nearby_pairs(trees, table.words, cues.nodes)
        self.triggers = table.words[self.events]
        self.cue_nodes, self.kinds = cues.nodes[self.cues], cues.kinds[self.cues]
        self.modalities = cues.modalities[self.cues]
        is_inner = np.zeros(len(table) + 1, bool)
        is_inner[table.inner] = True
        self.is_nested = is_inner[self.events]
        self.has_trigger = self._covers(np.arange(len(self)), self.triggers)
        self.has_trigger |= (self.kinds == Kind.ADVERB) & (
            self.triggers == self.cue_nodes
        )
        self.has_argument = self._covers_an_argument()

    def __len__(self) -> int:
        return len(self.events)

    def _covers(self, pairs: Ints, nodes: Ints) -> Flags:
        owners = self.scopes.owners[self.modalities[pairs], nodes]
        return (nodes >= 0) & (owners == self.cues[pairs])

    def _covers_an_argument(self) -> Flags:
        trees = self.trees
        pairs, nodes = _arguments_below(self.table, self.events)
        # "IL-2" stands for "IL-2 mRNA".
        heads = trees.heads[nodes]
        is_part = self.scopes.has_label(nodes, "compound")
        is_part &= ~self.is_trigger[heads] & (trees.mention_at[heads] < 0)
        covers = self._covers(pairs, nodes) | (is_part & self._covers(pairs, heads))
        cues, foci = self.cue_nodes[pairs], self.scopes.foci[self.cues[pairs]]
        is_contrast = self.kinds[pairs] == Kind.CONTRAST
        covers |= is_contrast & (cues < nodes) & (nodes < foci)
        return np.bincount(pairs[covers], minlength=len(self)) > 0

    @cached_property
    def is_in_scope(self) -> Flags:
        """In "A induced expression of B but not C", only the induction is denied."""
        is_contrast = self.kinds == Kind.CONTRAST
        by_argument = is_contrast | (self.kinds == Kind.DETERMINER)
        phrases = self.trees.first_conjuncts[self.scopes.foci[self.cues]]
        is_verb = self.trees.heads[phrases] == self.triggers
        is_verb &= self.scopes.has_label(phrases, CORE_ARGUMENTS)
        by_argument &= self.has_argument & (is_verb | ~self.is_nested)
        return by_argument | (self.has_trigger & ~(is_contrast & self.is_nested))

    @property
    def priors(self) -> Floats:
        return np.where(
            self.is_in_scope, self.settings.in_scope, self.settings.out_of_scope
        )

    def features(self) -> Features:
        bag, every = Bag(len(self)), np.arange(len(self))
        self._describe_ends(bag)
        self._describe_paths(bag)
        part = bag, every, self.modalities.astype(np.uint64), every
        return Features([part], len(self), BITS)

    def _describe_ends(self, bag: Bag) -> None:
        trees, events = self.trees, self.table
        stems, labels = trees.stem_hashes, trees.label_hashes
        foci = self.scopes.foci[self.cues]
        cue, kind, word = stems[self.cue_nodes], self.kinds, stems[self.triggers]
        type_, nested = (
            events.signatures.type_keys[events.types[self.events]],
            self.is_nested,
        )
        scope = self.has_trigger + 2 * self.has_argument + 4 * nested
        prior = self.is_in_scope
        gap = self.triggers - self.cue_nodes
        distance = np.sign(gap) * np.log2(1 + np.abs(gap)).round().astype(int) + 16
        passed = self.is_trigger.cumsum()
        passed = np.minimum(abs(passed[self.triggers] - passed[self.cue_nodes]), 3)

        bag.add("scope", scope)
        bag.add("kind scope", kind, scope)
        bag.add("cue", cue)
        bag.add("cue seed", cue, prior)
        bag.add("cue scope", cue, scope)
        bag.add(
            "cue label", cue, labels[self.cue_nodes], trees.tag_hashes[self.cue_nodes]
        )
        bag.add("cue distance", cue, distance)
        bag.add("cue passed", cue, passed, gap > 0)
        bag.add("kind distance", kind, distance, nested)
        bag.add("word", word)
        bag.add("type", type_, nested)
        bag.add("cue word", cue, word)
        bag.add("cue type", cue, type_, gap == 0)
        bag.add("focus", kind, stems[foci], foci == self.triggers)
        bag.add("before", cue, stems_beside(trees, self.cue_nodes, -1))

    def _describe_paths(self, bag: Bag) -> None:
        """Describe the way from the trigger to the cue's focus, where it is short."""
        trees, foci = self.trees, self.scopes.foci[self.cues]
        stems, labels = trees.stem_hashes, trees.label_hashes
        rows, paths = find_paths(
            trees, self.triggers, foci, self.settings.max_path_length
        )
        cue, kind, nested = (
            stems[self.cue_nodes[rows]],
            self.kinds[rows],
            self.is_nested[rows],
        )
        route = paths.coordination.astype(np.uint64)
        for side in (paths.source_side, paths.target_side):
            route = reduce(conjoin, (labels[side] * (side >= 0)).T, route)
        climb, descent = map(side_lengths, (paths.source_side, paths.target_side))
        inside = paths.inside
        # Another trigger on the way takes the cue for itself.
        blocked = self.is_trigger[inside].any(axis=1) | self.is_trigger[paths.targets]
        bag.add("route", kind, route, rows=rows)
        bag.add("cue route", cue, route, rows=rows)
        bag.add("shape", kind, climb, descent, blocked, nested, rows=rows)
        bag.add("cue shape", cue, np.minimum(descent, 2), blocked, rows=rows)
        bag.add(
            "last edge",
            cue,
            labels[paths.last_of(paths.source_side)] * (climb > 0),
            descent > 0,
            rows=rows,
        )
        bag.add("under", descent > 0, blocked, nested, paths.coordination, rows=rows)
        owners, places = (inside >= 0).nonzero()
        bag.add(
            "inside",
            stems[inside[owners, places]],
            descent[owners] > 0,
            rows=rows[owners],
        )
        owners, places = (paths.source_side >= 0).nonzero()
        bag.add("edge", labels[paths.source_side[owners, places]], rows=rows[owners])


def _arguments_below(table: EventTable, events: Ints) -> tuple[Ints, Ints]:
    """Return pairs of an index into `events` and the node of an argument at any depth."""
    rows, ranks = (table.nodes[events] >= 0).nonzero()
    nodes, inner = table.nodes[events[rows], ranks], table.inner[events[rows], ranks]
    if (inner < 0).all():
        return rows, nodes
    deep_rows, deep = _arguments_below(table, inner[inner >= 0])
    return np.append(rows, rows[inner >= 0][deep_rows]), np.append(nodes, deep)
