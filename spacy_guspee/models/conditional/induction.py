"""Build the lexicon from annotations, prototypes, the database and the text."""

import numpy as np

from ...database.facts import names_in, only_pairs
from ...kernels.arrays import Flags, Floats, Ints, look_up
from ...kernels.hashing import hashes
from ...learning.supervision import Supervision
from ...structure.alignment import align
from ...structure.signatures import signatures_for
from ...syntax.trees import Trees
from .association import associate
from .coverage import curated_documents
from .lexicon import Lexicon
from .neighbours import similarities, stem_vectors
from .pair_induction import PairCounts, induce_from_pairs
from .settings import TrainingSettings


def build_lexicon(
    trees: Trees,
    supervision: Supervision,
    settings: TrainingSettings,
    earlier: Lexicon | None = None,
) -> tuple[Lexicon, Flags]:
    """Also flag the documents whose events the database can be expected to hold."""
    names, facts = supervision.schema.names, supervision.facts
    prototype_stems = hashes(stem for stem, _ in supervision.prototypes)
    stems = np.union1d(
        trees.stem_hashes,
        np.append(prototype_stems, earlier.stems if earlier else prototype_stems),
    )
    scores = np.full((len(stems), len(names)), -np.inf)
    if earlier:
        scores[look_up(stems, earlier.stems)] = earlier.scores
    columns = [names.index(name) for _, name in supervision.prototypes]
    shares = np.fromiter(supervision.prototypes.values(), float)
    scores[look_up(stems, prototype_stems), columns] = settings.likely + 2 * np.log(
        shares
    )
    is_curated = np.zeros(len(trees.texts), bool)
    signatures = signatures_for(supervision.schema)
    if facts:
        vectors = stem_vectors(trees, stems, settings)
        counts = (
            PairCounts(trees, stems, facts, signatures, settings)
            if only_pairs(facts)
            else None
        )
        if counts and counts.is_sparse:
            scores = induce_from_pairs(counts, vectors, scores)
        else:
            is_curated = curated_documents(trees, names_in(facts), settings)
            curated = trees.select(np.flatnonzero(is_curated[trees.documents]))
            scores = np.maximum(
                scores, induce(curated, stems, vectors, scores, supervision, settings)
            )
    gold, _ = align(trees, signatures, supervision.annotations)
    entries = stems.searchsorted(trees.stem_hashes[gold.words]), gold.types
    induced = scores[entries]
    scores[entries] = np.maximum(induced, settings.plausible)
    return Lexicon(stems, scores).without_empty_rows(), is_curated


def induce(
    trees: Trees,
    stems: Ints,
    vectors: Floats,
    given: Floats,
    supervision: Supervision,
    settings: TrainingSettings,
) -> Floats:
    """Return [stem, type] scores for the triggers that the database points to."""
    words = np.flatnonzero(trees.is_content_word)
    found = associate(
        trees, words, stems, supervision.facts, supervision.schema, settings.reaches
    )
    strength, support = found.strength.mean(axis=0), found.support.max(axis=0)
    is_new = np.isinf(given).all(axis=1, keepdims=True)
    is_regular = found.rate.mean(axis=0) >= settings.min_rate

    anchors = (
        is_new
        & is_regular
        & _is_best(strength, axis=1)
        & (strength > settings.anchor_ratio)
    )
    anchors |= np.isfinite(given) & _is_best(given, axis=1)
    signatures = signatures_for(supervision.schema)
    to_type, to_signature = similarities(vectors, anchors, signatures)
    to_signature = to_signature[:, signatures.signature_of]
    bonus = (
        settings.cosine_weight
        * ((to_type + to_signature) / 2 - settings.unrelated_cosine)
        * vectors.any()
    )
    strength, at_best_reach = strength + bonus, found.strength.max(axis=0) + bonus
    is_neighbour = (to_signature >= settings.neighbour_cosine) & (support > 0)
    is_supported = is_neighbour | (support >= settings.min_support)
    is_choice = is_new & _is_best(strength, axis=1)

    scores = np.full(given.shape, -np.inf)
    scores[is_supported & (at_best_reach > settings.candidate_ratio)] = (
        settings.possible
    )
    scores[is_neighbour & is_choice & (at_best_reach > settings.neighbour_ratio)] = (
        settings.plausible
    )
    scores[
        is_supported & is_choice & is_regular & (strength > settings.prototype_ratio)
    ] = settings.likely
    # A type that still has no prototype takes its best stems, however scant the text.
    lacks = ~(np.isfinite(given) | (scores == settings.likely)).any(axis=0)
    eligible = np.where(is_choice & (support > 0), strength, -np.inf)
    scores[lacks & np.isfinite(eligible) & _is_best(eligible, axis=0)] = settings.likely
    return scores


def _is_best(values: Floats, axis: int) -> Flags:
    return values == values.max(axis=axis, keepdims=True)
