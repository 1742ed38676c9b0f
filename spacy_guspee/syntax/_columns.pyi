from array import array

from ..events.anchors import DocText

class Columns:
    bounds: list[int]
    heads: array[int]
    starts: array[int]
    ends: array[int]
    mention_at: array[int]
    words: list[str]
    tags: list[str]
    labels: list[str]
    def add_document(
        self, source: DocText, extents: list[tuple[int, int, int]]
    ) -> int: ...
