"""Reduce a word to its stem from its letters alone, alike behind any pipeline."""

import threading

from Stemmer import Stemmer

# These endings name a thing or a quality, not an act: promoter, activity, inhibitor.
NOT_AN_ACT = ("ity", "ities", "or", "ors", "er", "ers", "ive")
LATIN_ENDINGS = (("duc", "duct"), ("scrib", "script"))  # reduce, reduction


class _PerThread(threading.local):
    """A Stemmer must not be shared between threads."""

    def __init__(self) -> None:
        # Porter's algorithm is frozen, so stored weights keep their meaning.
        self.stem_word = Stemmer("porter", 0).stemWord


_porter = _PerThread()


def stem(word: str) -> str:
    word = word.lower().replace("-", "")
    root: str = _porter.stem_word(word)
    return f"{root}+" if word.endswith(NOT_AN_ACT) else root


def related_stems(root: str) -> list[str]:
    """Add the stem that a Latin verb has as a noun, or the noun as a verb."""
    for endings in LATIN_ENDINGS:
        for ending, other in (endings, endings[::-1]):
            if root.endswith(ending):
                return [root, root.removesuffix(ending) + other]
    return [root]
