"""A linear model over mention pairs, on top of what the events and a network say of them."""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import srsly
from thinc.api import Model, deserialize_attr, serialize_attr

from ...events.relations import BINDS, read_relation
from ...events.structures import TextFact
from ...kernels.arrays import Floats, Ints, check_array, look_up
from ...learning.hashed import KnownFeatures, drop_entries
from ...syntax.paths import Paths
from ...syntax.trees import Trees, position
from .features import BITS, pair_features
from .network import Network
from .relations import Relations, kind_of, relations_for
from .settings import PairSettings
from .words import PairWords, mention_pairs, names_aspect
lazy from .encoder import Encoder

TRUST_RATE = 4  # a few weights, which must move further than the many of the features


class Inputs(NamedTuple):
    """The linear layer's input, by pair."""

    features: Any  # Rows, or for training a sparse matrix
    signs: Ints  # [pair, 2]: see `pair_features`
    lifts: Floats  # [pair, relation]: how far an event raises its prior
    offsets: Floats  # [pair, output]: the network's, which training leaves as they are


def Linear() -> Model[Inputs, Floats]:
    """score = prior + the factors + the composed sign + offsets + lift × trust in the events"""
    attrs = {"settings": PairSettings(), "aspects": [], "dropout_rate": 0.0}
    attrs["columns"] = np.zeros(0, np.uint32)  # W's rows, as hashed features
    params: Any = {"W": np.zeros((0, 2), "f"), "trust": np.full(1, 1 / TRUST_RATE, "f")}
    return Model("pair_linear", forward, attrs=attrs, params=params)


def forward(
    model: Model[Any, Any], rows: Inputs, is_train: bool
) -> tuple[Floats, Callable[[Floats], None]]:
    features, relations = rows.features, relations_for(tuple(model.attrs["aspects"]))
    if is_train:
        features = drop_entries(features, model.attrs["dropout_rate"])
    lifts = TRUST_RATE * rows.lifts

    def backprop(d_scores: Floats) -> None:
        model.inc_grad("W", features.T @ relations.d_outputs(d_scores, rows.signs))
        model.inc_grad("trust", np.float32([np.vdot(d_scores, lifts)]))  # type: ignore

    learned = relations.scores(
        features @ model.get_param("W") + rows.offsets, rows.signs
    )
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

    def lifts(self, relations: Relations) -> Floats:
        lifts = np.zeros((len(self), len(relations)), np.float32)
        for fact, row in self.fact_rows:
            relation = read_relation(fact.relation)
            if row >= 0 and not fact.negated and relation in relations.columns:
                rows = [row, self.reverse[row]] if relation == BINDS else row
                own = self.settings.log_odds(kind_of(relation.aspect), fact.score)
                lifts[rows, relations.columns[relation]] = own - self.settings.prior
        return lifts

    @cached_property
    def words(self) -> PairWords:
        return PairWords(self.trees, self.paths, self.settings)

    def inputs(self, relations: Relations) -> Inputs:
        """The features are as hashed, and the offsets zero."""
        offsets = np.zeros((len(self), len(relations.output_names)), np.float32)
        return Inputs(*pair_features(self.words), self.lifts(relations), offsets)

    def offsets(self, network: Network, rows: Ints, relations: Relations) -> Floats:
        return relations.widened(network.predict(self.words, rows), network.relations)


class PairScorer:
    """Kept among an extractor's attrs. Without aspects, the events alone give facts."""

    def __init__(self) -> None:
        self.linear = Linear()
        self.network: Network | None = None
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
    def known(self) -> KnownFeatures:
        return KnownFeatures(self.linear.attrs["columns"], BITS)

    def set_weights(self, columns: Ints, weights: Floats) -> None:
        self.linear.attrs["columns"] = columns.astype(np.uint32)
        self.linear.set_param("W", weights)  # type: ignore[arg-type]
        self.__dict__.pop("known", None)

    def scores(self, pairs: MentionPairs, inputs: Inputs) -> Floats:
        """Return the linear model's, with the network's offsets."""
        known = inputs._replace(features=self.known(inputs.features))
        scores = self.linear.predict(known)
        if self.network:
            rows = np.flatnonzero(scores.max(axis=1) > self.network.floor)
            offsets = pairs.offsets(self.network, rows, self.relations)
            scores[rows] += self.relations.scores(offsets, inputs.signs[rows])
        return scores

    def predict(self, pairs: MentionPairs) -> Floats:
        """Return [pair, relation]: the chance that the sentence says so."""
        relations = self.relations
        scores = self.scores(pairs, pairs.inputs(relations))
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
        parts = [
            self.linear.to_bytes(),
            self.network and self.network.stored(),
            self.encoder and self.encoder.to_bytes(),
        ]
        return bytes(srsly.msgpack_dumps(parts))

    def __setstate__(self, stored: bytes) -> None:
        linear, network, encoder = srsly.msgpack_loads(stored)
        self.linear, self.network, self.encoder = Linear(), None, None
        parts = srsly.msgpack_loads(linear)
        if not srsly.msgpack_loads(parts["attrs"][0]["aspects"]):
            return  # untrained, so its settings decide nothing
        self.linear.from_dict(parts)
        KnownFeatures.check(columns := self.linear.attrs["columns"], BITS)
        shape = len(columns), len(self.relations.output_names)
        check_array("weights", self.linear.get_param("W"), shape)
        check_array("weights", self.linear.get_param("trust"), (1,))
        if network:
            self.network = Network.from_stored(network)
            if not {*self.network.relations.aspects} <= {*self.relations.aspects}:
                raise ValueError("the network has other aspects")
        if encoder:
            self.encoder = Encoder.from_bytes(encoder)


@deserialize_attr.register(PairScorer)
def _deserialize(_: Any, stored: bytes, name: str, model: Any) -> PairScorer:
    scorer = PairScorer()
    scorer.__setstate__(stored)
    return scorer


serialize_attr.register(PairScorer, lambda _, scorer, *rest: scorer.__getstate__())
