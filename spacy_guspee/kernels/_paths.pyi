from .arrays import Ints

def walk_paths(
    heads: Ints,
    depths: Ints,
    skips: Ints,
    sources: Ints,
    targets: Ints,
    max_length: int,
    max_steps: int,
) -> tuple[Ints, Ints, Ints, Ints, Ints]: ...
