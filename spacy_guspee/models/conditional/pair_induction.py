"""Find triggers with a database that only pairs names, as pathway databases do.

Such a database says little of any one sentence. But the subject and object of a
trigger are one of its pairs more often than chance has it. That, and how like the
prototypes a word is used, decide whether the word is a trigger. Its sign is voted on
by the signed facts, and by the prototypes that join the same subject and object.
"""

from collections import defaultdict
from collections.abc import Sequence
from itertools import permutations
from typing import Any

import numpy as np

from ...database.facts import Fact, theme_names, written_names
from ...events.structures import name_key
from ...kernels.arrays import Flags, Floats, Ints, look_up
from ...structure.signatures import Signatures
from ...syntax.trees import Trees
from .association import associate
from .clauses import clauses_over_names, paraphrases
from .neighbours import similarities
from .settings import TrainingSettings


def induce_from_pairs(counts: PairCounts, vectors: Floats, given: Floats) -> Floats:
    """Return `given`, the [stem, type] scores so far, with the triggers of two names."""
    signatures, settings, scores = counts.signatures, counts.settings, given.copy()
    is_bare: Any = np.isinf(given).all(axis=0)
    signs = _voted_signs(counts, _best_types(given, settings))
    if is_bare.any():
        _anchor_by_names(scores, counts, is_bare)
        _anchor_by_pairs(scores, counts, is_bare, signs)
    is_new = np.isinf(scores).all(axis=1)
    to_type, to_signature = similarities(
        vectors, _best_types(scores, settings), signatures
    )
    alike = 2 * to_signature - to_signature.max(axis=1, keepdims=True)
    strength = counts.ratios.clip(
        0, settings.max_pair_ratio
    ) + settings.pair_cosine_weight * (alike - settings.pair_cosine)
    strength *= (counts.recorded > 0) & (to_signature >= settings.least_pair_cosine)
    is_trigger = (
        is_new & (counts.clauses >= settings.min_clauses) & (strength.max(axis=1) > 0)
    )
    for stem in np.flatnonzero(is_trigger).tolist():
        signature = strength[stem].argmax()
        types = [
            number
            for number in signatures.types[signature]
            if signatures.schema.types[number].sign in (None, signs[stem])
        ]
        if types:
            best = types[to_type[stem, types].argmax()]
            if to_type[stem, best] >= settings.unsigned_cosine or signs[stem]:
                scores[stem, best] = settings.induced
    return scores


def _best_types(scores: Floats, settings: TrainingSettings) -> Flags:
    return (scores > settings.plausible) & (scores == scores.max(axis=1, keepdims=True))


class PairCounts:
    """By stem, the distinct pairs of names that it joins, and which the database holds."""

    def __init__(
        self,
        trees: Trees,
        stems: Ints,
        facts: Sequence[Fact],
        signatures: Signatures,
        settings: TrainingSettings,
    ) -> None:
        self.trees, self.stems, self.facts = trees, stems, facts
        self.signatures, self.settings = signatures, settings
        held, certain = _pairs_held(facts, signatures)
        known = {name for pair in held for name in pair}
        entities = np.flatnonzero(trees.mention_at >= 0).tolist()
        names = {node: name for node in entities if (name := trees.name(node)) in known}
        words, subjects, objects = clauses_over_names(
            trees, trees.marks(np.array(list(names), int))
        )
        rows = look_up(stems, trees.stem_hashes[words]).tolist()
        ends = (map(names.__getitem__, nodes.tolist()) for nodes in (subjects, objects))
        self.clauses = np.zeros(len(stems))
        self.recorded, backwards = np.zeros((2, len(stems), len(signatures.types)))
        self.certain = np.zeros((len(stems), len(signatures.signature_of)))  # by type
        for row, one, other in set(zip(rows, *ends, strict=True)):
            if one != other:
                self.clauses[row] += 1
                self.recorded[row, list(held.get((one, other), ()))] += 1
                backwards[row, list(held.get((other, one), ()))] += 1
                self.certain[row, list(certain.get((one, other), ()))] += 1
        # The same pairs turned round are as famous, and are not what the text says.
        chance = ((backwards.sum(axis=0) + 0.1) / (self.clauses.sum() + 1)).clip(
            max=0.9 / settings.lift
        )
        self.ratios = self.recorded * np.log(settings.lift) + (
            self.clauses[:, None] - self.recorded
        ) * (np.log1p(-settings.lift * chance) - np.log1p(-chance))

    @property
    def is_sparse(self) -> bool:
        """Whether the database lacks so much of the text that it cannot teach weights."""
        return bool(
            self.recorded.sum() < self.settings.min_recorded * self.clauses.sum()
        )


