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
    others = trees.near(nodes, step)
    return trees.stem_hashes[others] * (others >= 0)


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
    """The cue words in the sentences of some triggers."""

    def __init__(
        self, trees: Trees, triggers: Ints, settings: ModalitySettings
    ) -> None:
        known, entries = _lexicon(settings)
        is_read = np.zeros(len(trees.documents), bool)
        is_read[trees.sentences[triggers]] = True
        nodes, places = join(trees.stem_hashes * is_read[trees.sentences], known)
        modalities, kinds = entries[places].T
        is_cue = np.ones(len(nodes), bool)
        for row in is_among(known[places], "not no little").nonzero()[0].tolist():
            node = nodes.item(row)
            is_cue[row] = not _is_idiom(trees, node)
            if _is(trees, node, 0, "not") and _is(trees, node, -1, "but and , ("):
                kinds[row] = Kind.CONTRAST
        self.nodes: Ints = nodes[is_cue]
        self.modalities: Ints = modalities[is_cue]
        self.kinds: Ints = kinds[is_cue]

    def __len__(self) -> int:
        return len(self.nodes)


def _is_idiom(trees: Trees, node: int) -> bool:
    """Also, "NO" is nitric oxide, and "a little" is more than none."""
    if _is(trees, node, 0, "no"):
        return trees.words[node].startswith("NO")
    if _is(trees, node, 0, "little"):
        return _is(trees, node, -1, "a")
    return (
        _is(trees, node, 1, "only just merely simply solely surprisingly")
        or _is(trees, node, -1, "if")
        or (_is(trees, node, -1, "or") and _is(trees, node, -2, "whether"))
    )


def _is(trees: Trees, node: int, step: int, words: str) -> bool:
    """Tell whether the sentence has one of the words so many steps from the node."""
    other = node + step
    return (
        0 <= other < len(trees)
        and trees.stem_hashes.item(other) in stems_of(words).tolist()
        and trees.sentences.item(other) == trees.sentences.item(node)
    )
