"""Load the pipeline that a command runs."""

from enum import StrEnum
from pathlib import Path
from textwrap import shorten
from typing import Any, NamedTuple

import spacy
from spacy.language import Language
from spacy.pipeline import EditTreeLemmatizer, Tagger
from spacy.util import is_package

from .. import bundle
from ..blas import use_fast_blas
from ..collector import collector_paused
from ..errors import InputError
from ..events.mentions import PROTEIN_LABELS
from .checks import offered_labels
from .names import attach_names
from .skipping import skip_sentences_without_mentions

MAX_CAUSE_CHARACTERS = 300


class Extractor(StrEnum):
    guspee = "guspee"
    event_parser = "event_parser"


EXTRACTORS = [extractor.value for extractor in Extractor]


@collector_paused()
def load_pipeline(model: str | None, **options: Any) -> Language:
    """Load a pipeline. It gets the protein tagger unless it has a source of mentions."""
    nlp = use_fast_blas(_read(model or bundle.BUNDLED, options))
    offered = offered_labels(nlp)
    if (
        "guspee_proteins" not in nlp.pipe_factories.values()
        and offered is not None
        and not {label.lower() for label in offered}.intersection(PROTEIN_LABELS)
    ):
        nlp.add_pipe("guspee_proteins", first=True)
    return nlp


def _read(model: str | Path, options: dict[str, Any]) -> Language:
    if not (Path(model).is_dir() or is_package(str(model))):
        raise InputError(
            f"There is no pipeline {model}. Give a folder that `guspee train` wrote, "
            "or the name of an installed pipeline."
        )
    try:
        nlp = spacy.load(model, **options)
        _require_tagger_files(nlp)
    except InputError:
        raise
    except Exception as error:  # spaCy's readers pass on whatever a decoder raises
        cause = shorten(f"{type(error).__name__}: {error}", MAX_CAUSE_CHARACTERS)
        raise InputError(
            f"Cannot load the pipeline {model} ({cause}). If it is damaged or "
            "incomplete, copy or install it again."
        ) from error
    return nlp


def _require_tagger_files(nlp: Language) -> None:
    """spaCy lets these be missing, and then fails on each document."""
    for name, pipe in nlp.components:
        if isinstance(pipe, Tagger) and not pipe.labels:
            raise FileNotFoundError(f"{name}/cfg lists no labels")
        if isinstance(pipe, EditTreeLemmatizer) and pipe.labels and not len(pipe.trees):
            raise FileNotFoundError(f"{name}/trees is missing")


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
    # Stored identifiers would count as given, and so win over any later --names.
    exclude = [*EXTRACTORS, "guspee_names"]
    if every_sentence:
        return load_pipeline(model, exclude=exclude)
    nlp = load_pipeline(model, exclude=exclude, disable=["lemmatizer"])
    skip_sentences_without_mentions(nlp)
    return nlp
