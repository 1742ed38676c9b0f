"""Reduce a word to its stem from its letters alone, alike behind any pipeline."""

import re

from Stemmer import Stemmer

# These endings name a thing or a quality, not an act: promoter, activity, inhibitor.
NOT_AN_ACT = re.compile(r"(?:ity|ities|ors?|ers?|ive)$")
LATIN_ENDINGS = (("duc", "duct"), ("scrib", "script"))  # reduce, reduction


def stem(word: str) -> str:
    word = word.lower().replace("-", "")
    # Porter's algorithm is frozen, so stored weights keep their meaning.
    # A Stemmer is cheap to make, and must not be shared between threads.
    root: str = Stemmer("porter", 0).stemWord(word)
    return f"{root}+" if NOT_AN_ACT.search(word) else root


def related_stems(root: str) -> list[str]:
    """Add the stem that a Latin verb has as a noun, or the noun as a verb."""
    for endings in LATIN_ENDINGS:
        for ending, other in (endings, endings[::-1]):
            if root.endswith(ending):
                return [root, root.removesuffix(ending) + other]
    return [root]
