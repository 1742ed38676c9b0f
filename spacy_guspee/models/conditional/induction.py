"""Build the lexicon from annotations, prototypes, the database and the text."""

import numpy as np

from ...database.facts import names_in, only_pairs
from ...kernels.arrays import Flags, Floats, Ints, look_up
from ...kernels.hashing import hashes
from ...learning.supervision import Supervision
from ...syntax.trees import Trees
from .annotations import NodeFinder, located_events
from .association import associate
from .coverage import curated_documents
from .families import families_for
from .lexicon import Lexicon
from .neighbours import similarities, stem_vectors
from .pair_induction import PairCounts, induce_from_pairs
from .seeds import LIKELY, PLAUSIBLE, POSSIBLE

# Log likelihood ratios at which a stem becomes each of these for a type.
CANDIDATE, PROTOTYPE, ANCHOR = 2.0, 5.0, 12.0
NEIGHBOUR_CANDIDATE = 0.3  # enough for a stem that is used much as the prototypes are
MIN_RATE = 0.4
MIN_SUPPORT = 4
NEIGHBOUR, UNRELATED = 0.55, 0.4  # cosines with a type's prototypes and anchors
SIMILARITY_WEIGHT = 4.0


def build_lexicon(
    trees: Trees, supervision: Supervision, earlier: Lexicon | None = None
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
    scores[look_up(stems, prototype_stems), columns] = LIKELY + 2 * np.log(shares)
    is_curated = np.zeros(len(trees.texts), bool)
    if facts:
        vectors = stem_vectors(trees, stems)
        families = families_for(supervision.schema)
        counts = (
            PairCounts(trees, stems, facts, families) if only_pairs(facts) else None
        )
        if counts and counts.is_sparse:
            scores = induce_from_pairs(counts, vectors, scores)
        else:
            is_curated = curated_documents(trees, names_in(facts))
            curated = trees.select(np.flatnonzero(is_curated[trees.documents]))
            scores = np.maximum(
                scores, induce(curated, stems, vectors, scores, supervision)
            )
    for _, node, event in located_events(NodeFinder(trees), supervision.annotations):
        if event.type in names:
            entry = stems.searchsorted(trees.stem_hashes[node]), names.index(event.type)
            scores[entry] = max(scores[entry], PLAUSIBLE)
    return Lexicon(stems, scores).without_empty_rows(), is_curated


def induce(
    trees: Trees, stems: Ints, vectors: Floats, given: Floats, supervision: Supervision
) -> Floats:
    """Return [stem, type] scores for the triggers that the database points to."""
    words = np.flatnonzero(trees.is_content_word)
    found = associate(trees, words, stems, supervision.facts, supervision.schema)
    strength, support = found.strength.mean(axis=0), found.support.max(axis=0)
    is_new = np.isinf(given).all(axis=1, keepdims=True)
    is_regular = found.rate.mean(axis=0) >= MIN_RATE

    anchors = is_new & is_regular & _is_best(strength, axis=1) & (strength > ANCHOR)
    anchors |= np.isfinite(given) & _is_best(given, axis=1)
    families = families_for(supervision.schema)
    to_type, to_family = similarities(vectors, anchors, families)
    to_family = to_family[:, families.family_of]
    bonus = SIMILARITY_WEIGHT * ((to_type + to_family) / 2 - UNRELATED) * vectors.any()
    strength, at_best_reach = strength + bonus, found.strength.max(axis=0) + bonus
    is_neighbour = (to_family >= NEIGHBOUR) & (support > 0)
    is_supported = is_neighbour | (support >= MIN_SUPPORT)
    is_choice = is_new & _is_best(strength, axis=1)

    scores = np.full(given.shape, -np.inf)
    scores[is_supported & (at_best_reach > CANDIDATE)] = POSSIBLE
    scores[is_neighbour & is_choice & (at_best_reach > NEIGHBOUR_CANDIDATE)] = PLAUSIBLE
    scores[is_supported & is_choice & is_regular & (strength > PROTOTYPE)] = LIKELY
    # A type that still has no prototype takes its best stems, however scant the text.
    lacks = ~(np.isfinite(given) | (scores == LIKELY)).any(axis=0)
    eligible = np.where(is_choice & (support > 0), strength, -np.inf)
    scores[lacks & np.isfinite(eligible) & _is_best(eligible, axis=0)] = LIKELY
    return scores


def _is_best(values: Floats, axis: int) -> Flags:
    return values == values.max(axis=axis, keepdims=True)
