"""The scores before any learning: the lexicon triggers, and English grammar links.

Training adds to these scores, so they are what remains where the evidence is silent.
"""

import re
from functools import lru_cache

import numpy as np

from ...kernels.arrays import Floats, Ints, is_in
from ...kernels.hashing import WordTable
from ...syntax.trees import Trees
from .candidates import Candidates, Triggers
from .families import Families
from .lexicon import Lexicon
from .linking import path_scores
from .settings import ConditionalSettings

# A stem's score in the lexicon.
LIKELY, PLAUSIBLE, POSSIBLE = 0.0, -2.0, -4.0

_is_verb = WordTable(lambda tag: tag.startswith("V"), 1)


@lru_cache(maxsize=8)
def _matches(pattern: str) -> WordTable:
    return WordTable(lambda word: bool(re.search(pattern, word.lower())), 1)


def seeded_triggers(
    trees: Trees, families: Families, lexicon: Lexicon, settings: ConditionalSettings
) -> Triggers:
    words, entries = lexicon.find(np.where(trees.mention_at < 0, trees.stem_hashes, 0))
    nodes = words.tolist()
    is_deverbal = _is_verb(map(trees.tags.__getitem__, nodes)) | _matches(
        settings.deverbal
    )(map(trees.words.__getitem__, nodes))
    scores = lexicon.scores[entries] + settings.not_deverbal * (is_deverbal == 0)
    in_family = families.family_of == np.arange(len(families.types))[:, None]
    rows, family = np.nonzero(np.isfinite(scores) @ in_family.T)
    seeds = np.where(in_family[family], scores[rows], -np.inf)
    likely_words = words[np.nonzero(scores > settings.likely_trigger)[0]]
    return Triggers(trees, families, words[rows], family, seeds, likely_words)


def link_seeds(
    candidates: Candidates, likely_words: Ints, settings: ConditionalSettings
) -> Floats:
    trees, families, paths = candidates.trees, candidates.families, candidates.paths
    pair, place = candidates.pair, candidates.place
    as_object, as_subject = (
        scores[pair] for scores in path_scores(trees, paths, settings)
    )
    linked = np.where(candidates.is_required, as_object, as_subject)
    # Partners, as in "A binds B", play the same role whatever their grammar.
    has_partners = is_in(
        families.place_family, families.place_family[families.is_repeat]
    )
    linked = np.where(has_partners[place], np.maximum(as_object, as_subject), linked)
    linked = settings.path_weight * (
        linked + settings.second_filler * families.is_repeat[place]
    )
    linked += settings.event_argument * (candidates.inner >= 0)
    is_past = trees.marks(likely_words)[paths.inside].max(axis=1)
    return linked + settings.past_a_trigger * is_past[pair]
