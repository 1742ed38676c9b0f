"""Describe each ordered pair of mentions in a sentence. Never by a name."""

from collections.abc import Iterator

import numpy as np

from ...kernels.arrays import Flags, Ints, is_in, join, ranges
from ...kernels.hashing import conjoin, hashes, joined_keys
from ...learning.features import DISTANCES
from ...learning.hashed import Bag, Rows, own_features
from .words import PairWords

BITS = 22
MAX_BETWEEN, NEAR = 30, 8  # words between two mentions
MAX_CONTEXTS = 12  # read of one name in one document
MODIFIERS = hashes(["amod", "compound", "advmod", "dep", "hyphen"])
MEANS = hashes(
    ["nmod:through", "nmod:via"]
    + [
        f"{label}:{word}"
        for label in ("advcl", "acl")
        for word in ("by", "through", "via")
    ]
)
LINKING_TAGS = hashes(["IN", "VBG"])
SOURCE_SIDE, TOP, TARGET_SIDE = range(3)  # where a word lies on a path


def pair_features(words: PairWords) -> tuple[Rows, Ints]:
    """Also return [pair, kind]: the product of the signs along its path."""
    described = _Describer(words)
    described.add_path()
    described.add_ends()
    described.add_words_between()
    described.add_context()
    return own_features(described.bag, BITS).rows(), described.signs


def _logged(counts: Ints, most: int) -> Ints:
    return np.log2(counts).astype(np.int64).clip(max=most)


