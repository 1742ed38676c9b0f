from .arrays import Floats, Ints

def choose_words(
    words: list[str], marks: Ints, wanted: Ints | None
) -> tuple[Ints, Ints, Ints]: ...
def normalized_maxout(
    pieces: Floats, bias: Floats, scale: Floats, shift: Floats
) -> Floats: ...

class Transitions:
    def __init__(
        self,
        moves: Ints,
        padding: Floats,
        bias: Floats,
        weights: Floats,
        offsets: Floats,
    ) -> None: ...
    def parse(self, features: Floats, marks: Ints, size: int) -> Ints: ...
