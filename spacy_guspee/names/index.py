"""Records found by their key, in a form that loads at once."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby


class Index:
    """Sorted lines of tab-separated fields. A dict of this size is slow to build."""

    def __init__(self, text: str = "") -> None:
        # The garbage collector soon stops visiting a tuple of strings, but never a list.
        self._lines = tuple(text.split("\n")) if text else ()

    def __len__(self) -> int:
        return len(self._lines)

    def __iter__(self) -> Iterator[list[str]]:
        return (line.split("\t") for line in self._lines)

    def __getitem__(self, key: str) -> list[list[str]]:
        """Return the other fields of each record whose first field is the key."""
        lines, found = self._lines, []
        place = bisect_left(lines, start := key + "\t")
        while place < len(lines) and lines[place].startswith(start):
            found.append(lines[place].split("\t")[1:])
            place += 1
        return found

    def with_records(self, records: Iterable[Sequence[str]]) -> Index:
        """records: Their fields hold no tab or line break."""
        # Sorting is quick where most lines are in order already.
        lines = sorted([*self._lines, *map("\t".join, records)])
        return Index("\n".join(line for line, _ in groupby(lines)))

    def to_text(self) -> str:
        return "\n".join(self._lines)
