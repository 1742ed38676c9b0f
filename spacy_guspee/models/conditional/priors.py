"""The scores before any learning: the lexicon triggers, and English grammar links.

Training adds to these scores, so they are what remains where the evidence is silent.
"""

import re
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from ...events.schema import Schema
from ...kernels.arrays import Floats, Ints, is_in
from ...kernels.hashing import WordTable
from ...structure.candidates import Candidates
from ...structure.signatures import Signatures, signatures_for
from ...syntax.trees import Trees
from .lexicon import Lexicon
from .linking import path_scores
from .settings import ConditionalSettings

_is_verb = WordTable(lambda tag: tag.startswith("V"), 1)


@lru_cache(maxsize=8)
def _matches(pattern: str) -> WordTable:
    return WordTable(lambda word: bool(re.search(pattern, word.lower())), 1)


class Triggers(NamedTuple):
    trees: Trees
    signatures: Signatures
    words: Ints
    signature: Ints
    priors: Floats  # [trigger, type]; -inf for a type that it cannot have
    likely_words: Ints
    modifying_words: Ints

    def candidates(self, max_length: int, rows: Any = slice(None)) -> Candidates:
        words, signature = self.words[rows], self.signature[rows]
        return Candidates(self.trees, self.signatures, words, signature, max_length)


def lexicon_triggers(
    trees: Trees, schema: Schema, stored: list[Any], settings: ConditionalSettings
) -> Triggers:
    signatures, lexicon = signatures_for(schema), Lexicon(*stored)
    words, entries = lexicon.find(np.where(trees.mention_at < 0, trees.stem_hashes, 0))
    nodes = words.tolist()
    is_deverbal = _is_verb(map(trees.tags.__getitem__, nodes)) | _matches(
        settings.deverbal
    )(map(trees.words.__getitem__, nodes))
    scores = lexicon.scores[entries] + settings.not_deverbal * (is_deverbal == 0)
    in_signature = signatures.signature_of == np.arange(len(signatures.types))[:, None]
    rows, signature = (np.isfinite(scores) @ in_signature.T).nonzero()
    priors = np.where(in_signature[signature], scores[rows], -np.inf)
    likely, types = (scores > settings.likely_trigger).nonzero()
    modifying = words[likely[signatures.is_modification[types]]]
    return Triggers(
        trees, signatures, words[rows], signature, priors, words[likely], modifying
    )


def link_priors(
    candidates: Candidates, likely_words: Ints, settings: ConditionalSettings
) -> Floats:
    trees, signatures, paths = candidates.trees, candidates.signatures, candidates.paths
    pair, place = candidates.pair, candidates.place
    as_object, as_subject = (
        scores[pair] for scores in path_scores(trees, paths, settings)
    )
    linked = np.where(candidates.is_required, as_object, as_subject)
    # Partners, as in "A binds B", play the same role whatever their grammar.
    has_partners = is_in(
        signatures.place_signature, signatures.place_signature[signatures.is_repeat]
    )
    linked = np.where(has_partners[place], np.maximum(as_object, as_subject), linked)
    linked = settings.path_weight * (
        linked + settings.second_filler * signatures.is_repeat[place]
    )
    linked += settings.event_argument * (candidates.inner >= 0)
    is_past = trees.marks(likely_words)[paths.inside].max(axis=1)
    return linked + settings.past_a_trigger * is_past[pair]
