"""The chart: exact inference over the labellings of trees.

Each node starts in a state, then takes in its children one at a time; the
grammar's rules say which states combine, and to what. An item is a state, the
node that the subtree offers for links (its head), and the paths to the tracked
leaves (the augmented state). The items of a batch of trees are built once, and
every pass over them is a flat loop.

`grammar.py` describes the inputs. They are checked here before C code reads them.
"""

cimport cython
from libc.math cimport INFINITY, exp, log
from libc.stdint cimport int32_t, int64_t, uint8_t, uint64_t
from libc.stdlib cimport free, realloc

from .kernels._columns cimport Column, at, column

import numpy as np

cpdef enum:
    NOTHING = -1      # no parent, head, item or slot
    KEEP_NEITHER = 0  # whose head the result of a rule offers
    KEEP_LEFT = 1
    KEEP_RIGHT = 2
    RAISE_PATHS = -1  # a rule's step: the child's paths pass up unchanged
    CUT_PATHS = -2    # a rule's step: the child's paths end here
    NO_PATH = 0
    DUMMY_PATH = 1    # a path that can match no evidence
    EMPTY_PATH = 2    # a tracked leaf's path to itself
    MAX_TRACKED = 4   # tracked leaves in one tree: their paths share 64 bits
    PATH_BITS = 16

cdef enum:
    MAX_CELL_ITEMS = 1 << 14
    TABLE_SIZE = 2 * MAX_CELL_ITEMS
    MAX_EDGES = 1 << 28

ctypedef struct Item:
    int32_t state
    int32_t head
    uint64_t paths

ctypedef struct Edge:  # one way to build an item
    int32_t item
    int32_t left       # the node so far; NOTHING where the edge starts the node
    int32_t right      # the child
    int32_t slot       # index of its score, or NOTHING
    double evidence

ctypedef struct Range:
    int32_t start
    int32_t end


cdef void* grown(void* block, int64_t* capacity, size_t size) except NULL nogil:
    capacity[0] = max(1024, 2 * capacity[0])
    if capacity[0] > MAX_EDGES:
        with gil:
            raise MemoryError("The chart is too large. Use smaller batches.")
    block = realloc(block, capacity[0] * size)
    if block == NULL:
        with gil:
            raise MemoryError()
    return block


def _within(name, values, int64_t low, int64_t high):
    values = np.asarray(values).reshape(-1)
    cdef Column own = column(values)
    cdef Py_ssize_t i
    for i in range(own.size):
        if not low <= at(own, i) < high:
            raise ValueError(f"{name} must lie in [{low}, {high}).")


def _offsets(sorted_keys, n_keys):
    return np.searchsorted(sorted_keys, np.arange(n_keys + 1)).astype(np.int32)


