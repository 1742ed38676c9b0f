"""What the chart takes: a grammar of states, and evidence about pairs of leaves.

`Chart(grammar, nodes, links, n_slots, evidence)` also takes two int32 tables.
A row of `nodes` is (parent or -1, kind, first slot); a parent takes in its children
in row order. A row of `links` is (source node, target node, kind from 1, first slot).
A labelling is whole when its root ends in state 0 with no head.
"""

from collections.abc import Iterable, Sequence
from math import prod
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from .._dp import CUT_PATHS, KEEP_LEFT, NOTHING
from .arrays import Floats, Ints

UNLINKED = 0


class Start(NamedTuple):
    """A state that a node may start in."""

    state: int
    keep: int = KEEP_LEFT  # KEEP_NEITHER if the node is not its own head
    offset: int = NOTHING  # of its score, from the node's first slot


class Rule(NamedTuple):
    """A node in state `left` takes in a child in state `right`."""

    link: int  # the kind of link that must join their heads, or UNLINKED
    left: int
    right: int
    result: int
    keep: int = KEEP_LEFT
    offset: int = NOTHING  # of its score, from the link's first slot
    step: int = CUT_PATHS  # what it does to the child's paths
    sinks: bool = False  # whether the link runs from the child's head


class Grammar:
    """Starts and rules, indexed for the chart.

    starts: For each kind of node, its starts.
    promising: States whose head must take part in a link further up.
    """

    def __init__(
        self,
        n_states: int,
        starts: Sequence[Sequence[Start]],
        rules: Sequence[Rule],
        promising: Iterable[int] = (),
    ) -> None:
        self.promises = np.isin(np.arange(n_states), list(promising)).astype(np.uint8)
        self.starts = np.array([start for kind in starts for start in kind], np.int32)
        self.start_offsets = np.cumsum([0, *map(len, starts)], dtype=np.int32)
        columns = np.array(rules, np.int32)
        shape: tuple[Any, ...] = (columns[:, 0].max() + 1, 2, n_states, n_states)
        keys = np.ravel_multi_index(tuple(columns[:, [0, 7, 1, 2]].T), shape)
        order = np.argsort(keys, kind="stable")
        self.rules = np.ascontiguousarray(columns[order, 3:7])
        all_keys = np.arange(prod(shape) + 1)
        self.rule_offsets = keys[order].searchsorted(all_keys).astype(np.int32)


class PairEvidence(NamedTuple):
    """Scores for the pair of paths that meet above two tracked nodes."""

    nodes: Ints  # the tracked nodes
    extend: Ints  # [path, step] -> the longer path
    useful: NDArray[np.uint8]  # [tracked, path]; other paths become the dummy path
    matches: Ints  # rows of (tracked, path, tracked, path)
    match_scores: Floats
    miss_score: float  # for every other pair
