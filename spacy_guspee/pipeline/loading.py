"""Load the pipeline that a command runs."""

from enum import StrEnum
from typing import Any, NamedTuple

import spacy
from spacy.language import Language

from .. import bundle
from ..blas import use_fast_blas
from ..events.mentions import PROTEIN_LABELS
from .checks import offered_labels
from .names import attach_names
from .skipping import skip_sentences_without_mentions


class Extractor(StrEnum):
    guspee = "guspee"
    event_parser = "event_parser"


EXTRACTORS = [extractor.value for extractor in Extractor]


def load_pipeline(model: str | None, **options: Any) -> Language:
    """Load a pipeline. It gets the protein tagger unless it has a source of mentions."""
    nlp = (
        use_fast_blas(spacy.load(model, **options)) if model else bundle.load(**options)
    )
    offered = offered_labels(nlp)
    if (
        "guspee_proteins" not in nlp.pipe_factories.values()
        and offered is not None
        and not {label.lower() for label in offered}.intersection(PROTEIN_LABELS)
    ):
        nlp.add_pipe("guspee_proteins", first=True)
    return nlp


def keep_one_extractor(nlp: Language, chosen: Extractor | None = None) -> Any:
    """Return the chosen extractor, by default the pipeline's own, and remove the other.

    A pipeline that lacks it gets the bundled one.
    """
    present = [name for name in Extractor if name in nlp.pipe_names]
    chosen = chosen or (present[0] if present else Extractor.guspee)
    for name in present:
        if name is not chosen:
            nlp.remove_pipe(name.value)
    return (
        nlp.get_pipe(chosen.value) if chosen in present else nlp.add_pipe(chosen.value)
    )


class Recipe(NamedTuple):
    """All that decides an extraction's results, as plain values that workers can take."""

    model: str | None = None
    extractor: Extractor | None = None
    threshold: float | None = None
    names: tuple[str, ...] = ()  # paths


def load_for_extraction(recipe: Recipe) -> Language:
    nlp = load_pipeline(recipe.model, disable=["lemmatizer"])
    pipe = keep_one_extractor(nlp, recipe.extractor)
    if recipe.threshold is not None:
        pipe.threshold = recipe.threshold
    if recipe.names:
        attach_names(nlp, recipe.names)
    skip_sentences_without_mentions(nlp)
    return nlp


def load_for_parsing(model: str | None, every_sentence: bool) -> Language:
    if every_sentence:
        return load_pipeline(model, exclude=EXTRACTORS)
    nlp = load_pipeline(model, exclude=EXTRACTORS, disable=["lemmatizer"])
    skip_sentences_without_mentions(nlp)
    return nlp
