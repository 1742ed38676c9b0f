"""What a config may choose. The choices are saved with the weights."""

from collections.abc import Sequence
from typing import NamedTuple

from ..errors import InputError

DECODERS = ("1P", "2P", "1N", "2N")  # the order; projective or not
MAX_K = 1000


class Settings(NamedTuple):
    decoders: Sequence[str]  # their lists are pooled
    k: int
    shared_arguments: bool  # whether a node may have several parents
    cross_sentence: bool  # whether an entity may lie in an earlier sentence
    guided: bool  # whether the conditional model's marginals are features

    def check(self) -> None:
        if not self.decoders or not set(self.decoders) <= set(DECODERS):
            raise InputError(
                f"decoders lists some of {', '.join(DECODERS)}, not {self.decoders}."
            )
        if not 1 <= self.k <= MAX_K:
            raise InputError(f"k is from 1 to {MAX_K}, not {self.k}.")
