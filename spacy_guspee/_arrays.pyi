from typing import Any

from numpy.typing import NDArray

Ints = NDArray[Any]

def ranges(starts: Ints, lengths: Ints) -> tuple[Ints, Ints]: ...
def join(left: Ints, right: Ints) -> tuple[Ints, Ints]: ...
