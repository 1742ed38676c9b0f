"""The k best trees of a small directed multigraph. Knows nothing of events."""

import numpy as np

from libc.math cimport INFINITY, isfinite
from libc.string cimport memcmp, memcpy

cdef enum:
    NONE = -1
    MAX_NODES = 256
    EXPANSIONS_PER_TREE = 2  # bounds the approximate search

cdef struct Derivation:
    double score
    int left, right  # the derivations that it joins, or NONE
    int arc  # the arc that it adds, or NONE

DERIVATION = np.dtype(
    [("score", "f8"), ("left", "i4"), ("right", "i4"), ("arc", "i4")], align=True
)


cdef class Pool:
    """The best rows seen so far, best first."""

    cdef int size, capacity, width
    cdef int[:, ::1] rows
    cdef double[::1] scores

    def __init__(self, int capacity, int width):
        if capacity < 1:
            raise ValueError("k must be at least 1.")
        self.size, self.capacity, self.width = 0, capacity, width
        self.rows = np.empty((capacity, width), np.int32)
        self.scores = np.empty(capacity)

    cdef bint admits(self, double score) noexcept:
        return self.size < self.capacity or score > self.scores[self.size - 1]

    cdef void add(self, const int* row, double score) noexcept:
        """Among equal scores, the newest comes last."""
        if not self.admits(score):
            return
        cdef int place = min(self.size, self.capacity - 1)
        self.size = place + 1
        while place and self.scores[place - 1] < score:
            self.scores[place] = self.scores[place - 1]
            memcpy(&self.rows[place, 0], &self.rows[place - 1, 0], self.width * sizeof(int))
            place -= 1
        self.scores[place] = score
        memcpy(&self.rows[place, 0], row, self.width * sizeof(int))

    cdef tuple trees(self, int n_nodes):
        return (
            np.asarray(self.rows)[: self.size, 1:n_nodes],
            np.asarray(self.scores)[: self.size],
        )


cdef class Items:
    """A chart's items, each with its k best derivations."""

    cdef int k
    cdef int[::1] sizes
    cdef Derivation[::1] best

    def __init__(self, int n_items, int k):
        self.k = k
        self.sizes = np.zeros(n_items, np.int32)
        self.best = np.empty(<Py_ssize_t>n_items * k, DERIVATION)

    cdef void start(self, int item) noexcept:
        self.sizes[item] = 1
        self.best[item * self.k] = Derivation(0, NONE, NONE, NONE)

    cdef void combine(self, int item, int left, int right, double score, int arc) noexcept:
        cdef int k = self.k, i, j, place
        cdef Derivation* best = &self.best[item * k]
        cdef double total
        for i in range(left * k, left * k + self.sizes[left]):
            for j in range(right * k, right * k + self.sizes[right]):
                total = score + self.best[i].score + self.best[j].score
                if self.sizes[item] == k and total <= best[k - 1].score:
                    break
                place = min(self.sizes[item], k - 1)
                self.sizes[item] = place + 1
                while place and best[place - 1].score < total:
                    best[place] = best[place - 1]
                    place -= 1
                best[place] = Derivation(total, i, j, arc)


