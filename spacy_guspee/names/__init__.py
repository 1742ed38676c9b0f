"""Gene and family names: their tables, and what a name in a text stands for."""

from .lexicon import Names
from .reading import read_names

__all__ = ["Names", "read_names"]
