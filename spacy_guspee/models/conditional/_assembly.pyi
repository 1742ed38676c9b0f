from ...events.structures import Event
from ...kernels.arrays import Floats, Ints
from ...syntax.trees import Trees

class Assembler:
    def __init__(
        self,
        trees: Trees,
        names: list[str],
        roles: list[str],
        derivations: Ints,
        probability: Floats,
        alone: Floats,
        empty: Floats,
        threshold: float,
        rival_share: float,
    ) -> None: ...
    def events(self, first_core: int, first_extra: int) -> list[list[Event]]: ...
