"""The chance that the papers state a fact. `scripts/fit_list.py` fits the constants."""

import json
from collections.abc import Iterable, Sequence
from math import exp, fsum, log, log1p
from pathlib import Path
from typing import NamedTuple

from ..events.relations import BINDS
from .evidence import Evidence

Paper = Sequence[Evidence]  # one paper's sentences on one fact
FITTED_FILE = Path(__file__).with_name("weights.json")
MIN_SCORE, MAX_SCORE = 0.001, 0.99


class Weights(NamedTuple):
    """The first two weigh a sentence, and the rest are terms of the log odds."""

    repeat: float  # beside its paper's next better sentence
    speculated: float
    bias: float
    binding: float
    support: float
    denied: float
    opposite: float
    partners: float

    def mass(self, papers: Iterable[Paper]) -> float:
        """Independent readings would all be wrong with the chance `exp(-mass)`."""
        return fsum(map(self._mass, papers))

    def _mass(self, paper: Paper) -> float:
        masses = [
            -log1p(-min(max(item.score, MIN_SCORE), MAX_SCORE))
            * (self.speculated if item.speculated else 1)
            for item in paper
        ]
        masses.sort(reverse=True)
        return fsum(mass * self.repeat**place for place, mass in enumerate(masses))

    def text_score(
        self,
        stated: Sequence[Paper],
        denied: Iterable[Paper],
        opposite: Iterable[Paper],
    ) -> float:
        if not (support := self.mass(stated)):
            return 0
        denial, opposition = self.mass(denied), self.mass(opposite)
        log_odds = (
            self.bias
            + self.binding * (stated[0][0].relation == BINDS)
            + self.support * log(support)
            + self.denied * denial / (support + denial)
            + self.opposite * opposition / (support + opposition)
        )
        return 1 / (1 + exp(-log_odds))

    def with_partners(self, score: float, shared_partners: int) -> float:
        """Two genes that act in one pathway are likelier to act on each other."""
        factor = (1 + shared_partners) ** self.partners
        return score * factor / (1 + score * (factor - 1))


FITTED = Weights(**json.loads(FITTED_FILE.read_bytes()))
