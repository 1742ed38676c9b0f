"""Fold the ways to spell one text into the plain ASCII that the models learned from.

Greek letters are spelled out, all hyphens and all spaces are one, invisible characters
go, and a word that a line end broke is whole again.
"""

import gzip
import re
import unicodedata
from bisect import bisect_right
from collections.abc import Container, Iterator
from functools import cache, cached_property
from itertools import batched
from pathlib import Path
from sys import maxsize

import numpy as np
from numpy.typing import ArrayLike

from .kernels.arrays import Ints

# Common words, which tell "phosphory-lation" from "dose-dependent" at a line end.
WORDS_FILE = Path(__file__).with_name("words.txt.gz")
GREEK = {
    code: unicodedata.name(chr(code)).split()[-1].lower().replace("lamda", "lambda")
    for code in range(ord("α"), ord("ω") + 1)
}
LOOKALIKES = {
    **dict.fromkeys("‐‑‒–−⁃⁻₋﹣－", "-"),
    **dict.fromkeys("‘’′ʼ", "'"),
    **dict.fromkeys("“”", '"'),
    **dict.fromkeys("∕⁄", "/"),
    "⁺": "+",
    "ß": "beta",  # as older abstracts type it
    "ɑ": "alpha",
    "ɣ": "gamma",
    "ɛ": "epsilon",
    "ĸ": "kappa",
    "∆": "Delta",
}
RAISED = "[⁰¹²³⁴-⁹]"
BLANK = r"[^\S\r\n]*"
LINE_END = rf"{BLANK}(?:\r\n?|\n){BLANK}"
# Each match starts with a character of the class, which lets `re` skip the rest quickly.
ODDITY = re.compile(
    rf"""[^!-,.-~] (?:
        (?<=[^\s/\-‐‑–][-‐‑–\xad]) (?P<broken>{LINE_END}) (?=\w)
      | (?<=\s) (?P<spaces>\s+ | (?<![ ]))
      | (?: (?<=\w{{3}}{RAISED}) | (?<=[.,;]{RAISED}) )
        (?P<citation> {RAISED}*+ (?:[,˒⁻–]{RAISED}++)*+ ) (?![⁺⁻\w])
      | (?<![ -])
    )""",
    re.VERBOSE,
)
ASCII_ODDITIES = ("  ", "\t", "\r", "\f", "\v", " \n", "\n ", "\n\n", "-\n")
LETTERS = re.compile(r"\A[^\W\d_]*")
MAX_WORD = 40
AFTER_SUSPENDED_HYPHEN = {"and", "or", "nor", "but", "versus", "vs"}
MIN_SURE_WORD = 6  # letters; a shorter word, such as "able", may be a mere ending
Extents = list[tuple[int, int]]


