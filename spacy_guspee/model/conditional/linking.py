"""Score dependency paths by English grammar: how like an object, how like a subject."""

from collections.abc import Iterator

import numpy as np

from ..._hashed import WordTable
from ...arrays import Flags, Floats, Ints, in_pieces
from ...syntax.paths import Paths, find_paths, nearby_pairs
from ...syntax.trees import Trees

# The score of the trigger's own edge, down to a child or up to its head.
OBJECT_BELOW = {
    **dict.fromkeys(["dobj", "nsubjpass", "nmod:of"], 2.0),
    "compound": 1.5,
    **dict.fromkeys(["poss", "nmod:on"], 0.5),
    **dict.fromkeys(["nmod:to", "nmod:between", "amod", "nummod"], 0.0),
    **dict.fromkeys(["nmod:for", "nmod:in", "nmod:with", "nsubj", "dep"], -1.0),
    "hyphen": -2.0,
}
OBJECT_ABOVE = {"amod": 1.0, "acl": 1.0, "relcl": 0.0, "compound": -3.0}
SUBJECT_BELOW = {
    **dict.fromkeys(["nsubj", "nmod:by", "hyphen"], 1.5),
    **dict.fromkeys(["nmod:through", "nmod:via", "advcl:by"], 0.0),
    **dict.fromkeys(["nmod:with", "nmod:after", "nmod:upon"], -1.0),
    "nmod:of": -1.5,
    "compound": -2.0,
}
SUBJECT_ABOVE = {
    **dict.fromkeys(["xcomp", "acl:to", "advcl:to", "advcl:by"], 1.5),
    **dict.fromkeys(["acl", "acl:of", "relcl"], 0.0),
    **dict.fromkeys(["advcl", "nmod:in"], -1.0),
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
SHARED = -2.5  # for an argument of the trigger's conjunct

_FIRSTS = OBJECT_ABOVE, OBJECT_BELOW, SUBJECT_ABOVE, SUBJECT_BELOW
_LABELS = sorted(set(FURTHER_DOWN).union(*_FIRSTS))
# A row for each label, then one for any other, and zeros for no edge.
_EDGE_SCORES = np.array(
    [
        [
            *(s.get(label, OTHER_EDGE) for s in _FIRSTS),
            FURTHER_DOWN.get(label, OTHER_FURTHER),
        ]
        for label in [*_LABELS, ""]
    ]
    + [[0] * 5]
)
_label_rows = WordTable(lambda label: [*_LABELS, label].index(label), 1)


def path_scores(trees: Trees, paths: Paths) -> tuple[Floats, Floats]:
    """Score each path's target as the source's object, and as its subject."""
    up, down = paths.source_side, paths.target_side
    climbs = up[:, 0] >= 0
    first_down = np.where(climbs, -1, paths.last_of(down))

    kinds = np.append(_label_rows(trees.labels), np.uint64(len(_LABELS) + 1)).view(
        np.int64
    )
    object_above, object_below, subject_above, subject_below, further = _EDGE_SCORES.T
    own_above, own_below = kinds[up[:, 0]], kinds[first_down]

    def has_child(*labels: str) -> Flags:
        return trees.marks(trees.heads[trees.has_label(*labels)])[paths.sources]

    rest = further[kinds[down]].sum(axis=1) - further[own_below]
    rest += OTHER_FURTHER * (up[:, 1:] >= 0).sum(axis=1)
    rest += OTHER_EDGE * (paths.lengths == 0) + SHARED * paths.leaves_by_coordination
    is_subject = (first_down >= 0) & trees.has_label("nsubj")[first_down]
    has_object = (is_subject & has_child("dobj")) | (
        climbs & has_child("dobj", "nmod:of", "nsubjpass")
    )
    return (
        object_above[own_above]
        + object_below[own_below]
        + rest
        + HAS_OBJECT * has_object,
        subject_above[own_above] + subject_below[own_below] + rest,
    )


def scored_links(
    trees: Trees, words: Ints, entities: Ints
) -> Iterator[tuple[Ints, Floats, Floats]]:
    """Yield, for a corpus in pieces, rows of words and near entities, and `path_scores`."""
    for piece in in_pieces(words):
        sources, targets = nearby_pairs(trees, piece, entities)
        _, paths = find_paths(trees, piece[sources], entities[targets], max_length=3)
        yield np.stack([paths.sources, paths.targets]), *path_scores(trees, paths)