@cython.final
cdef class Builder:
    """Finds the items of each tree, and keeps those that lead to a whole labelling."""

    cdef int32_t n_states, n_paths
    cdef const int32_t[::1] start_offsets, rule_offsets
    cdef const int32_t[:, ::1] starts, rules, nodes, links, extend
    cdef const uint8_t[::1] promises
    cdef const int32_t[::1] child_offsets, children, link_offsets
    # A node's subtree is the nodes of rank[node] up to end_rank[node], in pre-order.
    cdef int32_t[::1] order, rank, end_rank, first_partner, last_partner

    cdef const int32_t[::1] tracked_as  # by node: its row in the evidence, or NOTHING
    cdef const uint8_t[:, ::1] useful
    cdef const int64_t[::1] match_keys
    cdef const double[::1] match_scores
    cdef double miss_score
    cdef int32_t n_lanes
    cdef int32_t[MAX_TRACKED] lane_row, lane_rank

    cdef Item* items  # of the current tree, as are `edges`
    cdef Edge* edges
    cdef Edge* kept   # of all the finished trees
    cdef int64_t n_items, n_edges, n_kept, item_capacity, edge_capacity, kept_capacity
    cdef int32_t n_kept_items, cell_start, cell_number
    cdef Range folded  # ranks of the nodes that the current cell covers
    cdef int32_t[:, ::1] cells  # by node: its finished items
    cdef int32_t[:, ::1] table  # finds an item in the current cell: cell number, item

    def __init__(self, grammar, nodes, links, evidence):
        self._read_grammar(grammar)
        self._read_trees(nodes, links)
        self._read_evidence(evidence)
        self.cells = np.empty((len(nodes), 2), np.int32)
        self.table = np.zeros((TABLE_SIZE, 2), np.int32)

    def __dealloc__(self):
        free(self.items)
        free(self.edges)
        free(self.kept)

    cdef _read_grammar(self, grammar):
        self.n_states = len(grammar.promises)
        self.promises = grammar.promises
        self.starts, self.start_offsets = grammar.starts, grammar.start_offsets
        self.rules, self.rule_offsets = grammar.rules, grammar.rule_offsets
        if self.starts.shape[1] != 3 or self.rules.shape[1] != 4:
            raise ValueError("Starts have three columns, and rules have four.")
        _within("States", grammar.starts[:, 0], 0, self.n_states)
        _within("States", grammar.rules[:, 0], 0, self.n_states)
        _within("Start offsets", grammar.start_offsets, 0, len(grammar.starts) + 1)
        _within("Rule offsets", grammar.rule_offsets, 0, len(grammar.rules) + 1)

    cdef _read_trees(self, nodes, links):
        n_nodes = len(nodes)
        if nodes.shape[1] != 3 or links.shape[1] != 4:
            raise ValueError("Nodes have three columns, and links have four.")
        n_link_kinds = (len(self.rule_offsets) - 1) // (2 * self.n_states**2)
        _within("Link kinds", [0], 0, n_link_kinds)
        _within("Link kinds", links[:, 2], 1, n_link_kinds)
        _within("Linked nodes", links[:, :2], 0, n_nodes)
        _within("Parents", nodes[:, 0], NOTHING, n_nodes)
        _within("Node kinds", nodes[:, 1], 0, len(self.start_offsets) - 1)
        self.nodes = nodes
        by_parent = np.argsort(nodes[:, 0], kind="stable").astype(np.int32)
        self.children = by_parent
        self.child_offsets = _offsets(nodes[by_parent, 0], n_nodes)
        links = links[np.argsort(links[:, 0].astype(np.int64) * n_nodes + links[:, 1])]
        self.links = links
        self.link_offsets = _offsets(links[:, 0], n_nodes)
        self.order, self.rank, self.end_rank = np.zeros((3, n_nodes), np.int32)
        self.first_partner = np.full(n_nodes, n_nodes, np.int32)
        self.last_partner = np.full(n_nodes, NOTHING, np.int32)
        self._rank_nodes(np.empty(n_nodes, np.int32))

    cdef _read_evidence(self, evidence):
        tracked_as = np.full(self.nodes.shape[0], NOTHING, np.int32)
        self.tracked_as = tracked_as
        if evidence is None:
            return
        self.extend, self.useful = evidence.extend, evidence.useful
        self.n_paths = len(evidence.extend)
        _within("The number of paths", [self.n_paths], EMPTY_PATH + 1, 1 << PATH_BITS)
        _within("Paths", evidence.extend, 0, self.n_paths)
        _within("Steps", np.asarray(self.rules)[:, 3], CUT_PATHS, self.extend.shape[1])
        _within("Tracked nodes", evidence.nodes, 0, len(tracked_as))
        if evidence.useful.shape != (len(evidence.nodes), self.n_paths):
            raise ValueError("`useful` needs a row per tracked node, a column per path.")
        tracked_as[evidence.nodes] = np.arange(len(evidence.nodes))
        # A pair is looked up in the order in which the chart meets it: list both.
        matches = np.concatenate([evidence.matches, evidence.matches[:, [2, 3, 0, 1]]])
        keys = np.ravel_multi_index(matches.T, 2 * evidence.useful.shape)
        by_key = np.argsort(keys)
        self.match_keys = keys[by_key]
        self.match_scores = np.tile(evidence.match_scores, 2)[by_key]
        self.miss_score = evidence.miss_score

    cdef int _rank_nodes(self, int32_t[::1] stack) except -1:
        cdef int32_t n_ranked = 0, depth = 0, node, parent, other, i, side
        with nogil:
            for i in reversed(range(self.child_offsets[0] if stack.shape[0] else 0)):
                stack[depth] = self.children[i]
                depth += 1
            while depth:
                depth -= 1
                node = stack[depth]
                self.rank[node], self.order[n_ranked] = n_ranked, node
                n_ranked += 1
                self.end_rank[node] = n_ranked
                for i in reversed(
                    range(self.child_offsets[node], self.child_offsets[node + 1])
                ):
                    stack[depth] = self.children[i]
                    depth += 1
            if n_ranked != stack.shape[0]:
                raise ValueError("The parents form a cycle, not a tree.")
            for i in reversed(range(n_ranked)):
                node = self.order[i]
                parent = self.nodes[node, 0]
                if parent != NOTHING and self.end_rank[parent] < self.end_rank[node]:
                    self.end_rank[parent] = self.end_rank[node]
            for i in range(self.links.shape[0]):
                for side in range(2):
                    node, other = self.links[i, side], self.rank[self.links[i, 1 - side]]
                    self.first_partner[node] = min(self.first_partner[node], other)
                    self.last_partner[node] = max(self.last_partner[node], other)
        return 0

    cdef int32_t build(self, int32_t root) except -2 nogil:
        """Add a tree. Return its goal item, or NOTHING if it has no labelling."""
        cdef int32_t rank, node, i, goal = NOTHING
        self.n_items = self.n_edges = 0
        self._assign_lanes(root)
        for rank in reversed(range(self.rank[root], self.end_rank[root])):
            node = self.order[rank]
            self._start(node)
            for i in range(self.child_offsets[node], self.child_offsets[node + 1]):
                self._take_in(node, self.children[i])
            self.cells[node, 0], self.cells[node, 1] = self.cell_start, self.n_items
        for i in range(self.cells[root, 0], self.cells[root, 1]):
            if self.items[i].state == 0 and self.items[i].head == NOTHING:
                goal = i
        return NOTHING if goal == NOTHING else self._keep_ancestors(goal)

    cdef int _assign_lanes(self, int32_t root) except -1 nogil:
        cdef int32_t rank, row
        self.n_lanes = 0
        for rank in range(self.rank[root], self.end_rank[root]):
            row = self.tracked_as[self.order[rank]]
            if row != NOTHING:
                if self.n_lanes == MAX_TRACKED:
                    raise ValueError("A tree has more than MAX_TRACKED tracked nodes.")
                self.lane_row[self.n_lanes], self.lane_rank[self.n_lanes] = row, rank
                self.n_lanes += 1
        return 0

    cdef inline void _open_cell(self, int32_t node, int32_t end_rank) noexcept nogil:
        self.cell_start = self.n_items
        self.cell_number += 1
        self.folded = Range(self.rank[node], end_rank)

    cdef int _start(self, int32_t node) except -1 nogil:
        cdef int32_t kind = self.nodes[node, 1], i, lane
        cdef Item item = Item(0, NOTHING, 0)
        self._open_cell(node, self.rank[node] + 1)
        for lane in range(self.n_lanes):
            if self.lane_rank[lane] == self.rank[node]:
                item.paths = <uint64_t>EMPTY_PATH << (PATH_BITS * lane)
        for i in range(self.start_offsets[kind], self.start_offsets[kind + 1]):
            item.state = self.starts[i, 0]
            item.head = NOTHING if self.starts[i, 1] == KEEP_NEITHER else node
            self._add(
                item, NOTHING, NOTHING, slot_at(self.nodes[node, 2], self.starts[i, 2]), 0
            )
        return 0

    cdef int _take_in(self, int32_t node, int32_t child) except -1 nogil:
        cdef Range cell = Range(self.cell_start, self.n_items)
        cdef int32_t left, right, ours = NOTHING, theirs = NOTHING, sinks, i
        cdef Range[2] joining = [Range(0, 0), Range(0, 0)]  # links down, and sinking
        self._open_cell(node, self.end_rank[child])
        for left in range(cell.start, cell.end):
            for right in range(self.cells[child, 0], self.cells[child, 1]):
                self._apply_rules(left, right, 0, NOTHING)
                if ours != self.items[left].head or theirs != self.items[right].head:
                    ours, theirs = self.items[left].head, self.items[right].head
                    joining[0] = self._links_between(ours, theirs)
                    joining[1] = self._links_between(theirs, ours)
                for sinks in range(2):
                    for i in range(joining[sinks].start, joining[sinks].end):
                        self._apply_rules(
                            left, right, 2 * self.links[i, 2] + sinks, self.links[i, 3]
                        )
        return 0

    cdef inline Range _links_between(self, int32_t source, int32_t target) noexcept nogil:
        if source == NOTHING or target == NOTHING:
            return Range(0, 0)
        cdef int32_t low = self.link_offsets[source], end = self.link_offsets[source + 1]
        cdef int32_t high = end, middle
        while low < high:
            middle = low + (high - low) // 2
            if self.links[middle, 1] < target:
                low = middle + 1
            else:
                high = middle
        while high < end and self.links[high, 1] == target:
            high += 1
        return Range(low, high)

    cdef inline int _apply_rules(
        self, int32_t left, int32_t right, int64_t group, int32_t first_slot
    ) except -1 nogil:
        cdef int64_t key = group * self.n_states + self.items[left].state
        cdef int32_t rule
        key = key * self.n_states + self.items[right].state
        for rule in range(self.rule_offsets[key], self.rule_offsets[key + 1]):
            self._apply(rule, left, right, first_slot)
        return 0

    cdef int _apply(
        self, int32_t rule, int32_t left, int32_t right, int32_t first_slot
    ) except -1 nogil:
        cdef Item item = self.items[left], theirs = self.items[right]
        cdef uint64_t arriving
        cdef double evidence = 0
        item.state = self.rules[rule, 0]
        if self.rules[rule, 1] != KEEP_LEFT:
            item.head = theirs.head if self.rules[rule, 1] == KEEP_RIGHT else NOTHING
        if theirs.paths:
            arriving = self._extended(theirs.paths, self.rules[rule, 3])
            evidence = self._evidence(item.paths, arriving)
            item.paths |= arriving
        return self._add(
            item, left, right, slot_at(first_slot, self.rules[rule, 2]), evidence
        )

    cdef uint64_t _extended(self, uint64_t paths, int32_t step) noexcept nogil:
        cdef uint64_t result = 0
        cdef int32_t lane, path
        if step < 0:
            return paths if step == RAISE_PATHS else 0
        for lane in range(self.n_lanes):
            path = path_in(paths, lane)
            if path != NO_PATH:
                path = self.extend[path, step]
                if not self.useful[self.lane_row[lane], path]:
                    path = DUMMY_PATH
                result |= <uint64_t>path << (PATH_BITS * lane)
        return result

    cdef double _evidence(self, uint64_t ours, uint64_t theirs) noexcept nogil:
        """Score each pair of tracked leaves whose paths meet here."""
        cdef double total = 0
        cdef int32_t a, b
        cdef int64_t n_ends = self.useful.shape[0] * self.n_paths
        for a in range(self.n_lanes):
            for b in range(self.n_lanes):
                if path_in(ours, a) != NO_PATH and path_in(theirs, b) != NO_PATH:
                    total += self._match_score(
                        self._path_end(ours, a) * n_ends + self._path_end(theirs, b)
                    )
        return total

    cdef inline int64_t _path_end(self, uint64_t paths, int32_t lane) noexcept nogil:
        return <int64_t>self.lane_row[lane] * self.n_paths + path_in(paths, lane)

    cdef double _match_score(self, int64_t key) noexcept nogil:
        cdef int64_t low = 0, high = self.match_keys.shape[0], middle
        while low < high:
            middle = (low + high) // 2
            if self.match_keys[middle] == key:
                return self.match_scores[middle]
            if self.match_keys[middle] < key:
                low = middle + 1
            else:
                high = middle
        return self.miss_score

    cdef inline int _add(
        self, Item item, int32_t left, int32_t right, int32_t slot, double evidence
    ) except -1 nogil:
        if self.promises[item.state] and not self._has_partner_outside(item.head):
            return 0
        if item.paths and (
            self.folded.start <= self.lane_rank[0]
            and self.lane_rank[self.n_lanes - 1] < self.folded.end
        ):
            item.paths = 0  # every pair has met
        if self.n_edges == self.edge_capacity:
            self.edges = <Edge*>grown(self.edges, &self.edge_capacity, sizeof(Edge))
        self.edges[self.n_edges] = Edge(self._find(item), left, right, slot, evidence)
        self.n_edges += 1
        return 0

    cdef inline bint _has_partner_outside(self, int32_t head) noexcept nogil:
        return head != NOTHING and (
            self.first_partner[head] < self.folded.start
            or self.last_partner[head] >= self.folded.end
        )

    cdef inline int32_t _find(self, Item item) except -1 nogil:
        """Return the item's index in the current cell, adding it if it is new."""
        cdef uint64_t code = item.paths * 31 + <uint64_t>item.head * 8191 + item.state
        cdef int32_t place = (code * 0x9E3779B97F4A7C15ULL >> 40) % TABLE_SIZE
        cdef Item* other
        while self.table[place, 0] == self.cell_number:
            other = &self.items[self.table[place, 1]]
            if (
                other.state == item.state
                and other.head == item.head
                and other.paths == item.paths
            ):
                return self.table[place, 1]
            place = (place + 1) % TABLE_SIZE
        if self.n_items - self.cell_start == MAX_CELL_ITEMS:
            with gil:
                raise MemoryError("One node of a tree has too many states.")
        if self.n_items == self.item_capacity:
            self.items = <Item*>grown(self.items, &self.item_capacity, sizeof(Item))
        self.items[self.n_items] = item
        self.table[place, 0], self.table[place, 1] = self.cell_number, self.n_items
        self.n_items += 1
        return self.n_items - 1

    cdef int32_t _keep_ancestors(self, int32_t goal) except -1 nogil:
        """Move the edges that lead to the goal into `kept`, grouped by their item."""
        # The items' own fields are spent: `state` now counts an item's edges and
        # then points to where the next one goes; `head` marks and renumbers it.
        cdef Item* items = self.items
        cdef Edge edge
        cdef int64_t i, n_edges
        for i in range(self.n_items):
            items[i].state, items[i].head = 0, NOTHING
        items[goal].head = 0
        for i in reversed(range(self.n_edges)):
            edge = self.edges[i]
            if items[edge.item].head != NOTHING:
                items[edge.item].state += 1
                if edge.left != NOTHING:
                    items[edge.left].head = items[edge.right].head = 0
        for i in range(self.n_items):
            if items[i].head != NOTHING:
                n_edges = items[i].state
                items[i].state, items[i].head = self.n_kept, self.n_kept_items
                self.n_kept += n_edges
                self.n_kept_items += 1
        while self.n_kept > self.kept_capacity:
            self.kept = <Edge*>grown(self.kept, &self.kept_capacity, sizeof(Edge))
        for i in range(self.n_edges):
            edge = self.edges[i]
            if items[edge.item].head != NOTHING:
                n_edges = items[edge.item].state
                items[edge.item].state += 1
                edge.item = items[edge.item].head
                if edge.left != NOTHING:
                    edge.left, edge.right = items[edge.left].head, items[edge.right].head
                self.kept[n_edges] = edge
        return items[goal].head


