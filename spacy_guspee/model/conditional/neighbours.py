"""Small embeddings: stems lie close if they stand in like places of the trees."""

import numpy as np
from scipy.sparse import csr_matrix
from scipy.sparse.linalg import svds

from ...arrays import Flags, Floats, Ints, look_up
from ...hashed import conjoin
from ...syntax.trees import Trees
from .families import Families

WIDTH = 48
MIN_COUNT = 3
FUNCTION_LABELS = ("punct", "det", "case", "cc", "aux", "auxpass", "mark", "cop")
OBJECT_LABELS = ("dobj", "nsubjpass", "nmod:of")


def stem_vectors(trees: Trees, stems: Ints) -> Floats:
    """Factor the positive PMI of stems and their edges. Rare stems get zero vectors."""
    firsts = trees.first_conjuncts
    nodes = np.flatnonzero(
        (trees.heads[firsts] >= 0) & ~trees.has_label(*FUNCTION_LABELS)
    )
    labels = np.where(trees.has_label(*OBJECT_LABELS), 1, trees.label_hashes)[
        firsts[nodes]
    ]
    below, above = (
        trees.stem_hashes[nodes],
        trees.stem_hashes[trees.heads[firsts[nodes]]],
    )
    seen, rows = np.unique(np.concatenate([above, below]), return_inverse=True)
    contexts = np.concatenate([conjoin(labels, below), conjoin(labels + 1, above)])
    _, columns = np.unique(contexts, return_inverse=True)
    is_common, is_common_context = (
        np.bincount(rows) >= MIN_COUNT,
        np.bincount(columns) >= MIN_COUNT,
    )
    if min(is_common.sum(), is_common_context.sum()) <= 4 * WIDTH:  # too little text
        return np.zeros((len(stems), WIDTH))
    counts = csr_matrix((np.ones(len(rows)), (rows, columns)))[is_common][
        :, is_common_context
    ]
    by_stem, by_context = counts.sum(axis=1).A1, counts.sum(axis=0).A1 ** 0.75
    pmi = counts.tocoo()
    pmi.data = np.log(
        pmi.data * by_context.sum() / by_stem[pmi.row] / by_context[pmi.col]
    ).clip(min=0)
    factors, weights, _ = svds(pmi.tocsr(), WIDTH, v0=np.ones(min(pmi.shape)))
    vectors = np.vstack([unit_rows(factors * weights**0.5), np.zeros(WIDTH)])
    return vectors[look_up(seen[is_common], stems)]


def unit_rows(vectors: Floats) -> Floats:
    return vectors / (np.linalg.norm(vectors, axis=1, keepdims=True) + 1e-9)


def similarities(
    vectors: Floats, anchors: Flags, families: Families
) -> tuple[Floats, Floats]:
    """Return each stem's cosine with each type's anchors, and each family's best."""
    to_type = vectors @ unit_rows(anchors.T @ vectors).T
    return to_type, np.stack(
        [to_type[:, types].max(axis=1) for types in families.types], axis=1
    )
