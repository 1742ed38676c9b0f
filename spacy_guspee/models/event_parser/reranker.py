"""Features of more than one arc: the parser's siblings, and the reranker's global ones.

The graphs of a list overlap, so each distinct part is described once.
"""

from functools import cached_property

import numpy as np
from scipy.sparse import csr_matrix, hstack, vstack

from ...kernels.arrays import Floats, Ints, maxima
from ...kernels.hashing import conjoin, joined_keys
from ...learning.choices import Choices, binned, both, log_odds, valued
from ...learning.features import Words
from ...learning.hashed import Bag, Features, incidence
from .forest import Forest, Lists, scrambled, vertex_slots

BITS = 17
MAX_PATH_ARCS = 4
Part = tuple[csr_matrix, csr_matrix]  # [graph, part] and [part, feature]


class Describer:
    """Holds what the features read of each of the forest's arcs."""

    def __init__(self, forest: Forest, words: Words) -> None:
        arcs, rows = forest.arcs, forest.rows
        self.forest, self.words = forest, words
        self.head = arcs.words[arcs.source[rows]]
        self.dependent = arcs.target_node[rows]
        self.place, self.is_event = forest.places, arcs.inner[rows] >= 0
        self.role = joined_keys("role", len(rows), self.place, self.is_event)
        self.stem = words.stem[self.head]
        self.type = arcs.anchors.types[arcs.source[rows]]
        self.belief = log_odds(arcs.anchors.probabilities[arcs.source[rows]])
        paths = arcs.paths.select(arcs.pair[rows])
        up, down = words.label[paths.source_side], words.label[paths.target_side]
        self.path = joined_keys("path", len(rows), *up.T, *down.T)
        climbs = paths.source_side[:, 0] >= 0
        self.exit = np.where(
            climbs, paths.source_side[:, 0], paths.last_of(paths.target_side)
        )
        self.first_edge = conjoin(words.label[self.exit], climbs)
        self.is_after = self.dependent > self.head

    @cached_property
    def sibling_features(self) -> csr_matrix:
        a, b = self.forest.siblings
        trees, bag = self.words.trees, Bag(len(a))
        roles = conjoin(self.role[a], self.role[b])
        lists = trees.first_conjuncts[self.dependent]
        relation = joined_keys(
            "relation",
            len(a),
            self.dependent[a] == self.dependent[b],
            lists[a] == lists[b],
            self.exit[a] == self.exit[b],
            self.path[a] == self.path[b],
        )
        names = trees.name_hashes[self.dependent]
        gap = (self.dependent[b] - self.dependent[a]).clip(max=6)
        bag.add("siblings", roles)
        bag.add("siblings' relation", self.place[a] == self.place[b], relation)
        bag.add("roles relation", roles, relation)
        bag.add("siblings' sides", roles, self.is_after[a], self.is_after[b])
        bag.add("siblings' edges", roles, self.first_edge[a], self.first_edge[b])
        bag.add("siblings' stem", roles, self.stem[a], lists[a] == lists[b])
        bag.add("siblings' names", roles, names[a] == names[b])
        bag.add("siblings' gap", roles, gap, self.words.label[self.dependent[b]])
        bag.add("siblings' anchor", roles, binned(self.belief[a]) // 2)
        return _matrix(bag, len(a))

    def choices(self, lists: Lists) -> Choices:
        """Each component chooses one graph, starting from the parser's score."""
        has_arc = lists.has_arc.tocsc()

        def has_both(first: Ints, second: Ints) -> csr_matrix:
            return has_arc[:, first].multiply(has_arc[:, second]).tocsr()

        forest = self.forest
        chains = forest.meeting(forest.dependents, forest.heads)
        first, second = forest.meeting(forest.dependents, forest.dependents)
        parents = first[first < second], second[first < second]
        everything = np.arange(len(lists))
        own_score = [(joined_keys("parser", len(lists)), _below_best(lists))]
        parts = [
            (
                incidence(everything, everything, len(lists), len(lists)),
                valued(own_score, BITS),
            ),
            (lists.has_arc, self._arc_features()),
            (has_both(*forest.siblings), self.sibling_features),
            (has_both(*chains), self._chain_features(*chains)),
            (has_both(*parents), self._parent_features(*parents)),
            self._frames(lists),
            self._paths_to_root(lists),
        ]
        return Choices(
            vstack([features for _, features in parts], format="csr"),
            lists.components,
            -np.inf,
            hstack([has_part for has_part, _ in parts], format="csr"),
            lists.scores,
        )

    def _arc_features(self) -> csr_matrix:
        bag = Bag(len(self.role))
        bag.add("arc", self.role)
        bag.add("arc score", self.is_event, binned(self.forest.scores))
        slopes = [(self.role, self.forest.scores)]
        return both(_matrix(bag, len(self.role)), valued(slopes, BITS))

    def _chain_features(self, upper: Ints, lower: Ints) -> csr_matrix:
        bag, roles = Bag(len(upper)), conjoin(self.role[upper], self.role[lower])
        bag.add("chain", roles)
        bag.add("chain types", roles, self.type[upper], self.type[lower])
        bag.add("chain edges", roles, self.first_edge[upper], self.first_edge[lower])
        bag.add("chain turns back", roles, self.exit[upper] == self.exit[lower])
        bag.add("chain in one word", roles, self.head[upper] == self.head[lower])
        bag.add("chain sides", roles, self.is_after[upper], self.is_after[lower])
        return _matrix(bag, len(upper))

    def _parent_features(self, a: Ints, b: Ints) -> csr_matrix:
        trees, bag = self.words.trees, Bag(len(a))
        roles, lists = conjoin(self.role[a], self.role[b]), trees.first_conjuncts
        relation = joined_keys(
            "relation",
            len(a),
            self.head[a] == self.head[b],
            lists[self.head[a]] == lists[self.head[b]],
            trees.heads[self.head[a]] == self.head[b],
            trees.heads[self.head[b]] == self.head[a],
        )
        bag.add("parents", roles)
        bag.add("parents' relation", self.place[a] == self.place[b], relation)
        bag.add("parents' roles relation", roles, relation)
        bag.add("parents' types", roles, self.type[a], self.type[b])
        bag.add("parents' edges", roles, self.first_edge[a], self.first_edge[b])
        return _matrix(bag, len(a))

    def _frames(self, lists: Lists) -> Part:
        """A part is an anchor with all its arcs, and whether it has a parent."""
        heads, dependents, size = _slots(lists)
        starts = np.flatnonzero(np.diff(heads, prepend=-1))

        def summed(by_arc: Ints) -> Ints:
            return np.add.reduceat(by_arc[lists.arcs], starts)

        is_nested = np.bincount(dependents, minlength=size)[heads[starts]] > 0
        members = summed(scrambled(np.arange(len(self.role))))
        _, firsts, parts = np.unique(
            conjoin(members, is_nested), return_index=True, return_inverse=True
        )
        arc, is_nested = lists.arcs[starts[firsts]], is_nested[firsts]
        frame = summed(scrambled(self.role))[firsts]
        edges = summed(scrambled(conjoin(self.role, self.first_edge)))[firsts]
        best = np.maximum.reduceat(self.forest.scores[lists.arcs], starts)[firsts]
        bag, signature = (
            Bag(len(arc)),
            self.forest.arcs.signatures.signature_of[self.type[arc]],
        )
        bag.add("frame", frame)
        bag.add("frame nested", frame, is_nested)
        bag.add("type frame", self.type[arc], frame)
        bag.add("stem frame", self.stem[arc], frame)
        bag.add("tag frame", self.words.tag[self.head[arc]], frame)
        bag.add("frame edges", edges)
        bag.add("stem nested", self.stem[arc], is_nested)
        bag.add("label nested", self.words.label[self.head[arc]], signature, is_nested)
        bag.add("anchor", is_nested, binned(self.belief[arc]))
        slopes = [
            (joined_keys("anchor", len(arc), signature, is_nested), self.belief[arc]),
            (joined_keys("best arc", len(arc), signature, is_nested), best),
        ]
        return (
            incidence(lists.owners[starts], parts, len(lists), len(arc)),
            both(_matrix(bag, len(arc)), valued(slopes, BITS)),
        )

    def _paths_to_root(self, lists: Lists) -> Part:
        """A part is the types and places above an entity, through each last parent."""
        heads, dependents, size = _slots(lists)
        above = np.full(size, -1)
        np.maximum.at(above, dependents, np.arange(len(heads)))
        parents = np.append(above[heads], -1)
        steps = joined_keys("step", len(self.type), self.type, self.place)[lists.arcs]
        steps = np.append(steps, np.uint64(0))
        leaves = reached = np.flatnonzero(~self.is_event[lists.arcs])
        keys = joined_keys("path to root", len(leaves))
        for _ in range(MAX_PATH_ARCS):
            keys, reached = conjoin(keys, steps[reached]), parents[reached]
        distinct, parts = np.unique(keys, return_inverse=True)
        return (
            incidence(lists.owners[leaves], parts, len(lists), len(distinct)),
            valued([(distinct, np.ones(len(distinct)))], BITS),
        )


def _slots(lists: Lists) -> tuple[Ints, Ints, int]:
    return vertex_slots(lists.forest, lists.components, lists.owners, lists.arcs)


def _below_best(lists: Lists) -> Floats:
    best = maxima(lists.scores, lists.components, lists.forest.size)
    return lists.scores - best[lists.components]


def _matrix(bag: Bag, size: int) -> csr_matrix:
    rows = np.arange(size)
    return Features([(bag, rows, np.zeros(size, np.uint64), rows)], size, BITS).matrix()