cdef inline int32_t path_in(uint64_t paths, int32_t lane) noexcept nogil:
    return (paths >> (PATH_BITS * lane)) & ((1 << PATH_BITS) - 1)


cdef inline int32_t slot_at(int32_t first_slot, int32_t offset) noexcept nogil:
    return NOTHING if offset < 0 or first_slot < 0 else first_slot + offset


cdef inline double gathered(
    const Edge* edge, const double* by_slot, const double* by_item
) noexcept nogil:
    """Sum the values of an edge's slot and of the items that it is built from."""
    cdef double total = 0 if edge.slot == NOTHING else by_slot[edge.slot]
    if edge.left != NOTHING:
        total += by_item[edge.left] + by_item[edge.right]
    return total


cdef inline void scatter(
    const Edge* edge, double value, double* by_slot, double* by_item
) noexcept nogil:
    if edge.slot != NOTHING:
        by_slot[edge.slot] += value
    if edge.left != NOTHING:
        by_item[edge.left] += value
        by_item[edge.right] += value


@cython.final
cdef class Chart:
    """All the labellings of a batch of trees. Each scores the sum of its slots."""

    cdef Edge* edges
    cdef readonly int64_t n_edges, n_items, n_slots
    cdef int32_t[::1] goals

    def __cinit__(self, grammar, nodes, links, int64_t n_slots, evidence=None):
        cdef Builder builder = Builder(grammar, nodes, links, evidence)
        cdef int64_t i
        self.goals = np.empty(np.count_nonzero(nodes[:, 0] == NOTHING), np.int32)
        with nogil:
            for i in range(self.goals.shape[0]):
                self.goals[i] = builder.build(builder.children[i])
            for i in range(builder.n_kept):
                if not NOTHING <= builder.kept[i].slot < n_slots:
                    raise ValueError("A node or link has a slot beyond n_slots.")
        self.edges, builder.kept = builder.kept, NULL
        self.n_edges, self.n_items = builder.n_kept, builder.n_kept_items
        self.n_slots = n_slots

    def __dealloc__(self):
        free(self.edges)

    def inside_outside(self, scores):
        """Return each tree's log partition function and each slot's expected count."""
        return Posterior(self, scores, False)

    def viterbi(self, scores):
        """Return each tree's best score, and how often the best labelling uses a slot."""
        return Posterior(self, scores, True)


