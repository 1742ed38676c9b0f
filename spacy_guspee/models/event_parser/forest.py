"""The likely arcs, cut into connected components, and the k best graphs of each."""

from functools import cached_property

import numpy as np
from scipy.sparse import csr_matrix
from scipy.sparse.csgraph import connected_components

from ...kernels import _decoders
from ...kernels.arrays import Flags, Floats, Ints, join, look_up, ranges
from ...kernels.hashing import conjoin, joined_keys
from ...learning.choices import softmax
from ...learning.hashed import incidence
from ...structure.assembly import unfold
from ...structure.candidates import Graph
from ...structure.table import EventTable
from .arcs import Arcs
from .settings import ParserSettings


class Forest:
    """Arcs are numbered by component, then head, then dependent."""

    def __init__(self, arcs: Arcs, scores: Floats) -> None:
        head, dependent = arcs.at_both_ends(arcs.anchors.probabilities, 1)
        is_likely = softmax(scores, arcs.pair, 0) >= arcs.settings.min_arc_probability
        kept = np.flatnonzero(is_likely & (head > 0) & (dependent > 0))
        kept = kept[np.lexsort((-scores[kept], arcs.dependents[kept]))]
        kept = kept[_ranks(arcs.dependents[kept]) < arcs.settings.max_parents]
        vertices, ends = np.unique(
            np.append(arcs.heads[kept], arcs.dependents[kept]), return_inverse=True
        )
        ends = ends.reshape(2, -1)
        shape = len(vertices), len(vertices)
        links = csr_matrix((np.ones(len(kept)), tuple(ends)), shape=shape)
        self.size, components = connected_components(links, directed=False)
        by_component = np.argsort(components, kind="stable")
        places = np.zeros(len(vertices), np.int32)
        places[by_component] = 1 + _ranks(components[by_component])
        order = np.lexsort((ends[1], ends[0], components[ends[0]]))
        kept, ends = kept[order], ends[:, order]

        self.arcs, self.rows = arcs, kept
        self.scores = scores[kept].astype(float)  # by arc, as are the next five
        self.heads, self.dependents = arcs.heads[kept], arcs.dependents[kept]
        self.places, self.components = arcs.place[kept], components[ends[0]]
        self.local_heads, self.local_dependents = places[ends]  # 0 is the root
        self.n_nodes = 1 + np.bincount(components, minlength=self.size)
        self.bounds = self.components.searchsorted(np.arange(self.size + 1))
        self.searched = np.flatnonzero(
            np.diff(self.bounds)[self.components] <= self.arcs.settings.max_arcs
        )

    def __len__(self) -> int:
        return len(self.rows)

    def meeting(self, ours: Ints, theirs: Ints) -> tuple[Ints, Ints]:
        """Return the pairs of searched arcs at which two columns hold one vertex."""
        first, second = join(ours[self.searched], theirs[self.searched])
        return self.searched[first], self.searched[second]

    @cached_property
    def siblings(self) -> tuple[Ints, Ints]:
        """The pairs of arcs from one head to two dependents, in text order."""
        left, right = self.meeting(self.heads, self.heads)
        ordered = self.dependents[left] < self.dependents[right]
        return left[ordered], right[ordered]

    @cached_property
    def on_one_side(self) -> Flags:
        is_after = self.dependents > self.heads
        return is_after[self.siblings[0]] == is_after[self.siblings[1]]

    def implications(self, shared_arguments: bool) -> csr_matrix:
        """[a, b]: a tree with the arc a stands for a graph that has b too.

        An arc brings along the better arcs into its dependent that are likely in
        themselves. So a search over trees ranges over graphs with shared arguments.
        """
        first = second = np.arange(len(self))
        if shared_arguments:
            arc, other = self.meeting(self.dependents, self.dependents)
            words = self.arcs.vertices.node(self.heads)
            brings = (words[arc] != words[other]) & (
                self.scores[other]
                > np.maximum(self.scores[arc], self.arcs.settings.shared_score)
            )
            first = np.append(first, arc[brings])
            second = np.append(second, other[brings])
        return incidence(first, second, len(self), len(self))

    def decode(self, settings: ParserSettings, sibling_scores: Floats) -> Lists:
        implied = self.implications(settings.shared_arguments)
        scores = implied @ self.scores
        left, right = self.siblings
        sibling_bounds = left.searchsorted(self.bounds).tolist()
        bounds, found = self.bounds.tolist(), []
        for component, n_nodes in enumerate(self.n_nodes.tolist()):
            start, end = bounds[component : component + 2]
            if end - start > self.arcs.settings.max_arcs:
                found.append(self._likelier(start, end, settings.shared_arguments))
                continue
            # The root's arcs come last, and score nothing.
            size = end - start + n_nodes - 1
            heads, dependents = np.zeros((2, size), np.int32)
            weights, siblings = np.zeros(size), np.zeros((size, size))
            heads[: end - start] = self.local_heads[start:end]
            dependents[: end - start] = self.local_dependents[start:end]
            dependents[end - start :] = range(1, n_nodes)
            weights[: end - start] = scores[start:end]
            pairs = slice(*sibling_bounds[component : component + 2])
            siblings[left[pairs] - start, right[pairs] - start] = sibling_scores[pairs]
            graph = n_nodes, heads, dependents, weights
            siblings = siblings + siblings.T
            trees = np.concatenate(
                [
                    _best_trees(name, graph, siblings, settings.k)
                    for name in settings.decoders
                ]
            )
            found.append(np.where(trees < end - start, trees + start, -1))
        counts = np.array([len(trees) for trees in found], int)
        widths = np.array([trees.shape[1] for trees in found], int)
        owners = np.repeat(np.arange(counts.sum()), np.repeat(widths, counts))
        chosen = np.concatenate([np.zeros(0, int), *(trees.ravel() for trees in found)])
        used = chosen >= 0
        graphs = (
            incidence(owners[used], chosen[used], counts.sum(), len(self)) @ implied
        )
        components = np.repeat(np.arange(self.size), counts)
        return Lists(self, components, graphs, sibling_scores)

    def _likelier(self, start: int, end: int, shared_arguments: bool) -> Ints:
        arcs = start + np.argsort(-self.scores[start:end], kind="stable")
        arcs = arcs[self.scores[arcs] > 0]
        if not shared_arguments:
            arcs = arcs[np.unique(self.dependents[arcs], return_index=True)[1]]
        return arcs[None]


