"""The candidates of some sentences, with their priors, their features and their chart."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from spacy.tokens import Doc
from thinc.api import Model
lazy from scipy.sparse import vstack

from ...kernels.arrays import Floats
from ...learning.losses import Marginals
from ...structure.assembly import assemble, unfold
from ...structure.candidates import Candidates
from ...structure.table import EventTable
from ...syntax.trees import Trees
from .chart import build_chart
from .features import Describer
from .priors import lexicon_triggers, link_priors
from .settings import ConditionalSettings


class Batch:
    def __init__(
        self, model: Model[Any, Any], trees: Trees, docs: Sequence[Doc] = ()
    ) -> None:
        settings = model.attrs["settings"]
        triggers = lexicon_triggers(
            trees, model.attrs["schema"], model.attrs["lexicon"], settings
        )
        self.docs, self.allowed = docs, np.isfinite(triggers.priors)
        self.candidates = triggers.candidates(settings.max_path_length)
        self.chart = build_chart(self.candidates)
        describer = Describer(triggers, settings)
        rows = describer.trigger_rows(), describer.link_rows(self.candidates)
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
    settings = model.attrs["settings"]
    triggers = lexicon_triggers(
        trees, model.attrs["schema"], model.attrs["lexicon"], settings
    )
    learned, describer = model.get_ref("linear").predict, Describer(triggers, settings)
    typed = triggers.priors + learned(describer.trigger_rows()).reshape(
        triggers.priors.shape
    )
    is_promising = (typed > settings.min_trigger_score).any(axis=1)
    candidates = triggers.candidates(settings.max_path_length, is_promising)
    linked = link_priors(candidates, triggers.likely_words, settings)
    linked += learned(describer.link_rows(candidates))
    return Parse(candidates, np.append(typed[is_promising], linked), settings)
