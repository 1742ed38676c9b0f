"""The pairs of mentions in some trees, and the words that join each pair."""

import re
from copy import copy
from functools import lru_cache

import numpy as np

from ...kernels.arrays import Flags, Ints, is_in
from ...kernels.hashing import WordTable, hash_string, hashes
from ...learning.features import Words
from ...syntax.paths import Paths, find_paths, nearby_pairs
from ...syntax.stems import stem
from ...syntax.trees import Trees
from .settings import PairSettings

# "Polyubiquitylated" and "ubiquitination" are one word.
CORE = re.compile(r"(?:poly|mono|di|tri|hyper|auto|co|trans)?(.{,7})", re.S)
MICRO_RNA = re.compile(r"(?:[a-z]{3}-)?(?:mir(?:na)?|micro-?rna|let)-?\d", re.I)
_is_micro_rna = WordTable(lambda word: bool(MICRO_RNA.match(word)), 1)


@lru_cache(maxsize=8)
def _describer(settings: PairSettings) -> WordTable:
    classes = {
        stem(w): name for name, words in settings.classes.items() for w in words.split()
    }

    def describe(word: str) -> list[int]:
        root = stem(word)
        name = classes.get(root)
        core = CORE.match(root)[1]  # type: ignore[index]
        return [hash_string(name) if name else 0, hash_string(core)]

    return WordTable(describe, 2)


def mention_pairs(trees: Trees, settings: PairSettings) -> Paths:
    """Return the pairs with different names, in order of their nodes."""
    entities = np.flatnonzero(trees.mention_at >= 0)
    sources, targets = (
        entities[side] for side in nearby_pairs(trees, entities, entities)
    )
    order = np.lexsort((targets, sources))
    order = order[
        trees.name_hashes[sources[order]] != trees.name_hashes[targets[order]]
    ]
    return find_paths(trees, sources[order], targets[order], settings.max_path_length)[
        1
    ]


def _words_passed(trees: Trees, paths: Paths) -> tuple[Ints, Ints]:
    """Return the tops, and the words between the ends, with -1 in the gaps.

    A path passes the first word of a list, but the item that it enters by says more: in
    "A binds B and activates C", "activates" joins A and C.
    """
    sides = paths.source_side, paths.target_side
    top = paths.tops
    for last in map(paths.last_of, sides):
        top = np.where(
            (last >= 0) & (trees.heads[last] != paths.tops), trees.heads[last], top
        )
    up, down = (
        np.where(side[:, 1:] < 0, -1, trees.heads[side[:, :-1]]) for side in sides
    )
    turns = (sides[0][:, 0] >= 0) & (sides[1][:, 0] >= 0)
    return top, np.column_stack([up, np.where(turns, top, -1), down])


def joining_words(trees: Trees, paths: Paths, settings: PairSettings) -> Ints:
    """Return each path's top, unless only another of its words has a class."""
    top, inside = _words_passed(trees, paths)
    nodes = np.column_stack([top, inside[:, ::-1]])
    has_class = np.zeros(nodes.shape, bool)
    is_word = (nodes >= 0) & (trees.mention_at[nodes] < 0)
    has_class[is_word] = (
        _describer(settings)(map(trees.words.__getitem__, nodes[is_word].tolist()))[
            :, 0
        ]
        > 0
    )
    return nodes[np.arange(len(nodes)), has_class.argmax(axis=1)]


def names_aspect(
    trees: Trees, paths: Paths, aspect: str, settings: PairSettings
) -> Flags:
    stems = hashes(map(stem, settings.aspect_words[aspect].split()))
    is_named = np.append(is_in(trees.stem_hashes, stems), False)
    before, sentences = np.append(0, is_named.cumsum()), trees.sentences[paths.targets]
    starts = np.maximum(paths.targets - settings.aspect_reach, trees.bounds[sentences])
    ends = np.minimum(
        paths.targets + settings.aspect_reach + 1, trees.bounds[sentences + 1]
    )
    return (before[ends] > before[starts]) | is_named[
        _words_passed(trees, paths)[1]
    ].any(axis=1)


class PairWords(Words):
    """By node: its class or 0, its core, and its class or else its tag."""

    def __init__(self, trees: Trees, paths: Paths, settings: PairSettings) -> None:
        super().__init__(trees)
        self.paths = paths
        self.top, self.inside = _words_passed(trees, paths)
        described = np.zeros((len(trees) + 1, 2), np.uint64)
        described[:-1] = (
            _describer(settings)(trees.words) * (trees.mention_at < 0)[:, None]
        )
        self.kind, core = described.T.copy()
        self.core = np.where(core == 0, self.stem, core)
        self.broad = np.where(self.kind > 0, self.kind, self.tag)
        entities = np.flatnonzero(trees.mention_at >= 0)
        names = map(trees.words.__getitem__, entities.tolist())
        # A kind of entity, and no name: what a microRNA "targets", it inhibits.
        self.is_micro_rna = trees.marks(entities[_is_micro_rna(names).ravel() > 0])
        before = self.entities_before
        self.n_between = np.abs(before[paths.targets] - before[paths.sources]).clip(
            max=5
        )

    def select(self, rows: Ints) -> PairWords:
        """Return the same words with some of the pairs."""
        some = copy(self)
        some.paths, some.top = self.paths.select(rows), self.top[rows]
        some.inside, some.n_between = self.inside[rows], self.n_between[rows]
        return some
