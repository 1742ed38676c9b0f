"""What a config may choose, and the limits of the search."""

from collections.abc import Sequence
from dataclasses import dataclass

from ...errors import InputError
from ...learning.optimizer import Schedule
from ...settings import Settings, mapping

DECODERS = ("1P", "2P", "1N", "2N")  # the order; projective or not
MAX_K = 1000


@dataclass(frozen=True, eq=False)
class ParserSettings(Settings):
    decoders: Sequence[str] = ("2N",)  # their lists are pooled
    k: int = 50
    shared_arguments: bool = True  # whether a node may have several parents
    cross_sentence: bool = False  # whether an entity may lie in an earlier sentence
    guided: bool = True  # whether the conditional model's marginals are features

    # Low, since the parser can drop an anchor but not add one.
    min_anchor_probability: float = 0.01
    max_path_length: int = 5
    earlier_entities: int = (
        3  # the last ones before its sentence that an anchor may take
    )
    min_arc_probability: float = 0.02
    max_parents: int = 6  # arcs kept into one vertex
    max_arcs: int = (
        100  # a component with more is not searched: it takes its likelier arcs
    )
    shared_score: float = 0.0  # the least for an arc that joins another into one vertex
    min_graph_probability: float = 0.01  # a less likely graph has no say in the scores
    min_threshold: float = 0.01

    def __post_init__(self) -> None:
        super().__post_init__()
        if not self.decoders or not set(self.decoders) <= set(DECODERS):
            raise InputError(
                f"decoders lists some of {', '.join(DECODERS)}, not {self.decoders}."
            )
        if not 1 <= self.k <= MAX_K:
            raise InputError(f"k is from 1 to {MAX_K}, not {self.k}.")


@dataclass(frozen=True, eq=False)
class ParserTraining(Schedule):
    learn_rate: float = 0.1
    initial_squares: float = 1.0
    dropout: float = 0.0
    stage_L2: dict[str, float] = mapping(
        {"anchors": 5.0, "arcs": 10.0, "siblings": 10.0, "reranker": 10.0}
    )
    passes: int = 6
    folds: int = 5
    # An answer raises F1 if it is right more often than F1 / 2, which is about this.
    answer_cost: float = 0.3
    # The least scores of the guide's events in plain text.
    known_threshold: float = 0.25  # if the database holds the event
    unknown_threshold: float = 0.8
