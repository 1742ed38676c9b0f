"""Records found by their key, in a form that loads at once."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import groupby

BLOCK = 2048  # characters, and then the rest of the line


class Index:
    """Sorted lines of tab-separated fields. A dict or list of this size is slow to build."""

    def __init__(self, text: str = "") -> None:
        self._text = text = f"\n{text}\n" if text else "\n"
        self._starts: list[int] = []  # the line break before each block
        self._firsts: list[str] = []
        start = 0
        while 0 <= start < len(text) - 1:
            self._starts.append(start)
            self._firsts.append(text[start + 1 : text.index("\n", start + 1)])
            start = text.find("\n", start + BLOCK)
        self._starts.append(len(text))

    def __len__(self) -> int:
        return self._length

    @cached_property
    def _length(self) -> int:
        """Each test of a table's truth asks for it."""
        return self._text.count("\n") - 1

    def __iter__(self) -> Iterator[list[str]]:
        return (line.split("\t") for line in self._lines())

    def __getitem__(self, key: str) -> list[list[str]]:
        """Return the other fields of each record whose first field is the key."""
        text, start, found = self._text, f"\n{key}\t", []
        block = bisect_left(self._firsts, start[1:])
        first, last = self._starts[max(block - 1, 0)], self._starts[block]
        place = text.find(start, first, last + len(start))
        while place >= 0 and text.startswith(start, place):
            end = text.index("\n", place + len(start))
            found.append(text[place + len(start) : end].split("\t"))
            place = end
        return found

    def _lines(self) -> list[str]:
        return self._text.split("\n")[1:-1]

    def with_records(self, records: Iterable[Sequence[str]]) -> Index:
        """records: Their fields hold no tab or line break."""
        # Sorting is quick where most lines are in order already.
        lines = sorted([*self._lines(), *map("\t".join, records)])
        return Index("\n".join(line for line, _ in groupby(lines)))

    def to_text(self) -> str:
        return self._text[1:-1]
