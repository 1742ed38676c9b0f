from array import array

from ..arrays import Ints
from ..events.anchors import DocText

class Columns:
    bounds: list[int]
    heads: array[int]
    starts: array[int]
    mention_at: array[int]
    words: list[str]
    tags: list[str]
    labels: list[str]
    def add_sentence(
        self,
        source: DocText,
        parse: Ints,
        first: int,
        end: int,
        mentions: list[tuple[int, int, int]],
    ) -> None: ...
