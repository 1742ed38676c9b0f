"""The relations that a pair may have, as columns."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import Any

import numpy as np

from ...events.relations import BINDS, COMPLEX, GENERAL, POTENCY, Relation
from ...kernels.arrays import Flags, Floats, Ints

EFFECT, MODIFICATION = "effect", "modification"
MAX_SCORE = 20


def kind_of(aspect: str) -> str:
    return (
        aspect if aspect == COMPLEX else EFFECT if aspect in POTENCY else MODIFICATION
    )


class Relations:
    """A pair has at most one relation of each kind: a complex, an effect, a modification.

    A relation's score is a sum of factors, so the rare ones learn from the common.
    """

    def __init__(self, aspects: Iterable[str]) -> None:
        self.aspects = sorted(aspects)
        self.listed = [
            Relation(aspect, sign)
            for aspect in self.aspects
            for sign in ([0] if aspect == COMPLEX else [0, 1, -1])
        ]
        self.columns = {relation: column for column, relation in enumerate(self.listed)}
        self.kinds = np.array([kind_of(aspect) for aspect, _ in self.listed])
        self.aspect_of = np.array([aspect for aspect, _ in self.listed])
        # More degradation has the sign of less expression.
        self.net_signs = np.array([s * POTENCY.get(a, 1) for a, s in self.listed])
        self.same_kind = (self.kinds[:, None] == self.kinds).astype(np.float32)
        members = defaultdict(list)
        for column, (aspect, _) in enumerate(self.listed):
            kind, sign = self.kinds[column], self.net_signs[column]
            own = [] if aspect == COMPLEX else [f"on {aspect}", f"{kind} {sign}"]
            for factor in ("any", str(kind), *own):
                members[factor].append(column)
        self.factor_names = list(members)
        self.factors = np.zeros((len(members), len(self)), np.float32)
        for row, columns in enumerate(members.values()):
            self.factors[row, columns] = 1
        # These two score the sign that the path's words multiply to, against the other.
        self.composed = np.float32(
            [self.net_signs * (self.kinds == k) for k in (EFFECT, MODIFICATION)]
        )
        self.output_names = [
            *self.factor_names,
            "composed effect",
            "composed modification",
        ]
        # [relation, label]: "controls-X-of" in a database is met by either sign.
        is_open = (self.net_signs == 0) & (self.aspect_of != GENERAL)
        implies = (self.aspect_of[:, None] == self.aspect_of) & is_open
        self.implies = (implies | np.eye(len(self), dtype=bool)).astype(np.float32)

    def __len__(self) -> int:
        return len(self.listed)

    def scores(self, outputs: Floats, signs: Ints) -> Floats:
        """From [pair, output] to [pair, relation]. signs: See `pair_features`."""
        plain, outputs = len(self.factors), outputs.astype(float)
        composed = outputs[:, plain:] * signs
        return outputs[:, :plain] @ self.factors + composed @ self.composed

    def d_outputs(self, d_scores: Floats, signs: Ints) -> Floats:
        parts = d_scores @ self.factors.T, signs * (d_scores @ self.composed.T)
        return np.hstack(parts, dtype=np.float32)

    def widened(self, outputs: Floats, own: Relations) -> Floats:
        """Lay out the outputs of fewer aspects as these, with zeros for the rest."""
        wide = np.zeros((len(outputs), len(self.output_names)), np.float32)
        wide[:, list(map(self.output_names.index, own.output_names))] = outputs
        return wide

    def marginals(self, scores: Floats) -> Floats:
        odds = np.exp(scores.clip(-MAX_SCORE, MAX_SCORE).astype(float))
        return odds / (1 + odds @ self.same_kind)

    def backprop(self, marginals: Floats, d_marginals: Floats) -> Floats:
        return marginals * (d_marginals - (d_marginals * marginals) @ self.same_kind)

    def divergence(
        self, scores: Floats, target: Floats, weights: Floats
    ) -> tuple[float, Floats]:
        """Return each relation's cross-entropy from the target, summed, and the gradient."""
        marginals = self.marginals(scores).clip(max=1 - 1e-9)
        loss = target * np.log(marginals) + (1 - target) * np.log1p(-marginals)
        d_marginals = weights * (marginals - target) / (marginals * (1 - marginals))
        return float(-(weights * loss).sum()), self.backprop(marginals, d_marginals)

    def decode(
        self, marginals: Floats, thresholds: Mapping[str, float]
    ) -> list[tuple[Relation, Ints, Floats]]:
        """Return each relation's pairs and their scores.

        Of each kind, say as much as reaches the threshold: the aspect, the sign, or both.
        """
        found = []
        for kind in np.unique(self.kinds):
            is_own, threshold = self.kinds == kind, thresholds[kind]
            rows = np.flatnonzero(marginals @ is_own >= threshold)
            own = marginals[rows] * is_own
            aspects = [a for a in self.aspects if kind_of(a) == kind and a != GENERAL]
            aspect, of_aspect = _likely(own, self.aspect_of, aspects, threshold)
            sign, of_sign = _likely(own, self.net_signs, [1, -1], threshold)
            scores = np.minimum(of_aspect, of_sign)
            if (plain := self.columns.get(Relation(GENERAL, 0))) is not None:
                scores = np.where(aspect + sign == 0, own[:, plain], scores)
            for a, s in np.unique([aspect, sign], axis=1).T.tolist():
                name = [GENERAL, *aspects][a]
                if name != GENERAL or (kind == EFFECT and GENERAL in self.aspects):
                    is_it = (aspect == a) & (sign == s) & (scores >= threshold)
                    relation = Relation(name, [0, 1, -1][s] * POTENCY.get(name, 1))
                    found.append((relation, rows[is_it], scores[is_it]))
        return found

    def leave_open(self, marginals: Floats, aspect: str, rows: Flags) -> None:
        """Move an effect's mass from its aspect to the plain relation of its sign."""
        for column in np.flatnonzero(self.aspect_of == aspect):
            plain = self.columns[Relation(GENERAL, int(self.net_signs[column]))]
            marginals[rows, plain] += marginals[rows, column]
            marginals[rows, column] = 0

    def with_unordered_binding(self, marginals: Floats, reverse: Ints) -> Floats:
        if (column := self.columns.get(BINDS)) is not None:
            marginals[:, column] = (
                marginals[:, column] + marginals[reverse, column]
            ) / 2
        return marginals


def _likely(
    marginals: Floats, values: Ints, options: list[Any], threshold: float
) -> tuple[Ints, Floats]:
    """Return the likeliest option, counting from 1, and its mass; or else 0 and 1."""
    masses = [np.full(len(marginals), threshold)] + [
        marginals @ (values == o) for o in options
    ]
    best: Any = np.argmax(masses, axis=0)
    return best, np.where(best > 0, np.max(masses, axis=0), 1)


@lru_cache(maxsize=8)
def relations_for(aspects: tuple[str, ...]) -> Relations:
    return Relations(aspects)