_Pairs = dict[tuple[str, str], set[int]]


def _pairs_held(facts: Sequence[Fact], signatures: Signatures) -> tuple[_Pairs, _Pairs]:
    """Return the signatures of each (actor, Theme) pair, and the types that are certain."""
    numbers, theme_roles = signatures.type_numbers, signatures.schema.theme_roles
    held: _Pairs = defaultdict(set)
    certain: _Pairs = defaultdict(set)
    for fact in facts:
        types = [numbers[name] for name in fact.types if name in numbers]
        themes = theme_names(fact, theme_roles)
        for pair in permutations(set(map(name_key, written_names([fact]))), 2):
            if pair[1] in themes:
                held[pair].update(signatures.signature_of[types].tolist())
                if len(types) == 1:
                    certain[pair].update(types)
    return held, certain


def _anchor_by_names(scores: Floats, counts: PairCounts, is_bare: Flags) -> None:
    """Give an inner event's type the word that stands above its Themes most tellingly."""
    trees, signatures, settings = counts.trees, counts.signatures, counts.settings
    words = np.flatnonzero(trees.is_content_word)
    found = associate(
        trees, words, counts.stems, counts.facts, signatures.schema, settings.reaches
    )
    # Regulations stand above the same names, but above far fewer than their own event.
    strength = found.strength[0]
    close = np.where(
        strength > settings.name_anchor_ratio, strength * found.support[0], 0
    )
    is_inner = is_bare & (counts.recorded.sum(axis=0) == 0)[signatures.signature_of]
    for number in np.flatnonzero(is_inner).tolist():
        best = close[:, number].argmax()
        if close[best, number] and np.isinf(scores[best]).all():
            scores[best, number] = settings.likely


def _anchor_by_pairs(
    scores: Floats, counts: PairCounts, is_bare: Flags, signs: Ints
) -> None:
    """Take the words whose pairs are in the database far more often than chance."""
    signatures, settings = counts.signatures, counts.settings
    is_clear = np.isinf(scores).all(axis=1) & (
        counts.ratios.max(axis=1) > settings.pair_anchor_ratio
    )
    for stem in np.flatnonzero(is_clear).tolist():
        for number in signatures.types[counts.ratios[stem].argmax()]:
            if is_bare[number] and signatures.schema.types[number].sign in (
                None,
                signs[stem],
            ):
                scores[stem, number] = settings.likely


def _voted_signs(counts: PairCounts, prototypes: Flags) -> Ints:
    """Return each stem's sign: 1, -1, or 0 where the votes are close or few."""
    settings = counts.settings
    signs = np.array(
        [event_type.sign or 0 for event_type in counts.signatures.schema.types]
    )
    sides = np.stack([signs > 0, signs < 0], axis=1).astype(float)
    votes = counts.certain @ sides
    totals = votes.sum(axis=0) + 1
    votes *= totals.mean() / totals  # most signed facts are positive, whatever the word
    voters = prototypes @ sides
    if voters.any(axis=0).all():
        ours, theirs = (
            look_up(counts.stems, side) for side in paraphrases(counts.trees)
        )
        np.add.at(votes, ours, voters[theirs])
    shares = (votes + settings.sign_doubt) / (votes + settings.sign_doubt).sum(
        axis=1, keepdims=True
    )
    return (shares >= settings.sign_share) @ np.array([1, -1])
