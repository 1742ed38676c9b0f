"""A linear model over mention pairs, on top of what the events say of them."""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import srsly
from scipy.sparse import csr_matrix
from thinc.api import Model, deserialize_attr, serialize_attr

from ...events.relations import BINDS, read_relation
from ...events.structures import TextFact
from ...kernels.arrays import Floats, Ints, check_array, check_keys, look_up
from ...syntax.paths import Paths
from ...syntax.trees import Trees, position
from .features import BITS, mention_pairs, names_aspect, pair_features
from .relations import Relations, kind_of, relations_for
from .settings import PairSettings
lazy from .encoder import Encoder

TRUST_RATE = 4  # a few weights, which must move further than the many of the features


class Rows(NamedTuple):
    """The linear layer's input, by pair."""

    features: csr_matrix
    signs: Ints  # [pair, 2]: see `pair_features`
    lifts: csr_matrix  # [pair, relation]: how far an event raises its prior


def Linear() -> Model[Rows, Floats]:
    """score = prior + the factors + the composed sign + lift × trust in the events"""
    attrs = {"settings": PairSettings(), "aspects": [], "dropout_rate": 0.0}
    attrs["columns"] = np.zeros(0, np.uint32)  # W's rows, as hashed features
    params: Any = {"W": np.zeros((0, 2), "f"), "trust": np.full(1, 1 / TRUST_RATE, "f")}
    return Model("pair_linear", forward, attrs=attrs, params=params)


def forward(
    model: Model[Any, Any], rows: Rows, is_train: bool
) -> tuple[Floats, Callable[[Floats], None]]:
    features, relations = rows.features, relations_for(tuple(model.attrs["aspects"]))
    factors = np.vstack([relations.factors, relations.composed])
    scales = np.hstack([np.ones((len(rows.signs), len(relations.factors))), rows.signs])
    if is_train and (dropout := model.attrs["dropout_rate"]):
        is_kept = (
            np.frombuffer(np.random.bytes(features.nnz), np.uint8) >= 256 * dropout
        )
        values = is_kept * np.float32(1 / (1 - dropout))
        features = csr_matrix(
            (values, features.indices, features.indptr), features.shape
        )
    lifts = TRUST_RATE * rows.lifts.toarray()

    def backprop(d_scores: Floats) -> None:
        model.inc_grad(
            "W", features.T @ (scales * (d_scores @ factors.T)).astype(np.float32)
        )
        model.inc_grad("trust", np.float32([np.vdot(d_scores, lifts)]))  # type: ignore

    learned = (scales * (features @ model.get_param("W"))) @ factors
    return model.attrs["settings"].prior + learned + lifts * model.get_param(
        "trust"
    ), backprop


class MentionPairs:
    """The ordered pairs of some trees, and the facts that each document's events give."""

    def __init__(
        self,
        trees: Trees,
        settings: PairSettings,
        facts: Sequence[Sequence[TextFact]] = (),
    ) -> None:
        self.trees, self.settings, self.facts = trees, settings, facts
        self.paths: Paths = mention_pairs(trees, settings)
        self._keys = self.paths.sources * len(trees) + self.paths.targets

    def __len__(self) -> int:
        return len(self._keys)

    def rows_of(self, sources: Ints, targets: Ints) -> Ints:
        return look_up(self._keys, sources * len(self.trees) + targets)

    @cached_property
    def reverse(self) -> Ints:
        rows = self.rows_of(self.paths.targets, self.paths.sources)
        return np.where(rows < 0, np.arange(len(self)), rows)

    @cached_property
    def fact_rows(self) -> list[tuple[TextFact, int]]:
        """The events' facts with their pairs; -1 for none."""
        listed = [(d, fact) for d, facts in enumerate(self.facts) for fact in facts]
        places = [
            [position(d, m.end_char) for m in (f.source, f.target)] for d, f in listed
        ]
        nodes = self.trees.positions.searchsorted(np.reshape(places, (-1, 2))) - 1
        return list(
            zip(
                (fact for _, fact in listed),
                self.rows_of(*nodes.T).tolist(),
                strict=True,
            )
        )

    def lifts(self, relations: Relations) -> csr_matrix:
        lifts = np.zeros((len(self), len(relations)), np.float32)
        for fact, row in self.fact_rows:
            relation = read_relation(fact.relation)
            if row >= 0 and not fact.negated and relation in relations.columns:
                rows = [row, self.reverse[row]] if relation == BINDS else row
                own = self.settings.log_odds(kind_of(relation.aspect), fact.score)
                lifts[rows, relations.columns[relation]] = own - self.settings.prior
        return csr_matrix(lifts)

    def features(self) -> tuple[csr_matrix, Ints]:
        return pair_features(self.trees, self.paths, self.settings)


