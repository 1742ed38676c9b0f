"""Score dependency paths by English grammar: how like an object, how like a subject."""

import numpy as np

from ..._hashed import WordTable
from ...arrays import Flags, Floats
from ...syntax.paths import Paths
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


def path_scores(trees: Trees, paths: Paths) -> tuple[Floats, Floats]:
    """Score each path's target as the source's object, and as its subject."""
    up, down = paths.source_side, paths.target_side
    climbs = up[:, 0] >= 0
    first_down = np.where(climbs, -1, paths.last_of(down))

    # By node, then zeros for no node.
    edges = np.vstack([_edge_scores(trees.labels).view(float), np.zeros(5)])
    object_above, object_below, subject_above, subject_below, further = edges.T

    def has_child(*labels: str) -> Flags:
        return trees.marks(trees.heads[trees.has_label(*labels)])[paths.sources]

    rest = further[down].sum(axis=1) - further[first_down]
    rest += OTHER_FURTHER * (up[:, 1:] >= 0).sum(axis=1)
    rest += OTHER_EDGE * (paths.lengths == 0) + SHARED * paths.leaves_by_coordination
    is_subject = (first_down >= 0) & trees.has_label("nsubj")[first_down]
    has_object = (is_subject & has_child("dobj")) | (
        climbs & has_child("dobj", "nmod:of", "nsubjpass")
    )
    return (
        object_above[up[:, 0]]
        + object_below[first_down]
        + rest
        + HAS_OBJECT * has_object,
        subject_above[up[:, 0]] + subject_below[first_down] + rest,
    )


def _scores_as_bits(label: str) -> list[int]:
    firsts = OBJECT_ABOVE, OBJECT_BELOW, SUBJECT_ABOVE, SUBJECT_BELOW
    scores = [table.get(label, OTHER_EDGE) for table in firsts]
    return list(
        np.array([*scores, FURTHER_DOWN.get(label, OTHER_FURTHER)]).view(np.uint64)
    )


_edge_scores = WordTable(_scores_as_bits, 5)
