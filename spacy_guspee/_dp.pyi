from .kernels.arrays import Floats, Ints
from .kernels.grammar import Grammar, PairEvidence

NOTHING: int
KEEP_NEITHER: int
KEEP_LEFT: int
KEEP_RIGHT: int
RAISE_PATHS: int
CUT_PATHS: int
NO_PATH: int
DUMMY_PATH: int
EMPTY_PATH: int
MAX_TRACKED: int

class Posterior:
    log_totals: Floats
    counts: Floats
    def backprop(self, d_counts: Floats) -> Floats: ...

class Chart:
    n_edges: int
    n_items: int
    n_slots: int
    def __init__(
        self,
        grammar: Grammar,
        nodes: Ints,
        links: Ints,
        n_slots: int,
        evidence: PairEvidence | None = None,
    ) -> None: ...
    def inside_outside(self, scores: Floats) -> Posterior: ...
    def viterbi(self, scores: Floats) -> Posterior: ...