cdef class Graph:
    """Node 0 is the root. Several arcs, one for each label, may join two nodes.

    siblings: [a, b] is added when a and b leave one head on one side, and b's
        dependent is the next one outward from a's. None makes the graph first-order.

    Each decoder returns trees and their scores, best first. A tree is a row that
    holds the arc into each node from 1 on.
    """

    cdef int n, m
    cdef const int[::1] heads, dependents
    cdef const double[::1] scores
    cdef const double[:, ::1] siblings
    cdef bint has_siblings

    def __init__(
        self,
        int n_nodes,
        const int[::1] heads,
        const int[::1] dependents,
        const double[::1] scores,
        const double[:, ::1] siblings=None,
    ):
        cdef int arc, m = heads.shape[0]
        if not 2 <= n_nodes <= MAX_NODES:
            raise ValueError(f"A graph has from 2 to {MAX_NODES} nodes.")
        if dependents.shape[0] != m or scores.shape[0] != m or (
            siblings is not None and (siblings.shape[0] != m or siblings.shape[1] != m)
        ):
            raise ValueError("The arrays disagree on the number of arcs.")
        for arc in range(m):
            if not (
                0 <= heads[arc] < n_nodes
                and 0 < dependents[arc] < n_nodes
                and heads[arc] != dependents[arc]
                and isfinite(scores[arc])
            ):
                raise ValueError(f"Arc {arc} has a bad end or score.")
        self.n, self.m, self.has_siblings = n_nodes, m, siblings is not None
        self.heads, self.dependents = heads, dependents
        self.scores, self.siblings = scores, siblings

    def projective(self, int k):
        """Eisner's algorithm, exact in the first order and the second."""
        return self._eisner(k).trees(self.n)

    def spanning(self, int k):
        """Exact among all trees, by Lawler's partitions. Siblings go unscored."""
        cdef int n = self.n, m = self.m, rank = 0, node, arc, chosen
        # A row is a tree, then the flags of the arcs that its partition allows.
        cdef Pool pool = Pool(k, n + m)
        cdef int[::1] row = np.ones(n + m, np.int32)
        cdef double[::1] reduced = np.empty(m + 1)
        cdef int* allowed = &row[0] + n
        if self._edmonds(allowed, &reduced[0], &row[0]):
            pool.add(&row[0], self._arc_total(&row[0]))
        while rank < min(pool.size, k - 1):
            memcpy(allowed, &pool.rows[rank, n], m * sizeof(int))
            for node in range(1, n):
                chosen = pool.rows[rank, node]
                allowed[chosen] = False
                if self._edmonds(allowed, &reduced[0], &row[0]):
                    # Rounding must not lift a tree above the one that it comes from.
                    pool.add(&row[0], min(self._arc_total(&row[0]), pool.scores[rank]))
                for arc in range(m):
                    if self.dependents[arc] == node:
                        allowed[arc] = arc == chosen
            rank += 1
        return pool.trees(n)

    def rearranged(self, int k):
        """Approximate among all trees: change one head at a time, from Eisner's trees."""
        cdef Pool pool = self._eisner(k)
        cdef int n = self.n, rank, arc, node, before, _
        cdef int tree[MAX_NODES]
        cdef double score
        for _ in range(EXPANSIONS_PER_TREE * k + n):
            # The root's column marks the trees whose neighbours have been tried.
            rank = 0
            while rank < pool.size and pool.rows[rank, 0] != NONE:
                rank += 1
            if rank == pool.size:
                break
            memcpy(tree, &pool.rows[rank, 0], n * sizeof(int))
            pool.rows[rank, 0] = 0
            for arc in range(self.m):
                node = self.dependents[arc]
                before = tree[node]
                if arc == before or self._is_below(tree, self.heads[arc], node):
                    continue
                tree[node] = arc
                score = self._arc_total(tree) + self._sibling_total(tree)
                if pool.admits(score) and not _has_tree(pool, tree, n):
                    pool.add(tree, score)
                tree[node] = before
        return pool.trees(n)

    cdef Pool _eisner(self, int k):
        """Items: whole[head, end], then gap[left, right], then one for each arc."""
        cdef int n = self.n, gaps = n * n, arcs = 2 * n * n
        cdef Pool pool = Pool(k, n)
        cdef Items items = Items(arcs + self.m, k)
        cdef int width, left, right, split, arc, head, node, rank
        cdef int tree[MAX_NODES]
        for node in range(n):
            items.start(node * n + node)
        for width in range(1, n):
            for left in range(n - width):
                right = left + width
                if left:
                    for split in range(left, right):
                        items.combine(
                            gaps + left * n + right,
                            left * n + split, right * n + split + 1, 0, NONE,
                        )
                for arc in range(self.m):
                    head, node = self.heads[arc], self.dependents[arc]
                    if min(head, node) == left and max(head, node) == right:
                        self._attach(items, arc)
                for arc in range(self.m):
                    head, node = self.heads[arc], self.dependents[arc]
                    if head == left and left < node <= right:
                        items.combine(left * n + right, arcs + arc, node * n + right, 0, NONE)
                    elif head == right and left <= node < right:
                        items.combine(right * n + left, arcs + arc, node * n + left, 0, NONE)
        tree[0] = NONE
        for rank in range(items.sizes[n - 1]):
            self._read(items, (n - 1) * k + rank, tree)
            pool.add(tree, items.best[(n - 1) * k + rank].score)
        return pool

    cdef void _attach(self, Items items, int arc) noexcept:
        """The dependent is its head's first on that side, or follows a sibling."""
        cdef int n = self.n, head = self.heads[arc], node = self.dependents[arc]
        cdef int arcs = 2 * n * n, inner, sibling
        cdef int beside = head + 1 if head < node else head - 1
        items.combine(arcs + arc, head * n + head, node * n + beside, self.scores[arc], arc)
        for inner in range(self.m):
            sibling = self.dependents[inner]
            if self.heads[inner] == head and min(head, node) < sibling < max(head, node):
                items.combine(
                    arcs + arc,
                    arcs + inner,
                    n * n + min(sibling, node) * n + max(sibling, node),
                    self.scores[arc] + (self.siblings[inner, arc] if self.has_siblings else 0),
                    arc,
                )

    cdef void _read(self, Items items, int index, int* tree) noexcept:
        cdef Derivation derivation = items.best[index]
        if derivation.arc != NONE:
            tree[self.dependents[derivation.arc]] = derivation.arc
        if derivation.left != NONE:
            self._read(items, derivation.left, tree)
            self._read(items, derivation.right, tree)

    cdef bint _edmonds(self, const int* allowed, double* reduced, int* tree) noexcept:
        """Write the best tree of allowed arcs, if any. A cycle becomes a new group."""
        cdef int group_of[MAX_NODES]
        cdef int entering[2 * MAX_NODES]
        cdef int merged_into[2 * MAX_NODES]
        cdef int n_groups = self.n, group = 1, node, arc, best, other
        cdef double top
        for node in range(self.n):
            group_of[node], merged_into[node] = node, NONE
        for arc in range(self.m):
            reduced[arc] = self.scores[arc]
        while group < n_groups:
            best, top = NONE, -INFINITY
            for arc in range(self.m):
                if (
                    allowed[arc]
                    and group_of[self.dependents[arc]] == group
                    and group_of[self.heads[arc]] != group
                    and reduced[arc] > top
                ):
                    best, top = arc, reduced[arc]
            if best == NONE:
                return False
            entering[group] = best
            for arc in range(self.m):
                if group_of[self.dependents[arc]] == group:
                    reduced[arc] -= top
            other = group_of[self.heads[best]]
            while 0 < other < group:
                other = group_of[self.heads[entering[other]]]
            if other == group:
                merged_into[n_groups] = NONE
                while merged_into[other] == NONE:
                    merged_into[other] = n_groups
                    other = group_of[self.heads[entering[other]]]
                for node in range(self.n):
                    if merged_into[group_of[node]] != NONE:
                        group_of[node] = n_groups
                n_groups += 1
            group += 1
        # An arc into a group displaces those of the groups that it enters on its way.
        for group in range(n_groups - 1, 0, -1):
            arc = entering[group]
            if arc != NONE:
                other = self.dependents[arc]
                tree[other] = arc
                while other != group:
                    entering[other] = NONE
                    other = merged_into[other]
        return True

    cdef bint _is_below(self, const int* tree, int node, int ancestor) noexcept:
        while node and node != ancestor:
            node = self.heads[tree[node]]
        return node == ancestor

    cdef double _arc_total(self, const int* tree) noexcept:
        cdef double total = 0
        cdef int node
        for node in range(1, self.n):
            total += self.scores[tree[node]]
        return total

    cdef double _sibling_total(self, const int* tree) noexcept:
        cdef int latest[MAX_NODES]  # by head: its last arc so far, in text order
        cdef double total = 0
        cdef int node, head, before
        if not self.has_siblings:
            return 0
        for node in range(self.n):
            latest[node] = NONE
        for node in range(1, self.n):
            head = self.heads[tree[node]]
            before, latest[head] = latest[head], tree[node]
            if before != NONE and node < head:
                total += self.siblings[tree[node], before]
            elif before != NONE and self.dependents[before] > head:
                total += self.siblings[before, tree[node]]
        return total


cdef bint _has_tree(Pool pool, const int* tree, int n_nodes) noexcept:
    cdef int rank
    for rank in range(pool.size):
        if not memcmp(&pool.rows[rank, 1], tree + 1, (n_nodes - 1) * sizeof(int)):
            return True
    return False
