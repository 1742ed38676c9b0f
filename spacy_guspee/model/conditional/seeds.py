"""The scores before any learning: the lexicon triggers, and English grammar links.

Objects and the like are Themes, subjects and agents fill the other roles, and each
further edge makes a link less likely. Training adds to these scores, so they are what
remains where the evidence is silent. They name no event type and no trigger word.
"""

import re

import numpy as np

from ...arrays import Flags, Floats, Ints, look_up
from ...hashed import hashes
from ...syntax.paths import Paths
from ...syntax.trees import Trees
from .candidates import Candidates

# A stem's score in the lexicon.
LIKELY, PLAUSIBLE, POSSIBLE = 0.0, -2.0, -4.0
DEVERBAL = re.compile(r"(?:ion|ing|ment|sis|nce|age|ed|ase|ble|ent|ial)s?$")
NOT_DEVERBAL = -4.0

# The score of the trigger's own edge, down to a child or up to its head.
OBJECT_BELOW = {
    **dict.fromkeys(["dobj", "nsubjpass", "nmod:of"], 2.0),
    "compound": 1.5,
    **dict.fromkeys(["poss", "nmod:on"], 0.5),
    **dict.fromkeys(["nmod:to", "nmod:between", "amod", "nummod"], 0.0),
    **dict.fromkeys(["nmod:for", "nmod:in", "nmod:with", "nsubj", "dep"], -1.0),
    "hyphen": -2.0,
}
OBJECT_ABOVE = {"amod": 1.0, "acl": 1.0, "relcl": 0.0, "compound": -1.0}
SUBJECT_BELOW = {"nsubj": 1.5, "nmod:by": 1.5, "hyphen": 1.5, "compound": -2.0}
SUBJECT_ABOVE = {
    "acl:to": 0.0,
    "acl:of": 0.0,
    "xcomp": 0.0,
    "advcl:by": 0.0,
    "relcl": -1.0,
}
OTHER_EDGE = -4.0
# The score of each edge after that.
FURTHER_DOWN = {
    "compound": -0.5,
    **dict.fromkeys(["amod", "nummod", "nmod:of"], -1.0),
    **dict.fromkeys(["dep", "nsubj", "nsubjpass"], -1.5),
}
OTHER_FURTHER = -3.0
HAS_OBJECT = (
    -3.0
)  # for a second reading of the object, when the trigger has a plain one
SHARED = -1.0  # for an argument of the trigger's conjunct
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
    as_object, as_subject = (scores[pair] for scores in pair_seeds(trees, paths))
    linked = np.where(candidates.is_required, as_object, as_subject)
    # Partners, as in "A binds B", play the same role whatever their grammar.
    has_partners = np.isin(
        families.place_family, families.place_family[families.is_repeat]
    )
    linked = np.where(has_partners[place], np.maximum(as_object, as_subject), linked)
    linked = PATH_WEIGHT * (linked + SECOND_FILLER * families.is_repeat[place])
    linked += EVENT_ARGUMENT * (candidates.inner >= 0)
    is_likely = _marks(trees, candidates.words[typed.max(axis=1) > PLAUSIBLE])
    linked += PAST_A_TRIGGER * is_likely[paths.inside].any(axis=1)[pair]
    return np.concatenate([typed.ravel(), linked])


def pair_seeds(trees: Trees, paths: Paths) -> tuple[Floats, Floats]:
    """Score each path's target as the source's object, and as its subject."""
    up, down = paths.source_side, paths.target_side
    climbs = up[:, 0] >= 0
    first_down = np.where(climbs, -1, paths.last_of(down))

    def first_edge(above: dict[str, float], below: dict[str, float]) -> Floats:
        return (
            _by_label(trees, above, OTHER_EDGE)[up[:, 0]]
            + _by_label(trees, below, OTHER_EDGE)[first_down]
        )

    def has_child(*labels: str) -> Flags:
        return _marks(trees, trees.heads[trees.has_label(*labels)])[paths.sources]

    further = _by_label(trees, FURTHER_DOWN, OTHER_FURTHER)
    rest = further[down].sum(axis=1) - further[first_down]
    rest += OTHER_FURTHER * (up[:, 1:] >= 0).sum(axis=1)
    rest += OTHER_EDGE * (paths.lengths == 0) + SHARED * paths.leaves_by_coordination
    is_subject = (first_down >= 0) & trees.has_label("nsubj")[first_down]
    has_object = (is_subject & has_child("dobj")) | (
        climbs & has_child("dobj", "nmod:of", "nsubjpass")
    )
    return (
        first_edge(OBJECT_ABOVE, OBJECT_BELOW) + rest + HAS_OBJECT * has_object,
        first_edge(SUBJECT_ABOVE, SUBJECT_BELOW) + rest,
    )


def _marks(trees: Trees, nodes: Ints) -> Flags:
    """Return a flag for each node, then False for no node."""
    marks = np.zeros(len(trees) + 1, bool)
    marks[nodes] = True
    marks[-1] = False
    return marks


def _by_label(trees: Trees, scores: dict[str, float], default: float) -> Floats:
    """Return a score for each node's edge, then zero for no node."""
    keys = hashes(scores)
    order = np.argsort(keys)
    values = np.append(np.fromiter(scores.values(), float)[order], default)
    return np.append(values[look_up(keys[order], trees.label_hashes)], 0)
