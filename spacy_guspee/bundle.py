"""The pipeline that ships in the package."""

from pathlib import Path
from typing import Any

import spacy
from spacy.language import Language

from .blas import use_fast_blas
from .collector import collector_paused

BUNDLED = Path(__file__).parent / "bundled"


@collector_paused()
def load(**options: Any) -> Language:
    """Load the bundled pipeline, from raw text to `Doc._.events`.

    options: Those of `spacy.load`, such as `exclude` or `config`.
    """
    return use_fast_blas(spacy.load(BUNDLED, **options))