class PairScorer:
    """Kept among an extractor's attrs. Without aspects, the events alone give facts."""

    def __init__(self) -> None:
        self.linear = Linear()
        self.encoder: Any = None

    @property
    def settings(self) -> PairSettings:
        return self.linear.attrs["settings"]

    @property
    def relations(self) -> Relations:
        return relations_for(tuple(self.linear.attrs["aspects"]))

    def leaves_to_events(self, aspect: str) -> bool:
        """It has no trust in events that its own facts taught."""
        return (
            aspect not in self.relations.aspects
            and self.linear.get_param("trust").any()
        )

    @cached_property
    def _rows(self) -> Ints:
        """By hashed feature: its row of W, counting from 1."""
        columns, rows = self.linear.attrs["columns"], np.zeros(1 << BITS, np.int32)
        rows[columns] = np.arange(1, len(columns) + 1)
        return rows

    def set_weights(self, columns: Ints, weights: Floats) -> None:
        self.linear.attrs["columns"] = columns.astype(np.uint32)
        self.linear.set_param("W", weights)  # type: ignore[arg-type]
        self.__dict__.pop("_rows", None)

    def known(self, features: csr_matrix) -> csr_matrix:
        """Number the features as W's rows, and leave out the others."""
        rows = self._rows[features.indices]
        kept = np.flatnonzero(rows)
        shape = features.shape[0], len(self.linear.attrs["columns"])
        offsets = kept.searchsorted(features.indptr).astype(np.int32)
        return csr_matrix((np.ones(len(kept), bool), rows[kept] - 1, offsets), shape)

    def predict(self, pairs: MentionPairs) -> Floats:
        """Return [pair, relation]: the chance that the sentence says so."""
        relations, (features, signs) = self.relations, pairs.features()
        scores = self.linear.predict(
            Rows(self.known(features), signs, pairs.lifts(relations))
        )
        if self.encoder:
            rows = relations.marginals(scores).max(axis=1) >= self.settings.min_encoded
            encoded = self.encoder.predict(
                pairs.trees, pairs.paths.select(rows), relations
            )
            scores[rows] = (scores[rows] + encoded) / 2
        marginals = relations.marginals(scores)
        for aspect in self.settings.aspect_words.keys() & relations.aspects:
            is_named = names_aspect(pairs.trees, pairs.paths, aspect, self.settings)
            relations.leave_open(marginals, aspect, ~is_named)
        return relations.with_unordered_binding(marginals, pairs.reverse)

    def __getstate__(self) -> bytes:
        parts = [self.linear.to_bytes(), self.encoder and self.encoder.to_bytes()]
        return bytes(srsly.msgpack_dumps(parts))

    def __setstate__(self, stored: bytes) -> None:
        linear, encoder = srsly.msgpack_loads(stored)
        self.linear, self.encoder, parts = Linear(), None, srsly.msgpack_loads(linear)
        if not srsly.msgpack_loads(parts["attrs"][0]["aspects"]):
            return  # untrained, so its settings decide nothing
        self.linear.from_dict(parts)
        check_keys("features", columns := self.linear.attrs["columns"])
        if columns.max(initial=0) >> BITS:
            raise ValueError("a feature is out of range")
        shape = len(columns), len(self.relations.output_names)
        check_array("weights", self.linear.get_param("W"), shape)
        check_array("weights", self.linear.get_param("trust"), (1,))
        if encoder:
            self.encoder = Encoder.from_bytes(encoder)


@deserialize_attr.register(PairScorer)
def _deserialize(_: Any, stored: bytes, name: str, model: Any) -> PairScorer:
    scorer = PairScorer()
    scorer.__setstate__(stored)
    return scorer


serialize_attr.register(PairScorer, lambda _, scorer, *rest: scorer.__getstate__())
