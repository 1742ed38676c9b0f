from collections.abc import Callable, Iterable, Sequence

from .arrays import Flags, Ints

class WordTable:
    def __init__(
        self, describe: Callable[[str], int | Sequence[int]], width: int
    ) -> None: ...
    def __call__(self, words: Iterable[str]) -> Ints: ...

def columns_of(keys: Ints, bits: int) -> Ints: ...
def mix_in(keys: Ints, values: Ints | Flags) -> None: ...
def group_by_row(rows: Ints, keys: Ints, n_rows: int) -> tuple[Ints, Ints]: ...
def write_runs(
    columns: Ints,
    places: Ints,
    keys: Ints,
    starts: Ints,
    lengths: Ints,
    labels: Ints,
    bits: int,
) -> None: ...
