"""Find the words that negate or hedge, and how each one finds what it applies to."""

from enum import IntEnum
from functools import cache, lru_cache

import numpy as np

from ...kernels.arrays import Flags, Ints, is_in, join
from ...kernels.hashing import hashes
from ...syntax.stems import stem
from ...syntax.trees import Trees
from .settings import ModalitySettings

MODALITIES = ("negated", "speculated")  # the fields of Event
NEGATION, SPECULATION = range(2)


class Kind(IntEnum):
    ADVERB = 0  # applies to the phrase after it: "not induce"
    DETERMINER = 1  # the same, and to that phrase's verb: "no drug induced"
    GOVERNOR = 2  # applies to its complement: "failed to induce"
    PREDICATE = 3  # applies to itself and its subject: "expression was absent"
    MODIFIER = 4  # applies to its head: "whether A induces"
    HINT = 5  # applies to nothing until training says so
    CONTRAST = 6  # "not" in "A but not B"


@cache
def stems_of(words: str) -> Ints:
    return hashes(map(stem, words.split()))


def is_among(stems: Ints, words: str) -> Flags:
    return is_in(stems, stems_of(words))


def stems_beside(trees: Trees, nodes: Ints, step: int) -> Ints:
    """Return zero beyond a node's sentence."""
    others = (nodes + step).clip(0, len(trees) - 1)
    is_inside = (others == nodes + step) & (
        trees.sentences[others] == trees.sentences[nodes]
    )
    return trees.stem_hashes[others] * is_inside


@lru_cache(maxsize=8)
def _lexicon(settings: ModalitySettings) -> tuple[Ints, Ints]:
    """Return the cues' sorted stems, and each one's modality and kind."""
    lists = {
        (modality, Kind[kind]): words
        for modality, by_kind in enumerate((settings.negation, settings.speculation))
        for kind, words in by_kind.items()
    }
    stems = np.concatenate([stems_of(words) for words in lists.values()])
    entries = np.array([key for key, words in lists.items() for _ in words.split()])
    stems, firsts = np.unique(stems, return_index=True)
    return stems, entries[firsts]


class Cues:
    """The cue words among some nodes, which ascend and make up whole sentences."""

    def __init__(self, trees: Trees, nodes: Ints, settings: ModalitySettings) -> None:
        known, entries = _lexicon(settings)
        stems = trees.stem_hashes
        rows, places = join(stems[nodes], known)
        nodes = nodes[rows]
        before, after = stems_beside(trees, nodes, -1), stems_beside(trees, nodes, 1)
        is_not = is_among(stems[nodes], "not")
        is_idiom = is_not & (
            is_among(after, "only just merely simply solely surprisingly")
            | is_among(before, "if")
            | (
                is_among(before, "or")
                & is_among(stems_beside(trees, nodes, -2), "whether")
            )
        )
        # "NO" is also nitric oxide, and "a little" is more than none.
        for row in np.flatnonzero(is_among(stems[nodes], "no")).tolist():
            is_idiom[row] = trees.words[nodes[row]].startswith("NO")
        is_idiom |= is_among(stems[nodes], "little") & is_among(before, "a")
        modalities, kinds = entries[places].T
        kinds = np.where(is_not & is_among(before, "but and , ("), Kind.CONTRAST, kinds)
        self.nodes: Ints = nodes[~is_idiom]
        self.modalities: Ints = modalities[~is_idiom]
        self.kinds: Ints = kinds[~is_idiom]