@cython.final
cdef class Posterior:
    """A distribution over a chart's labellings; for Viterbi, all of it on the best."""

    cdef readonly object log_totals, counts
    cdef Chart chart
    cdef double[::1] shares  # by edge: the probability that its item is built this way
    cdef double[::1] reach   # by item: the probability that a labelling holds it

    def __cinit__(self, Chart chart not None, scores, bint best_only):
        cdef const double[::1] by_slot = self._by_slot(chart, scores)
        cdef double[::1] inside = np.empty(chart.n_items)
        cdef double[::1] counts = np.zeros(chart.n_slots)
        cdef int64_t i
        if not np.max(scores, initial=0) < INFINITY:
            raise ValueError("A score is NaN or infinite; only -inf, for never, may be.")
        self.chart = chart
        self.shares = np.empty(chart.n_edges)
        self.reach = np.zeros(chart.n_items)
        with nogil:
            self._inside(&by_slot[0], &inside[0], best_only)
            for i in range(chart.goals.shape[0]):
                if chart.goals[i] != NOTHING:
                    self.reach[chart.goals[i]] = 1
            for i in reversed(range(chart.n_edges)):
                if self.shares[i]:
                    scatter(
                        &chart.edges[i],
                        self.reach[chart.edges[i].item] * self.shares[i],
                        &counts[0],
                        &self.reach[0],
                    )
        self.log_totals = np.append(inside, -INFINITY)[chart.goals]
        self.counts = np.asarray(counts)

    cdef _by_slot(self, Chart chart, values):
        if np.shape(values) != (chart.n_slots,):
            raise ValueError(f"Expected one value for each of {chart.n_slots} slots.")
        return np.ascontiguousarray(values, np.float64)

    cdef void _inside(self, const double* scores, double* inside, bint best_only) noexcept nogil:
        cdef const Edge* edges = self.chart.edges
        cdef double* shares = &self.shares[0]
        cdef int64_t n_edges = self.chart.n_edges, start = 0, end, best, i
        cdef double top, total
        while start < n_edges:
            end = best = start
            top = -INFINITY
            while end < n_edges and edges[end].item == edges[start].item:
                shares[end] = gathered(&edges[end], scores, inside) + edges[end].evidence
                if shares[end] > top:
                    best, top = end, shares[end]
                end += 1
            if best_only or top == -INFINITY or end == start + 1:
                for i in range(start, end):
                    shares[i] = i == best and top != -INFINITY
            else:
                total = 0
                for i in range(start, end):
                    shares[i] = 1 if i == best else exp(shares[i] - top)
                    total += shares[i]
                for i in range(start, end):
                    shares[i] /= total
                top += log(total)
            inside[edges[start].item] = top
            start = end

    def backprop(self, d_counts):
        """Turn a gradient with respect to the counts into one for the scores.

        That is how the counts move under a faint evidence of `d_counts`: their
        covariance times it.
        """
        cdef const double[::1] rewards = self._by_slot(self.chart, d_counts)
        cdef double[::1] expected = np.zeros(self.chart.n_items)  # reward inside an item
        cdef double[::1] d_reach = np.zeros(self.chart.n_items)
        cdef double[::1] d_scores = np.zeros(self.chart.n_slots)
        cdef const Edge* edge
        cdef double gain
        cdef int64_t i
        with nogil:
            for i in range(self.chart.n_edges):
                edge = &self.chart.edges[i]
                gain = gathered(edge, &rewards[0], &expected[0])
                expected[edge.item] += self.shares[i] * gain
            for i in reversed(range(self.chart.n_edges)):
                edge = &self.chart.edges[i]
                gain = gathered(edge, &rewards[0], &expected[0]) - expected[edge.item]
                scatter(
                    edge,
                    self.shares[i] * (d_reach[edge.item] + self.reach[edge.item] * gain),
                    &d_scores[0],
                    &d_reach[0],
                )
        return np.asarray(d_scores)
