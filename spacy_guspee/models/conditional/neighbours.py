"""Small embeddings: stems lie close if they stand in like places of the trees."""

from collections.abc import Iterator

import numpy as np
lazy from scipy.sparse import csr_matrix
lazy from scipy.sparse.linalg import svds

from ...kernels.arrays import Flags, Floats, Ints, in_pieces, look_up
from ...kernels.hashing import conjoin
from ...structure.signatures import Signatures
from ...syntax.trees import Trees
from .settings import TrainingSettings

FUNCTION_LABELS = ("punct", "det", "case", "cc", "aux", "auxpass", "mark", "cop")
OBJECT_LABELS = ("dobj", "nsubjpass", "nmod:of")


def stem_vectors(trees: Trees, stems: Ints, settings: TrainingSettings) -> Floats:
    """Factor the positive PMI of stems and their edges. Rare stems get zero vectors."""
    width, least = settings.vector_width, settings.min_vector_count
    seen, counts = _edge_counts(trees)
    is_common, is_common_context = (
        least <= counts.sum(axis=1).A1,
        least <= counts.sum(axis=0).A1,
    )
    if min(is_common.sum(), is_common_context.sum()) <= 4 * width:  # too little text
        return np.zeros((len(stems), width))
    counts = counts[is_common][:, is_common_context]
    by_stem, by_context = counts.sum(axis=1).A1, counts.sum(axis=0).A1 ** 0.75
    pmi = counts.tocoo()
    pmi.data = np.log(
        pmi.data * by_context.sum() / by_stem[pmi.row] / by_context[pmi.col]
    ).clip(min=0)
    factors, weights, _ = svds(pmi.tocsr(), width, v0=np.ones(min(pmi.shape)))
    vectors = np.vstack([unit_rows(factors * weights**0.5), np.zeros(width)])
    return vectors[look_up(seen[is_common], stems)]


def _edge_counts(trees: Trees) -> tuple[Ints, csr_matrix]:
    """Return the sorted stems, and how often each has each edge to another stem."""
    firsts = trees.first_conjuncts
    is_used = (trees.heads[firsts] >= 0) & ~trees.has_label(*FUNCTION_LABELS)
    is_object = trees.has_label(*OBJECT_LABELS)

    def edges() -> Iterator[tuple[Ints, Ints]]:
        for nodes in in_pieces(np.flatnonzero(is_used)):
            tops = firsts[nodes]
            labels = np.where(is_object[tops], 1, trees.label_hashes[tops])
            below, above = (
                trees.stem_hashes[nodes],
                trees.stem_hashes[trees.heads[tops]],
            )
            yield above, conjoin(labels, below)
            yield below, conjoin(labels + 1, above)

    stems = contexts = np.zeros(0, np.uint64)
    for rows, columns in edges():
        stems, contexts = np.union1d(stems, rows), np.union1d(contexts, columns)
    counts = csr_matrix((len(stems), len(contexts)))
    for rows, columns in edges():
        places = stems.searchsorted(rows), contexts.searchsorted(columns)
        counts += csr_matrix((np.ones(len(rows)), places), counts.shape)
    return stems, counts


def unit_rows(vectors: Floats) -> Floats:
    return vectors / (np.linalg.norm(vectors, axis=1, keepdims=True) + 1e-9)


def similarities(
    vectors: Floats, anchors: Flags, signatures: Signatures
) -> tuple[Floats, Floats]:
    """Return each stem's cosine with each type's anchors, and each signature's best."""
    to_type = vectors @ unit_rows(anchors.T @ vectors).T
    return to_type, np.stack(
        [to_type[:, types].max(axis=1) for types in signatures.types], axis=1
    )
