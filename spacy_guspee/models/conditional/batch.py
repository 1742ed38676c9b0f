"""The candidates of some sentences, with their priors, their features and their chart."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from scipy.sparse import vstack
from spacy.tokens import Doc
from thinc.api import Model

from ...kernels.arrays import Floats
from ...learning.features import Words, pair_features, trigger_features
from ...learning.hashed import Features
from ...learning.losses import Marginals
from ...structure.assembly import assemble, unfold
from ...structure.candidates import Candidates
from ...structure.table import EventTable
from ...syntax.trees import Trees
from .chart import build_chart
from .priors import Triggers, lexicon_triggers, link_priors
from .settings import ConditionalSettings

BITS = 20


class Batch:
    def __init__(
        self, model: Model[Any, Any], trees: Trees, docs: Sequence[Doc] = ()
    ) -> None:
        settings, words = model.attrs["settings"], Words(trees)
        triggers = lexicon_triggers(
            trees, model.attrs["schema"], model.attrs["lexicon"], settings
        )
        self.docs, self.allowed = docs, np.isfinite(triggers.priors)
        self.candidates = triggers.candidates(settings.max_path_length)
        self.chart = build_chart(self.candidates)
        rows = _trigger_rows(words, triggers), _link_rows(words, self.candidates)
        self.features = vstack([part.matrix() for part in rows], "csr")
        linked = link_priors(self.candidates, triggers.likely_words, settings)
        self.priors = np.append(triggers.priors, linked)


class Parse(Marginals):
    """The model's output. It has its whole batch only if it was made for training."""

    def __init__(
        self,
        candidates: Candidates,
        scores: Floats,
        settings: ConditionalSettings,
        batch: Any = None,
    ) -> None:
        super().__init__(batch.chart if batch else build_chart(candidates), scores)
        self.candidates, self.settings, self.batch = candidates, settings, batch

    def events(self, threshold: float) -> EventTable:
        settings = self.settings
        threshold = max(threshold, settings.min_threshold)
        unfolded, cores, _ = unfold(
            self.candidates,
            self.counts,
            threshold,
            settings.max_nesting,
            settings.rival_share,
        )
        return assemble(unfolded, cores, threshold)


def parse_promising(model: Model[Any, Any], trees: Trees) -> Parse:
    """Score the triggers first, and link only those that score well."""
    settings, words = model.attrs["settings"], Words(trees)
    triggers = lexicon_triggers(
        trees, model.attrs["schema"], model.attrs["lexicon"], settings
    )
    learned = model.get_ref("linear").predict
    typed = triggers.priors + learned(_trigger_rows(words, triggers)).reshape(
        triggers.priors.shape
    )
    is_promising = (typed > settings.min_trigger_score).any(axis=1)
    candidates = triggers.candidates(settings.max_path_length, is_promising)
    linked = link_priors(candidates, triggers.likely_words, settings)
    linked += learned(_link_rows(words, candidates))
    return Parse(candidates, np.append(typed[is_promising], linked), settings)


def _trigger_rows(words: Words, triggers: Triggers) -> Features:
    """Return a row of features for each [trigger, type]."""
    signatures, allowed = triggers.signatures, np.isfinite(triggers.priors)
    nodes, node_of = np.unique(triggers.words, return_inverse=True)
    rows, types = np.nonzero(allowed)
    slots = np.flatnonzero(allowed)
    by_type, by_signature = trigger_features(words, nodes)
    signature_keys = signatures.signature_keys[signatures.signature_of]
    parts = [
        (by_type, node_of[rows], signatures.type_keys[types], slots),
        (by_signature, node_of[rows], signature_keys[types], slots),
    ]
    return Features(parts, allowed.size, BITS)


def _link_rows(words: Words, candidates: Candidates) -> Features:
    """Return a row of features for each link."""
    signatures, slots = candidates.signatures, np.arange(len(candidates.pair))
    by_place, by_role = pair_features(words, candidates)
    parts = [
        (by_place, candidates.pair, signatures.place_keys[candidates.place], slots),
        (by_role, candidates.pair, signatures.role_keys[candidates.place], slots),
    ]
    return Features(parts, len(slots), BITS)
