"""Where events lie in the trees."""

from collections.abc import Sequence

import numpy as np

from ...events._nesting import with_inner_events
from ...events.structures import Event
from ...kernels.arrays import Flags, Ints, join, ranges
from ...kernels.hashing import hashes
from ...syntax.trees import Trees, position
from ._flat import flatten


class Sites:
    """All documents' events, inner ones too, in one numbered list, with their nodes.

    A node is -1 where its text lies outside the trees.
    """

    def __init__(self, trees: Trees, documents: Sequence[Sequence[Event]]) -> None:
        self.trees = trees
        documents = list(map(with_inner_events, documents))
        self.events = [event for events in documents for event in events]
        self.sizes = list(map(len, documents))
        self.documents = np.repeat(np.arange(len(documents)), self.sizes)
        # The last three are by argument, as is `values`, which holds its node.
        starts, ends, self.holders, self.inner, mention_starts = flatten(self.events)
        self.triggers = self._topmost(starts, ends)
        self.types = hashes([event.type for event in self.events])
        mentions = self._node_at(self.documents[self.holders], mention_starts)
        self.values = np.where(self.inner >= 0, self.triggers[self.inner], mentions)
        self.is_nested = np.bincount(self.inner + 1, minlength=len(starts) + 1)[1:] > 0

    @property
    def flags(self) -> Flags:
        """[event, modality]"""
        return np.array([(event.negated, event.speculated) for event in self.events])

    def arguments_below(self, events: Ints) -> tuple[Ints, Ints]:
        """Return index pairs: into `events`, and their arguments at any depth."""
        rows, arguments = join(events, self.holders)
        nested = np.flatnonzero(self.inner[arguments] >= 0)
        if not len(nested):
            return rows, arguments
        deep_rows, deep = self.arguments_below(self.inner[arguments[nested]])
        return np.append(rows, rows[nested[deep_rows]]), np.append(arguments, deep)

    def _node_at(self, documents: Ints, offsets: Ints) -> Ints:
        trees, keys = self.trees, position(documents, offsets)
        nodes = trees.positions.searchsorted(keys, "right") - 1
        is_past_end = trees.marks(trees.bounds[1:] - 1)[nodes] & (
            trees.positions[nodes] < keys
        )
        return np.where(is_past_end, -1, nodes)

    def _topmost(self, starts: Ints, ends: Ints) -> Ints:
        """An annotated trigger may have several words."""
        firsts = self._node_at(self.documents, starts)
        stops = self.trees.positions.searchsorted(position(self.documents, ends))
        lengths = np.where(firsts < 0, 1, stops - firsts).clip(min=1)
        owners, nodes = ranges(firsts, lengths)
        order = np.lexsort((self.trees.depths[nodes], owners))
        return nodes[order[lengths.cumsum() - lengths]]
