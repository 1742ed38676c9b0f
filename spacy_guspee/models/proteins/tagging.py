"""From texts to names: the best tags, each name's other places, and its notation."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any

from thinc.api import Model

from ...events.mentions import CHEMICAL
from .model import best_runs
from .notation import Name, masked, separated
from .pieces import Pieces
from .repeats import throughout, with_abbreviations, with_drugs, with_variants


def cut_texts(
    model: Model[Any, Any], texts: Sequence[str], corpora: Sequence[str] = ()
) -> Pieces:
    lexicon = model.attrs["lexicon"]
    if model.attrs["settings"].reads_notation:
        texts = [masked(text, lexicon) for text in texts]
    return Pieces(texts, lexicon, corpora)


def find_names(model: Model[Any, Any], texts: Sequence[str]) -> list[list[Name]]:
    settings = model.attrs["settings"]
    pieces = cut_texts(model, texts)
    runs = best_runs(pieces, model.predict(pieces), len(settings.labels))
    if settings.reads_notation:
        runs = with_variants(pieces, with_abbreviations(pieces, runs))
        if CHEMICAL in settings.labels:
            runs = with_drugs(pieces, runs, settings.labels.index(CHEMICAL))
    firsts, lasts, numbers = throughout(pieces, runs).T
    origins = pieces.origins[pieces.documents[firsts]]
    names = list(
        zip(
            (pieces.starts[firsts] - origins).tolist(),
            (pieces.ends[lasts] - origins).tolist(),
            map(settings.labels.__getitem__, numbers.tolist()),
            strict=True,
        )
    )
    bounds = [*firsts.searchsorted(pieces.firsts), len(names)]
    found = [names[start:end] for start, end in pairwise(bounds)]
    if not settings.reads_notation:
        return found
    lexicon = model.attrs["lexicon"]
    return [separated(*each, lexicon) for each in zip(texts, found, strict=True)]
