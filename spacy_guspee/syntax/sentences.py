"""Split sentences by rule, ahead of the parser."""

import re
from bisect import bisect_left, bisect_right
from typing import Any

import numpy as np
from spacy.attrs import SENT_START
from spacy.tokens import Doc

from ..events.anchors import DocText

BREAK = re.compile(
    r"""
    (?P<stop>[.!?]) ["'”’)\]]* \s+      # a full stop, and then what could open a sentence:
        (?= ["“(\[]? (?: [A-Z0-9] | \S*[A-Z0-9α-ω] ) )
    | \n [^\S\n]* \n \s*                # a blank line
    | \A [^\n.]+ \n (?= [A-Z][a-z]*\ )  # a title that has no full stop
    | \n (?= [A-Z][^\n]{100} )           # a line too long to be wrapped text
    """,
    re.VERBOSE,
)


def split_sentences(doc: Doc) -> Doc:
    """Add to the sentence starts that a Doc has, unless it is parsed."""
    if not len(doc) or doc.has_annotation("DEP"):
        return doc
    source = DocText(doc)
    starts: Any = np.where(doc.to_array(SENT_START) == 1, 1, -1)
    for match in BREAK.finditer(source.text):
        token = bisect_left(source.starts, match.end())
        if token < len(doc) and not _is_abbreviation(source, match):
            starts[token] = 1
    starts[0] = 1
    return doc.from_array([SENT_START], starts.view(np.uint64))


def _is_abbreviation(source: DocText, match: re.Match[str]) -> bool:
    """The tokenizer leaves the full stop on an abbreviation."""
    if not match["stop"] or match[0].count("\n") > 1:
        return False
    return source.words[bisect_right(source.starts, match.start()) - 1] != match["stop"]
