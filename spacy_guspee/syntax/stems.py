"""Reduce a word to its stem from its letters alone, alike behind any pipeline."""

from functools import lru_cache

from Stemmer import Stemmer


@lru_cache(maxsize=1 << 16)
def stem(word: str) -> str:
    # Porter's algorithm is frozen, so stored weights keep their meaning.
    # A Stemmer is cheap to make, and must not be shared between threads.
    return str(Stemmer("porter", 0).stemWord(word.lower().replace("-", "")))
