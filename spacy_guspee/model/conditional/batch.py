"""Sentences made ready for inference."""

from typing import Any

from thinc.api import Model

from ..._dp import Posterior
from ...arrays import Floats
from ...events.schema import schema_from_json
from ...syntax.trees import Trees
from .candidates import Candidates
from .chart import build_chart
from .families import families_for
from .features import slot_features
from .lexicon import Lexicon
from .seeds import slot_seeds


class Batch:
    def __init__(self, model: Model[Any, Any], trees: Trees) -> None:
        families = families_for(schema_from_json(model.attrs["schema"]))
        self.candidates = Candidates(trees, families, Lexicon(*model.attrs["lexicon"]))
        self.chart = build_chart(self.candidates)
        self.features = slot_features(self.candidates)
        self.seeds = slot_seeds(self.candidates)

    def posterior(self, learned_scores: Floats | float = 0) -> Posterior:
        return self.chart.inside_outside(self.seeds + learned_scores)
