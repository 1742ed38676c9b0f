"""Score dependency paths by English grammar: how like an object, how like a subject."""

from collections.abc import Iterator
from functools import lru_cache

import numpy as np

from ...kernels.arrays import Flags, Floats, Ints, in_pieces
from ...kernels.hashing import WordTable
from ...syntax.paths import Paths, find_paths, nearby_pairs
from ...syntax.trees import Trees
from .settings import ConditionalSettings


@lru_cache(maxsize=8)
def _edge_scores(settings: ConditionalSettings) -> tuple[WordTable, Floats]:
    """Return each label's row, and the rows. The last, of zeros, is for no edge."""
    firsts = (
        settings.object_above,
        settings.object_below,
        settings.subject_above,
        settings.subject_below,
    )
    labels = sorted(set(settings.further_down).union(*firsts))
    rows = [
        [
            *(scores.get(label, settings.other_edge) for scores in firsts),
            settings.further_down.get(label, settings.other_further),
        ]
        for label in [*labels, ""]
    ]
    row_of = WordTable(lambda label: [*labels, label].index(label), 1)
    return row_of, np.array([*rows, [0] * 5])


def path_scores(
    trees: Trees, paths: Paths, settings: ConditionalSettings
) -> tuple[Floats, Floats]:
    """Score each path's target as the source's object, and as its subject."""
    up, down = paths.source_side, paths.target_side
    climbs = up[:, 0] >= 0
    first_down = np.where(climbs, -1, paths.last_of(down))

    row_of, edge_scores = _edge_scores(settings)
    kinds = np.append(row_of(trees.labels).view(np.int64), -1)
    object_above, object_below, subject_above, subject_below, further = edge_scores.T
    own_above, own_below = kinds[up[:, 0]], kinds[first_down]

    def has_child(*labels: str) -> Flags:
        return trees.marks(trees.heads[trees.has_label(*labels)])[paths.sources]

    rest = further[kinds[down]].sum(axis=1) - further[own_below]
    rest += settings.other_further * (up[:, 1:] >= 0).sum(axis=1)
    rest += (
        settings.other_edge * (paths.lengths == 0)
        + settings.shared_argument * paths.leaves_by_coordination
    )
    is_subject = (first_down >= 0) & trees.has_label("nsubj")[first_down]
    has_object = (is_subject & has_child("dobj")) | (
        climbs & has_child("dobj", "nmod:of", "nsubjpass")
    )
    return (
        object_above[own_above]
        + object_below[own_below]
        + rest
        + settings.second_object * has_object,
        subject_above[own_above] + subject_below[own_below] + rest,
    )


def scored_links(
    trees: Trees, words: Ints, entities: Ints
) -> Iterator[tuple[Ints, Floats, Floats]]:
    """Yield, for a corpus in pieces, rows of words and near entities, and `path_scores`."""
    settings = ConditionalSettings()
    for piece in in_pieces(words):
        sources, targets = nearby_pairs(trees, piece, entities)
        _, paths = find_paths(trees, piece[sources], entities[targets], max_length=3)
        yield (
            np.stack([paths.sources, paths.targets]),
            *path_scores(trees, paths, settings),
        )
