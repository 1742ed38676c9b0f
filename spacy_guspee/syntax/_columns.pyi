from array import array
from collections.abc import Sequence

from ..events.anchors import DocText
from ..events.structures import Mention

class Columns:
    bounds: list[int]
    heads: array[int]
    starts: array[int]
    mention_at: array[int]
    words: list[str]
    tags: list[str]
    labels: list[str]
    def add_document(
        self, source: DocText, mentions: Sequence[Mention], first_index: int
    ) -> int: ...
