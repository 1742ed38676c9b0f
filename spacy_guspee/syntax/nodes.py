"""The nodes of a batch of sentences, as columns that rules move, merge and split."""

from dataclasses import dataclass
from functools import cache

import numpy as np
from spacy.strings import StringStore

from ..kernels._tokens import count_letters, picked, strings_of
from ..kernels.arrays import Flags, Ints, climb, is_in, ranges

COLUMNS = ("starts", "ends", "heads", "mentions", "words", "tags", "labels")
# A place is a sentence's number in the high bits, and an offset in the text in the low
# ones. So no word touches the next sentence, and no mention covers it.
OFFSET_BITS = 32
OFFSET = (1 << OFFSET_BITS) - 1
SPACES = "".join(filter(str.isspace, map(chr, range(0x3001))))
_rule_strings = StringStore()


@dataclass
class Nodes:
    text: str
    strings: list[str]
    stores: list[StringStore]  # which spell the tags and labels; rules add to the first
    starts: Ints  # places
    ends: Ints
    heads: Ints  # a root is its own head
    mentions: Ints  # -1 at a plain word
    words: Ints  # into `strings`
    tags: Ints  # spaCy's keys
    labels: Ints

    def __len__(self) -> int:
        return len(self.heads)

    def has_label(self, *labels: str) -> Flags:
        return is_in(self.labels, keys(*labels))

    def count(self, letters: str) -> Ints:
        """Return how many of each word's characters are among the given ones."""
        return count_letters(self.strings, self.words, letters)

    def words_at(self, nodes: Ints | slice) -> list[str]:
        return picked(self.strings, self.words[nodes])

    def spelled(self, column: Ints) -> list[str]:
        return strings_of(column, [_rule_strings, *self.stores])

    def texts(self, starts: Ints, ends: Ints) -> list[str]:
        text, firsts, lasts = self.text, starts & OFFSET, ends & OFFSET
        return [text[a:b] for a, b in zip(firsts.tolist(), lasts.tolist(), strict=True)]

    def resize(self, nodes: Ints, starts: Ints, ends: Ints) -> None:
        is_new = (self.starts[nodes] != starts) | (self.ends[nodes] != ends)
        # A retokenized name may hold a line end, which only the text has folded.
        is_new |= count_letters(self.strings, self.words[nodes], SPACES) > 0
        self.starts[nodes], self.ends[nodes] = starts, ends
        first = len(self.strings)
        self.strings += self.texts(starts[is_new], ends[is_new])
        self.words[nodes[is_new]] = np.arange(first, len(self.strings))

    def take(self, rows: Ints, successors: Ints) -> None:
        """Keep or copy nodes. successors: The new row that gets each old one's children."""
        for name in COLUMNS:
            setattr(self, name, getattr(self, name).take(rows))
        self.heads = successors[self.heads]

    def drop(self, successors: Ints) -> None:
        """Keep the nodes that succeed themselves. They take the others' children."""
        is_kept = successors == np.arange(len(self))
        self.take(is_kept.nonzero()[0], (is_kept.cumsum() - 1)[successors])

    def merge(self, starts: Ints, ends: Ints) -> None:
        """Leave one node for each extent: the one nearest the root, so no cycle forms."""
        firsts = self.starts.searchsorted(starts)
        sizes = self.starts.searchsorted(ends) - firsts
        extents, members = ranges(firsts, sizes)
        deepest_first = np.lexsort((-climb(self.heads)[1][members], extents))
        kept = members[deepest_first[sizes.cumsum() - 1]]
        self.resize(kept, starts, ends)
        successors = np.arange(len(self))
        successors[members] = kept[extents]
        self.drop(successors)


@cache
def keys(*strings: str) -> Ints:
    """Return spaCy's keys for the tags or labels that a rule names."""
    return np.array(list(map(_rule_strings.add, strings)), np.uint64)
