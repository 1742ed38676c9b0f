"""The scores before any learning: the lexicon triggers, and English grammar links.

Objects and the like are Themes, subjects and agents fill the other roles, and each
further edge makes a link less likely. Training adds to these scores, so they are what
remains where the evidence is silent. They name no event type and no trigger word.
"""

import re

import numpy as np

from ...arrays import Floats
from .candidates import Candidates
from .linking import path_scores

# A stem's score in the lexicon.
LIKELY, PLAUSIBLE, POSSIBLE = 0.0, -2.0, -4.0
DEVERBAL = re.compile(r"(?:ion|ing|ment|sis|nce|age|ed|ase|ble|ent|ial)s?$")
NOT_DEVERBAL = -4.0

SECOND_FILLER = -2.0
PATH_WEIGHT = 0.7
EVENT_ARGUMENT = 0.5
PAST_A_TRIGGER = -1.0


def slot_seeds(candidates: Candidates) -> Floats:
    trees, families, paths = candidates.trees, candidates.families, candidates.paths
    is_plain = [
        trees.tags[word][:1] != "V" and not DEVERBAL.search(trees.words[word].lower())
        for word in candidates.words.tolist()
    ]
    typed = candidates.lexicon_scores + NOT_DEVERBAL * np.array(is_plain)[:, None]

    pair, place = candidates.pair, candidates.place
    as_object, as_subject = (scores[pair] for scores in path_scores(trees, paths))
    linked = np.where(candidates.is_required, as_object, as_subject)
    # Partners, as in "A binds B", play the same role whatever their grammar.
    has_partners = np.isin(
        families.place_family, families.place_family[families.is_repeat]
    )
    linked = np.where(has_partners[place], np.maximum(as_object, as_subject), linked)
    linked = PATH_WEIGHT * (linked + SECOND_FILLER * families.is_repeat[place])
    linked += EVENT_ARGUMENT * (candidates.inner >= 0)
    is_likely = trees.marks(candidates.words[typed.max(axis=1) > PLAUSIBLE])
    linked += PAST_A_TRIGGER * is_likely[paths.inside].max(axis=1)[pair]
    return np.concatenate([typed.ravel(), linked])
