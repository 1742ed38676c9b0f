"""Sentences made ready for training, and inference for sentences seen once."""

from typing import Any

import numpy as np
from scipy.sparse import vstack
from thinc.api import Model

from ..._dp import Posterior
from ...events.schema import schema_from_json
from ...kernels.arrays import Floats
from ...syntax.trees import Trees
from .candidates import Candidates, Triggers
from .chart import build_chart
from .families import families_for
from .features import Words, link_rows, trigger_rows
from .lexicon import Lexicon
from .seeds import link_seeds, seeded_triggers


class Batch:
    def __init__(self, model: Model[Any, Any], trees: Trees) -> None:
        triggers, words = _triggers(model, trees), Words(trees)
        settings = model.attrs["settings"]
        self.candidates = Candidates(triggers, settings.max_path_length)
        self.chart = build_chart(self.candidates)
        rows = trigger_rows(words, triggers), link_rows(words, self.candidates)
        self.features = vstack([part.matrix() for part in rows], "csr")
        self.seeds = np.append(
            triggers.seeds, link_seeds(self.candidates, triggers.likely_words, settings)
        )

    def posterior(self, learned_scores: Floats | float = 0) -> Posterior:
        return self.chart.inside_outside(self.seeds + learned_scores)


def infer(model: Model[Any, Any], trees: Trees) -> tuple[Candidates, Floats]:
    """Return the promising candidates, and their marginals."""
    triggers, words = _triggers(model, trees), Words(trees)
    settings, learned = model.attrs["settings"], model.layers[0].predict
    typed = triggers.seeds + learned(trigger_rows(words, triggers)).reshape(
        triggers.seeds.shape
    )
    is_promising = (typed > settings.min_trigger_score).any(axis=1)
    candidates = Candidates(triggers.select(is_promising), settings.max_path_length)
    linked = link_seeds(candidates, triggers.likely_words, settings) + learned(
        link_rows(words, candidates)
    )
    scores = np.append(typed[is_promising], linked)
    return candidates, build_chart(candidates).inside_outside(scores).counts


def _triggers(model: Model[Any, Any], trees: Trees) -> Triggers:
    families = families_for(schema_from_json(model.attrs["schema"]))
    return seeded_triggers(
        trees, families, Lexicon(*model.attrs["lexicon"]), model.attrs["settings"]
    )
