"""Where in a paper a sentence stands, and whether it tells of earlier work."""

import re
from bisect import bisect_right
from collections.abc import Iterable

from ..events.document import Section
from ..formats.papers import ABSTRACT, TITLE

INTRODUCTION = "introduction"
MAX_ABSTRACT = 4000  # characters; a longer text without sections is taken for a paper
MAX_TITLE = 300
# How far into an abstract its authors may turn to their own work. A later "here we"
# sums up results that were already told.
MAX_OPENING_SHARE = 0.6
OPENING = re.compile(
    r"\b(here(in)?,? (we|I)|(in )?(this|the (present|current)) (study|work|report|paper)"
    r"|we (now|here|therefore|thus|investigated|examined|report|show|sought|aimed|tested"
    r"|studied|explored|found|demonstrate|identified|identify|describe|hypothesi.ed)"
    r"|to (investigate|determine|examine|explore|test|elucidate|understand)"
    r"|(?-i:METHODS?|RESULTS):)",
    re.I,
)
EARLIER = re.compile(
    r"\b(previous(?!ly un)(ly)?|earlier (stud|work|report)\w*|recent(ly)?"
    r"|(is|are) (well[- ])?(known|established|thought|believed) (to|that)"
    r"|ha(s|ve) (also |long )?been (shown|reported|demonstrated|implicated|found|described))\b"
    r"|\bet al\b|\[\d+([,–-] ?\d+)*\]",
    re.I,
)


class Outline:
    def __init__(self, text: str, sections: Iterable[tuple[str, int, int]]) -> None:
        self._text, self._sections = text, [Section(*section) for section in sections]
        self._starts = [section.start_char for section in self._sections]
        parts = [s for s in self._sections if s.name == ABSTRACT]
        start, end = (parts[0].start_char, parts[-1].end_char) if parts else (0, 0)
        if not self._sections and len(text) <= MAX_ABSTRACT:
            start, end = text.find("\n", 0, MAX_TITLE) + 1, len(text)
        limit = start + int(MAX_OPENING_SHARE * (end - start))
        opening = OPENING.search(text, start, limit)
        self._preamble = range(start, opening.start() + 1 if opening else start)

    def section(self, offset: int) -> str:
        place = bisect_right(self._starts, offset)
        return self._sections[place - 1].name if place else ""

    def is_background(self, start: int, end: int) -> bool:
        """start, end: The sentence."""
        section = self.section(start)
        if section == TITLE:
            return False
        if EARLIER.search(self._text, start, end):
            return True
        if section == INTRODUCTION:
            return not OPENING.search(self._text, start, end)
        return start in self._preamble and end in self._preamble
