from typing import Any

from numpy.typing import NDArray

Ints = NDArray[Any]

def ranges(starts: Ints, lengths: Ints) -> tuple[Ints, Ints]: ...
def join(left: Ints, right: Ints) -> tuple[Ints, Ints]: ...
def is_in(values: Ints, few: Ints) -> NDArray[Any]: ...
def distinct(values: Ints) -> tuple[Ints, Ints]: ...
def climb(heads: Ints) -> tuple[Ints, Ints]: ...
def walk_paths(
    heads: Ints,
    depths: Ints,
    skips: Ints,
    sources: Ints,
    targets: Ints,
    max_length: int,
    max_steps: int,
) -> tuple[Ints, Ints, Ints, Ints, Ints]: ...