class Folded:
    """A folded text. Its offsets and those of the original convert both ways."""

    def __init__(self, original: str) -> None:
        self.original = original
        # The edges of each replacement that changed the length, on both sides.
        self._before: list[int] = []
        self._after: list[int] = []
        self.changes_words = False  # and not only the spaces between them
        if original.isascii() and not any(map(original.__contains__, ASCII_ODDITIES)):
            self.text = original.replace("\n", " ")
        else:
            self.text = ODDITY.sub(self._replace, original)

    @property
    def shifts(self) -> bool:
        return bool(self._before)

    @property
    def resized(self) -> Iterator[tuple[int, ...]]:
        """The stretches of the original whose length changed."""
        return batched(self._before, 2, strict=True)

    def _replace(self, match: re.Match[str]) -> str:
        if match.lastgroup == "spaces":
            new = " "
        elif match.lastgroup == "broken":
            new = "" if match[0][0] == "\xad" else self._at_line_end(*match.span())
        else:
            new = "" if match.lastgroup == "citation" else fold_letter(match[0])
        self.changes_words |= match.lastgroup != "spaces" and new != match[0]
        if len(new) != len(match[0]):
            start = match.start() + (
                self._after[-1] - self._before[-1] if self.shifts else 0
            )
            self._before += match.span()
            self._after += start, start + len(new)
        return new

    def _at_line_end(self, start: int, end: int) -> str:
        before = self.original[max(0, start - MAX_WORD) : start]
        left = LETTERS.findall(before[::-1])[0][::-1]
        right = LETTERS.findall(self.original[end : end + MAX_WORD])[0]
        return _between(left, right, self._own_words)

    @cached_property
    def _own_words(self) -> set[str]:
        found = re.findall(r"([a-z]+)(?=(-[a-z]+)?)", self.original.lower())
        return {word + more for word, after in found for more in ("", after)}

    def offsets(self, original: ArrayLike) -> Ints:
        """Return where offsets of the original lie in the folded text."""
        before, after = self._edges
        edges = before.searchsorted(original, "right") - 1
        return np.minimum(after[edges] + original - before[edges], after[edges + 1])

    def original_starts(self, starts: ArrayLike) -> Ints:
        before, after = self._edges
        edges = after.searchsorted(starts, "right") - 1
        return before[edges] + (starts - after[edges]) * (1 - edges % 2)

    def original_ends(self, ends: ArrayLike) -> Ints:
        """Characters that were dropped stay outside a stretch, at both its ends."""
        before, after = self._edges
        edges = np.maximum(after.searchsorted(ends) - 1, 0)
        return np.minimum(before[edges] + ends - after[edges], before[edges + 1])

    def offset(self, original: int) -> int:
        """As `offsets`, for one, which NumPy takes ten times as long for."""
        edge = bisect_right(self._before, original)
        moved = original + (edge and self._after[edge - 1] - self._before[edge - 1])
        return min(moved, self._after[edge]) if edge < len(self._after) else moved

    def extents(self, original: Extents) -> Extents:
        return [(self.offset(start), self.offset(end)) for start, end in original]

    def original_extents(self, extents: Extents) -> Extents:
        if not (self.shifts and extents):
            return extents
        starts, ends = np.transpose(extents)
        return list(
            zip(
                self.original_starts(starts).tolist(),
                self.original_ends(ends).tolist(),
                strict=True,
            )
        )

    @cached_property
    def _edges(self) -> Ints:
        """Each odd edge starts a replacement, and the next one ends it."""
        return np.array([[0, *side, maxsize] for side in (self._before, self._after)])


@cache
def fold_letter(letter: str) -> str:
    if letter in LOOKALIKES:
        return LOOKALIKES[letter]
    category = unicodedata.category(letter)
    if category in ("Cf", "Mn"):  # soft hyphens, zero-width spaces and accents
        return ""
    parts = unicodedata.normalize("NFKD", letter)
    if name := GREEK.get(ord(parts[0].lower()[0])):
        return name.capitalize() if parts[0].isupper() else name
    plain = "".join(part for part in parts if not unicodedata.combining(part))
    return plain if plain.isascii() and plain.isalnum() and letter.isalnum() else letter


def _between(left: str, right: str, own: Container[str]) -> str:
    """Return what stands for a hyphen and a line end between two runs of letters.

    own: The words and the hyphenated pairs of the text itself, in lower case.
    """
    is_lower = left[-1:].islower() and right[:1].islower()
    joined, left = left + right, left.lower()
    words = _common_words()
    if len(left) > 1 and right and (is_lower or joined.isupper()):
        if f"{left}-{right.lower()}" in own:
            return "-"
        if joined.lower() in own or joined.lower() in words:
            return ""
    if right in AFTER_SUSPENDED_HYPHEN:  # "IL-2- and IL-4-induced"
        return "- "
    known = [len(part) for part in (left, right) if part in words]
    is_compound = len(known) == 2 or max(known, default=0) >= MIN_SURE_WORD
    is_plain = is_lower and len(left) > 1 and joined.isascii()
    return "" if is_plain and not is_compound else "-"


@cache
def _common_words() -> frozenset[str]:
    return frozenset(gzip.decompress(WORDS_FILE.read_bytes()).decode().split())
