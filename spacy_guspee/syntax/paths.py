"""Dependency paths between many pairs of nodes at once."""

from typing import NamedTuple

import numpy as np

from ..kernels.arrays import Flags, Ints, ranges, side_lengths, walk_paths
from .trees import Trees

MAX_CLIMB = 6  # edges on either side of a path's top, coordination included
MAX_GAP = 100  # words between two nodes


class Paths(NamedTuple):
    """A path climbs from its source to `tops`, and so does its target.

    Each side lists the nodes whose edge it takes, from its end upward, padded with -1.
    Conjuncts and appositions stand in their head's place, so their edges are left out.
    """

    sources: Ints
    targets: Ints
    tops: Ints
    source_side: Ints
    target_side: Ints
    coordination: Ints  # a code for the edges left out: which kinds, and where

    @property
    def lengths(self) -> Ints:
        return side_lengths(self.source_side) + side_lengths(self.target_side)

    @property
    def inside(self) -> Ints:
        """The nodes between the two ends, with -1 in the gaps."""
        turns = (self.source_side[:, 0] >= 0) & (self.target_side[:, 0] >= 0)
        top = np.where(turns, self.tops, -1)
        return np.concatenate(
            [self.source_side.T[1:], top[None], self.target_side.T[1:]]
        ).T

    @property
    def leaves_by_coordination(self) -> Flags:
        return (self.coordination & 3) > 0

    @staticmethod
    def last_of(side: Ints) -> Ints:
        """Return the topmost node of each side, or -1."""
        return side[np.arange(len(side)), side_lengths(side) - 1]

    def select(self, rows: Ints | Flags) -> Paths:
        return Paths._make(column[rows] for column in self)


def nearby_pairs(trees: Trees, sources: Ints, targets: Ints) -> tuple[Ints, Ints]:
    """Return index pairs into `sources` and `targets`, for nodes of one sentence.

    An item of a long list is also near whatever the list's first item is near.
    """
    places = np.arange(len(trees)) + MAX_GAP * trees.sentences
    ours, theirs = _within_gap(places[sources], places[targets])
    if trees.longest <= MAX_GAP:
        return ours, theirs
    by_list = _within_gap(places[sources], places[trees.first_conjuncts[targets]])
    is_far = np.abs(sources[by_list[0]] - targets[by_list[1]]) > MAX_GAP
    ours, theirs = (
        np.append(ours, by_list[0][is_far]),
        np.append(theirs, by_list[1][is_far]),
    )
    order = np.argsort(ours, kind="stable")
    return ours[order], theirs[order]


def _within_gap(ours: Ints, theirs: Ints) -> tuple[Ints, Ints]:
    order = np.argsort(theirs, kind="stable")
    starts = theirs[order].searchsorted(ours - MAX_GAP)
    ends = theirs[order].searchsorted(ours + MAX_GAP, "right")
    owners, found = ranges(starts, ends - starts)
    return owners, order[found]


def find_paths(
    trees: Trees, sources: Ints, targets: Ints, max_length: int
) -> tuple[Ints, Paths]:
    """Return the indices of the pairs that are at most `max_length` apart, and their paths."""
    sources, targets = sources.astype(np.int64), targets.astype(np.int64)
    near, *found = walk_paths(
        trees.heads,
        trees.depths,
        trees.coordination,
        sources,
        targets,
        max_length,
        2 * MAX_CLIMB,
    )
    return near, Paths(sources[near], targets[near], *found)
