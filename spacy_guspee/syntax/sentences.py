"""Split sentences by rule, ahead of the parser."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from itertools import pairwise
from typing import Any

import numpy as np
from spacy.attrs import SENT_START
from spacy.tokens import Doc

from ..events.anchors import DocText
from ..spelling import Folded

# A full stop, and then what could open a sentence, such as "mRNA" or "beta-catenin".
STOP = re.compile(
    r"""([.!?]) ["')\]]* [ ]+
    (?= ["(\[]? (?: \S*[A-Z0-9] | (?:alpha|beta|gamma|delta|epsilon|zeta|kappa)\b ) )""",
    re.VERBOSE,
)
LINE = re.compile(r"[^\S\r\n]*([^\r\n]*)(?:\r\n?|\n|\Z)")
MAX_TOKENS = 2000  # a longer run is no sentence, and some steps grow with its square
LONG_LINE, WRAP_WIDTHS = 100, range(30, 200)  # characters
FULL = 0.85  # the share of the widest line that a wrapped one would pass with one more word


def split_sentences(doc: Doc) -> Doc:
    """Add to the sentence starts that a Doc has, unless it is parsed."""
    if not len(doc) or doc.has_annotation("DEP"):
        return doc
    source = DocText(doc)
    starts: Any = np.where(doc.to_array(SENT_START) == 1, 1, -1)
    for offset in (*_after_stops(source), *_paragraph_starts(source.text)):
        token = bisect_left(source.starts, offset)
        starts[token : token + 1] = 1
    starts[0] = 1
    if len(starts) > MAX_TOKENS:
        places = np.arange(len(starts))
        into = places - np.maximum.accumulate(places * (starts == 1))
        starts[into % MAX_TOKENS == 0] = 1
    return doc.from_array([SENT_START], starts.view(np.uint64))


def _after_stops(source: DocText) -> Iterator[int]:
    """The tokenizer leaves the full stop on an abbreviation."""
    starts, words = source.folded_starts, source.folded_words
    for match in STOP.finditer(source.folded.text):
        if words[bisect_right(starts, match.start()) - 1] == match[1]:
            yield source.starts[bisect_right(starts, match.end()) - 1]


def _paragraph_starts(text: str) -> Iterator[int]:
    """Yield the lines that follow a blank one, a title, or another paragraph."""
    if "\n" not in text and "\r" not in text:
        return
    matches = list(LINE.finditer(text))
    lines = [match[1].rstrip() for match in matches]
    width = max(map(len, lines))
    pairs = list(pairwise(lines))
    is_full = [len(a) + 1 + len(b.partition(" ")[0]) > FULL * width for a, b in pairs]
    wraps = [full for full, pair in zip(is_full, pairs, strict=True) if all(pair)]
    is_wrapped = width in WRAP_WIDTHS and sum(wraps) >= max(2, len(wraps) / 2)
    for number, (above, line) in enumerate(pairs):
        if is_wrapped:
            opens = not is_full[number]
        else:
            is_title = number == 0 and "." not in above
            opens = len(line) > LONG_LINE or bool(
                is_title and re.match(r".[a-z]*\s", line)
            )
        opens &= line[:1].isupper() and not Folded(above[-1:]).text.endswith("-")
        if line and (opens or not above):
            yield matches[number + 1].start(1)
