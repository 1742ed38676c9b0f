"""Fold the spellings of a name into one key."""

import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache

from spacy.lang.en.stop_words import STOP_WORDS

from ..spelling import GREEK

GREEK_WORD = re.compile("alpha|beta|gamma|delta|epsilon|zeta|theta|kappa")
# "ERK1/2" is not "ERK12", so a mark between two digits stays.
PUNCTUATION = re.compile(r"(?<=\d)([\W_]+)(?=\d)|[\W_]+")
FILLER = re.compile(r"(?<=\s)(subunit|chain)\b")
PREFIX = re.compile(
    r"(?i:human|murine|mouse|rat|recombinant|(proto-?)?oncogene|phospho)[ -]+"
    r"|(rh|h|m)-?(?=[A-Z][A-Za-z])|[cp]-|p\d\d+-?(?=[a-z]-?[a-z]{2})"
)
# Also the gloss in "interleukin (IL)-2".
SUFFIX = re.compile(
    r"[ -](genes?|proteins?|mRNAs?|cDNA|transcripts?)$| \([a-z]+\)(?=[ -]?\w)", re.I
)
# Symbols and aliases that are, in lower case, mostly plain words.
PLAIN_WORDS = {"set", "rest", "impact", "large", "met", "cell", "type", "light", "end"}


@lru_cache(1 << 8)
def fold(name: str) -> str:
    """Ignore case and punctuation, and spell Greek letters out."""
    if name.isascii() and name.isalnum():
        return name.lower().replace("interleukin", "il")
    if not name.isascii():
        # Older abstracts type the German sharp s for beta.
        name = unicodedata.normalize("NFKC", name).replace("ß", "β")
        name = name.lower().translate(GREEK)
    name = FILLER.sub("", name.lower()).replace("interleukin", "il")
    return PUNCTUATION.sub(lambda match: "." if match[1] else "", name)


def forms(name: str) -> Iterator[str]:
    """Yield the name, and then ever freer forms of it: "hIL-1beta gene" to "il1b"."""
    for form in _stripped(name):
        yield form
        key = fold(form)
        if (short := GREEK_WORD.sub(lambda match: match[0][0], key)) != key and (
            len(short) > 2
        ):
            yield short


def _stripped(name: str) -> Iterator[str]:
    yield name
    if (form := SUFFIX.sub("", name)) != name:
        yield form
    for _ in range(2):
        if prefix := PREFIX.match(form):
            yield (form := form[prefix.end() :])


def is_plain_word(name: str) -> bool:
    """Tell "was" and "Can" from the symbols WAS and CAN."""
    return name in PLAIN_WORDS or (
        name.lower() in STOP_WORDS and (name.islower() or name.istitle())
    )
