"""The English words that negate or hedge, and how each one finds what it applies to."""

from enum import IntEnum
from functools import cache

import numpy as np

from ..arrays import Flags, Ints, is_in, join
from ..hashed import hashes
from ..syntax.stems import stem
from ..syntax.trees import Trees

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


WORDS = {
    (NEGATION, Kind.ADVERB): """not cannot never without hardly barely scarcely
        n't n’t don't doesn't didn't can't couldn't isn't wasn't aren't weren't""",
    (NEGATION, Kind.DETERMINER): "no neither nor none little negligible",
    (NEGATION, Kind.GOVERNOR): """fail failure unable inability incapable insufficient
        absence lack defect defective""",
    (NEGATION, Kind.PREDICATE): """absent undetectable unaffected unaltered unchanged
        independent independently dispensable unnecessary insensitive unresponsive
        ineffective nonresponsive uninducible""",
    (NEGATION, Kind.HINT): """rather instead except unlike despite devoid constant
        deficient loss lost abolish impair prevent resistant refractory intact normal
        stable minimal poorly weak low negative inactive silent non""",
    (SPECULATION, Kind.MODIFIER): """may might whether perhaps possibly probably
        presumably putative potentially""",
    (SPECULATION, Kind.GOVERNOR): """suggest appear seem likely possible possibility
        hypothesize hypothesise hypothesis speculate postulate propose believe thought
        investigate examine study analyze analyse assess evaluate explore test ask
        elucidate clarify understand""",
    (SPECULATION, Kind.PREDICATE): "unknown unclear uncertain",
    (SPECULATION, Kind.HINT): """could would should can if how determine define measure
        compare characterize analysis address monitor assay identify indicate implicate
        imply apparently role mechanism known understood insight search question
        consistent candidate""",
}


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


@cache
def _lexicon() -> tuple[Ints, Ints]:
    """Return the cues' sorted stems, and each one's modality and kind."""
    stems = np.concatenate([stems_of(words) for words in WORDS.values()])
    entries = np.array([key for key, words in WORDS.items() for _ in words.split()])
    stems, firsts = np.unique(stems, return_index=True)
    return stems, entries[firsts]


class Cues:
    """The cue words among some nodes, which ascend and make up whole sentences."""

    def __init__(self, trees: Trees, nodes: Ints) -> None:
        known, entries = _lexicon()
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
            text = trees.texts[trees.document_of(nodes[row])]
            is_idiom[row] = text.startswith("NO", trees.starts[nodes[row]])
        is_idiom |= is_among(stems[nodes], "little") & is_among(before, "a")
        modalities, kinds = entries[places].T
        kinds = np.where(is_not & is_among(before, "but and , ("), Kind.CONTRAST, kinds)
        self.nodes: Ints = nodes[~is_idiom]
        self.modalities: Ints = modalities[~is_idiom]
        self.kinds: Ints = kinds[~is_idiom]