def _best_trees(
    name: str, graph: tuple[int, Ints, Ints, Floats], siblings: Floats, k: int
) -> Ints:
    searched = _decoders.Graph(*graph, siblings if name[0] == "2" else None)
    if name[1] == "P":
        return searched.projective(k)[0]
    return (searched.spanning if name == "1N" else searched.rearranged)(k)[0]


class Lists:
    """Each component's distinct graphs, without the arcs that yield no event."""

    def __init__(
        self,
        forest: Forest,
        components: Ints,
        graphs: csr_matrix,
        sibling_scores: Floats,
    ) -> None:
        self.forest = forest
        graphs.sort_indices()
        owners, arcs = _without_dead_arcs(forest, components, *graphs.nonzero())
        keys = components.astype(np.uint64)
        np.add.at(keys, owners, scrambled(arcs))
        firsts = np.sort(np.unique(keys, return_index=True)[1])
        self.components = components[firsts]  # by graph
        owners = look_up(firsts, owners)
        # Each graph's arcs, in the forest's order.
        self.owners, self.arcs = owners[owners >= 0], arcs[owners >= 0]
        self.has_arc = incidence(self.owners, self.arcs, len(self), len(forest))
        self.has_siblings = self._adjacent_siblings()
        self.scores = self.has_arc @ forest.scores + self.has_siblings @ sibling_scores

    def __len__(self) -> int:
        return len(self.components)

    def _adjacent_siblings(self) -> csr_matrix:
        left, right = self.forest.siblings
        size = len(self.forest)
        keys = left.astype(np.int64) * size + right
        pairs = look_up(keys, self.arcs[:-1].astype(np.int64) * size + self.arcs[1:])
        counts = np.append(self.forest.on_one_side, False)[pairs] & (
            self.owners[:-1] == self.owners[1:]
        )
        return incidence(self.owners[1:][counts], pairs[counts], len(self), len(left))

    def unfold(self, graphs: Ints) -> tuple[EventTable, Ints, Ints]:
        """Return the graphs' events. For each: its index in `graphs`, and its anchor."""
        forest, arcs = self.forest, self.forest.arcs
        starts, ends = (self.owners.searchsorted(graphs + i) for i in (0, 1))
        owners, found = ranges(starts, ends - starts)
        heads, dependents, _ = vertex_slots(
            forest, self.components[graphs], owners, self.arcs[found]
        )
        links = forest.rows[self.arcs[found]]
        # Each graph gets its own copy of an anchor.
        copies, firsts, source = np.unique(
            heads, return_index=True, return_inverse=True
        )
        anchors = arcs.source[links[firsts]]
        inner = look_up(copies, dependents)
        graph = Graph(
            *arcs.vertices,
            arcs.words[anchors],
            source,
            arcs.place[links],
            inner,
            arcs.target_node[links],
        )
        table, _, triggers = unfold(graph, graph.certain(arcs.anchors.types[anchors]))
        return table, owners[firsts[triggers]], anchors[triggers]

    def ranks(self, scores: Floats) -> Ints:
        """Return each graph's place in its list, from 0 for the best."""
        ranks = np.zeros(len(self), int)
        ranks[np.lexsort((-scores, self.components))] = _ranks(self.components)
        return ranks


def vertex_slots(
    forest: Forest, components: Ints, owners: Ints, arcs: Ints
) -> tuple[Ints, Ints, int]:
    """Number the vertices of all graphs. Return each arc's ends, and the count."""
    sizes = forest.n_nodes[components]
    firsts = (sizes.cumsum() - sizes)[owners]
    ends = firsts + forest.local_heads[arcs], firsts + forest.local_dependents[arcs]
    return *ends, int(sizes.sum())


def _without_dead_arcs(
    forest: Forest, components: Ints, owners: Ints, arcs: Ints
) -> tuple[Ints, Ints]:
    """An anchor lives if its required place holds an entity or a living anchor."""
    heads, dependents, size = vertex_slots(forest, components, owners, arcs)
    is_required = forest.arcs.is_required[forest.rows][arcs]
    lives = np.zeros(size, bool)
    lives[dependents[forest.arcs.inner[forest.rows][arcs] < 0]] = True
    while (born := is_required & lives[dependents] & ~lives[heads]).any():
        lives[heads[born]] = True
    kept = lives[heads] & lives[dependents]
    return owners[kept], arcs[kept]


def scrambled(numbers: Ints) -> Ints:
    """Return hashes whose sum tells one set of numbers from another."""
    keys = joined_keys("member", len(numbers), numbers)
    return conjoin(conjoin(keys, numbers), numbers)


def _ranks(sorted_keys: Ints) -> Ints:
    return np.arange(len(sorted_keys)) - sorted_keys.searchsorted(sorted_keys)
