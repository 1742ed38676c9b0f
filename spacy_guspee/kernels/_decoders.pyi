from .arrays import Floats, Ints

class Graph:
    def __init__(
        self,
        n_nodes: int,
        heads: Ints,
        dependents: Ints,
        scores: Floats,
        siblings: Floats | None = None,
    ) -> None: ...
    def projective(self, k: int) -> tuple[Ints, Floats]: ...
    def spanning(self, k: int) -> tuple[Ints, Floats]: ...
    def rearranged(self, k: int) -> tuple[Ints, Floats]: ...