class _Describer:
    def __init__(self, words: PairWords) -> None:
        self.trees, self.paths, self.words = words.trees, words.paths, words
        self.source, self.target = self.paths.sources, self.paths.targets
        self.is_after, self.bag = self.target > self.source, Bag(len(self.source))
        self.top, self.inside, self.n_between = words.top, words.inside, words.n_between
        self.kind, self.core, self.broad = words.kind, words.core, words.broad

    def add_path(self) -> None:
        trees, paths, bag, is_after = self.trees, self.paths, self.bag, self.is_after
        kind, core, broad, label, tag = (
            self.kind,
            self.core,
            self.broad,
            self.words.label,
            self.words.tag,
        )
        sides, inside, top = (
            (paths.source_side, paths.target_side),
            self.inside,
            self.top,
        )
        up, down = (label[side] for side in sides)
        path = joined_keys("path", bag.size, *up.T, *down.T)
        n_up, n_down = (up > 0).sum(axis=1), (down > 0).sum(axis=1)
        top_up, top_down = (label[paths.last_of(side)] for side in sides)
        turn = joined_keys("turn", bag.size, top_up, top_down)
        bag.add("bias")
        bag.add("path", path)
        bag.add("path order", path, is_after, paths.coordination)
        bag.add("shape", n_up, n_down, is_after)
        bag.add("length", n_up + n_down, paths.coordination)
        bag.add("turn", turn, is_after)
        has_subject = trees.marks(trees.heads[trees.has_label("nsubj", "nsubjpass")])
        is_conjunct = top != paths.tops
        bag.add("conjunct", is_conjunct, is_conjunct & has_subject[top], turn)
        for name, of in (("core", core), ("broad", broad)):
            bag.add(f"{name} path", path, *of[inside].T)
            bag.add(f"{name} turn", turn, of[top])
            bag.add(f"{name} top", of[top], is_after, tag[top])
            bag.add(f"{name} top up", of[top], top_up)
            bag.add(f"{name} top down", of[top], top_down)
            bag.add(
                f"{name} over top",
                of[trees.heads[trees.first_conjuncts[top]]],
                label[top],
            )

        # The classes on each side in order, whatever else it passes.
        chains = np.zeros((2, bag.size), np.uint64)
        for chain, side in zip(chains, sides, strict=True):
            for column in kind[side[:, 1:]].T:
                chain[:] = np.where(column > 0, conjoin(chain, column), chain)
        bag.add("classes", *chains, kind[top], is_after)
        bag.add("classes turn", *chains, kind[top], turn)
        bag.add("source classes", chains[0], kind[top], top_up)
        bag.add("target classes", chains[1], kind[top], top_down)

        on, columns = np.nonzero(inside >= 0)
        passed, where = inside[on, columns], np.sign(columns - inside.shape[1] // 2) + 1
        bag.add("passed", self.words.stem[passed], rows=on)
        bag.add("passed where", core[passed], where, rows=on)
        bag.add("passed order", core[passed], is_after[on], tag[passed], rows=on)
        bag.add("passed class", broad[passed], where, is_after[on], rows=on)
        bag.add("passed turn", broad[passed], where, turn[on], rows=on)
        bag.add("passed top", broad[passed], where, broad[top[on]], rows=on)
        bag.add("passed length", broad[passed], (n_up + n_down)[on], rows=on)

        rows, children = self.words.children(passed)
        is_aside = (np.hstack([*sides, inside])[on[rows]] != children[:, None]).all(
            axis=1
        )
        rows, children = rows[is_aside], children[is_aside]
        pairs, holder, where_aside = on[rows], broad[passed[rows]], where[rows]
        bag.add("aside", core[children], where[rows], rows=pairs)
        bag.add(
            "aside class", broad[children], label[children], where[rows], rows=pairs
        )
        bag.add("aside of", broad[children], holder, rows=pairs)
        bag.add("aside label", label[children], holder, where[rows], rows=pairs)

        # In "A inhibits growth by inducing B", what lies above the means says nothing of B.
        is_means = is_in(down.ravel(), MEANS).reshape(down.shape)
        means = paths.target_side[np.arange(bag.size), is_means.argmax(axis=1)]
        is_told = (where == SOURCE_SIDE) | ~is_means.any(axis=1)[on]
        is_told |= (where == TARGET_SIDE) & (
            trees.depths[passed] >= trees.depths[means[on]]
        )
        is_modifier = self._modifies(children) & is_told[rows]
        flips = self._flips(
            np.append(on[is_told], pairs[is_modifier]),
            np.append(passed[is_told], children[is_modifier]),
            np.append(where[is_told], where_aside[is_modifier]),
        )
        self.signs = 1 - 2 * (flips % 2)
        bag.add("flips", flips[:, 0].clip(max=3), kind[top] > 0)
        bag.add("parity", flips[:, 0] % 2, chains[1])
        bag.add("parity turn", flips[:, 0] % 2, top_up, kind[top] > 0, is_after)

    def _is_of(self, nodes: Ints, *classes: str) -> Flags:
        return is_in(self.kind[nodes], hashes(classes))

    def _modifies(self, nodes: Ints) -> Flags:
        """In "the A inhibitor B", B is not inhibited."""
        return is_in(self.words.label[nodes], MODIFIERS) & ~self._is_of(
            nodes, "inhibitor"
        )

    def _around_ends(self) -> Iterator[tuple[Ints, Ints, int]]:
        """Yield pairs, words that qualify one of their ends, and which end that is."""
        for place, end in ((SOURCE_SIDE, self.source), (TARGET_SIDE, self.target)):
            rows, children = self.words.children(end)
            is_modifier = self._modifies(children)
            yield rows[is_modifier], children[is_modifier], place
        # The parser often misplaces these: "the A inhibitor X", "siRNA against A".
        after, before, first = (
            self.words.near(self.source, gap) for gap in (1, -1, -2)
        )
        is_aside = (self.inside != after[:, None]).all(axis=1)
        rows = np.flatnonzero(self._is_of(after, "inhibitor", "loss") & is_aside)
        yield rows, after[rows], SOURCE_SIDE
        rows = np.flatnonzero(
            self._is_of(first, "loss") & is_in(self.words.tag[before], LINKING_TAGS)
        )
        yield rows, first[rows], SOURCE_SIDE

    def _flips(self, rows: Ints, nodes: Ints, places: Ints) -> Ints:
        """Count the words that turn the sign of an effect, and of a modification."""
        parts = [(rows, nodes, places)]
        parts += ((r, n, np.full(len(r), place)) for r, n, place in self._around_ends())
        rows, nodes, places = map(np.concatenate, zip(*parts, strict=True))
        is_of_source = places == SOURCE_SIDE

        def count(is_counted: Flags) -> Ints:
            return np.bincount(rows[is_counted], minlength=self.bag.size)

        # "siRNA knockdown" is one loss.
        is_loss = self._is_of(nodes, "loss")
        shared = count(self._is_of(nodes, "down", "inhibitor"))
        shared += sum(
            count(is_loss & side) > 0 for side in (is_of_source, ~is_of_source)
        )
        own = (
            count(self._is_of(nodes, name)) > 0 for name in ("degradation", "reverse")
        )
        return np.column_stack([shared + more for more in own])

    def add_ends(self) -> None:
        trees, paths, bag = self.trees, self.paths, self.bag
        core, broad, label = self.core, self.broad, self.words.label
        for name, side, end in (
            ("up", paths.source_side, self.source),
            ("down", paths.target_side, self.target),
        ):
            rows, columns = np.nonzero(side >= 0)
            node = side[rows, columns]
            head, following = (
                trees.heads[node],
                label[np.roll(side, -1, axis=1)[rows, columns]],
            )
            bag.add(f"edge {name}", label[node], columns == 0, rows=rows)
            bag.add(f"edges {name}", label[node], following, rows=rows)
            bag.add(f"edge head {name}", label[node], core[head], rows=rows)
            bag.add(
                f"edge class {name}", label[node], broad[head], columns == 0, rows=rows
            )
            bag.add(f"walk {name}", broad[node], label[node], broad[head], rows=rows)
            bag.add(f"turning {name}", label[node], broad[head], following, rows=rows)
            rows = np.flatnonzero(self.words.is_micro_rna[end])
            bag.add(f"microRNA {name}", core[self.top[rows]], rows=rows)
            bag.add(f"microRNA class {name}", broad[self.top[rows]], rows=rows)
            first = trees.first_conjuncts[end]
            bag.add(f"head {name}", label[first], core[trees.heads[first]])
            rows, children = self.words.children(end)
            bag.add(f"child {name}", core[children], rows=rows)
            bag.add(f"child class {name}", broad[children], label[children], rows=rows)
            for step in (-1, 1):
                near = [self.words.near(end, step * gap) for gap in (1, 2, 3)]
                for nodes in near:
                    bag.add(f"near {name} {step}", core[nodes])
                for gap, nodes in enumerate(near[:2]):
                    bag.add(
                        f"class at {name} {step} {gap}", broad[nodes], self.is_after
                    )
                bag.add(f"beside {name} {step}", core[near[0]], self.is_after)
                bag.add(f"two beside {name} {step}", core[near[0]], core[near[1]])

    def add_words_between(self) -> None:
        bag, core, is_after = self.bag, self.core, self.is_after
        bag.add("distance", DISTANCES.searchsorted(self.target - self.source))
        bag.add("between", self.n_between, is_after)
        left, gap = (
            np.minimum(self.source, self.target) + 1,
            np.abs(self.target - self.source) - 1,
        )
        rows, nodes = ranges(left, gap * (gap <= MAX_BETWEEN))
        is_near, crowd = gap[rows] < NEAR, self.n_between[rows].clip(max=2)
        bag.add("word between", core[nodes], is_after[rows], is_near, rows=rows)
        bag.add("class between", self.broad[nodes], is_after[rows], crowd, rows=rows)
        rows, nodes = rows[is_near], nodes[is_near]
        bag.add("two between", core[nodes], core[nodes + 1], is_after[rows], rows=rows)
        for name, of in (("words", core), ("classes", self.kind)):
            pattern = np.zeros(bag.size, np.uint64)
            np.add.at(pattern, rows, conjoin(of[nodes], nodes - left[rows]))
            bag.add(f"all {name} between", pattern, is_after, gap.clip(max=NEAR))

    def add_context(self) -> None:
        """The rest of the sentence, and what the document says of the two names."""
        trees, bag, source, target = self.trees, self.bag, self.source, self.target
        classed, sentences = np.flatnonzero(self.kind), trees.sentences[source]
        starts, ends = (
            classed.searchsorted(trees.bounds[sentences + n]) for n in (0, 1)
        )
        rows, found = ranges(starts, (ends - starts).clip(max=MAX_BETWEEN))
        nodes = classed[found]
        place = (nodes > source[rows]).astype(int) + (nodes > target[rows])
        bag.add("class in sentence", self.kind[nodes], place, rows=rows)
        bag.add("core in sentence", self.core[nodes], rows=rows)
        rows = rows[self._is_of(nodes, "respectively")]
        is_later = trees.has_label("conj")
        bag.add(
            "respectively", is_later[source[rows]] == is_later[target[rows]], rows=rows
        )

        entities, documents = (
            np.flatnonzero(trees.mention_at >= 0),
            trees.documents[trees.sentences],
        )
        names = np.zeros(len(trees), np.int64)
        _, names[entities], counts = np.unique(
            conjoin(trees.name_hashes[entities], documents[entities]),
            return_inverse=True,
            return_counts=True,
        )
        bag.add(
            "mentioned", *(_logged(counts[names[end]], 3) for end in (source, target))
        )
        _, of_pair, n_met = np.unique(
            names[source] * len(counts) + names[target],
            return_inverse=True,
            return_counts=True,
        )
        bag.add("met", _logged(n_met[of_pair], 4))
        bag.add("crowd", _logged(np.bincount(trees.sentences[entities])[sentences], 9))
        is_first = (np.diff(trees.documents, prepend=-1) != 0)[trees.sentences]
        is_topic = np.bincount(names[entities], is_first[entities]) > 0
        bag.add(
            "topic", is_topic[names[source]], is_topic[names[target]], is_first[source]
        )

        rows, children = self.words.children(entities)
        owners = names[np.concatenate([entities[rows], entities, entities])]
        near = np.concatenate(
            [children, trees.heads[entities], self.words.near(entities, 1)]
        )
        owners, near = owners[self.kind[near] > 0], near[self.kind[near] > 0]
        firsts = np.unique(conjoin(self.core[near], owners), return_index=True)[1]
        firsts = firsts[np.lexsort((near[firsts], owners[firsts]))]
        firsts = firsts[
            np.arange(len(firsts)) - owners[firsts].searchsorted(owners[firsts])
            < MAX_CONTEXTS
        ]
        contexts = self.core[near[firsts]]
        for name, end in (("source", source), ("target", target)):
            rows, found = join(names[end], owners[firsts])
            bag.add(f"elsewhere {name}", contexts[found], rows=rows)
