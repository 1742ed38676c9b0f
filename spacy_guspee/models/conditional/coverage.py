"""Estimate which of the text's events the database could be expected to hold.

Databases are curated paper by paper. The rare names of a curated document are in the
database and those of another are not, which tells the two apart without any ids.
Within those documents, a database may still record only some kinds of event.
"""

from collections.abc import Collection

import numpy as np
lazy from scipy.special import expit

from ...events.structures import name_key
from ...kernels.arrays import Flags, Floats, Ints
from ...syntax.trees import Trees
from .settings import TrainingSettings

GRID = np.linspace(0.01, 0.99, 50)


def curated_documents(
    trees: Trees, known_names: Collection[str], settings: TrainingSettings
) -> Flags:
    """Flag the documents that were curated into the database; all, if too few stand out."""
    entities = np.flatnonzero(trees.mention_at >= 0)
    distinct, names = trees.numbered_names(entities)
    documents, names = np.unique(
        [trees.documents[trees.sentences[entities]], names], axis=1
    )
    is_known = np.array([key in known_names for key in distinct])[names]
    n_others = np.bincount(names)[names] - 1

    def fit(share: float) -> tuple[float, Floats]:
        """Return the log likelihood of a share of curated documents, and the posterior."""
        from_others = np.log1p(-settings.stray) + n_others * np.log1p(
            -share * settings.in_event * (1 - settings.no_events)
        )
        silent, eventful = (
            np.bincount(documents, _log_chance(is_known, log_absent), len(trees.texts))
            for log_absent in (from_others, from_others + np.log1p(-settings.in_event))
        )
        either = np.logaddexp(
            np.log(settings.no_events) + silent,
            np.log1p(-settings.no_events) + eventful,
        )
        curated, other = np.log(share) + either, np.log1p(-share) + silent
        return np.logaddexp(curated, other).sum(), expit(curated - other)

    is_curated = (
        max(map(fit, GRID), key=lambda result: result[0])[1] > settings.sure_curated
    )
    return (
        is_curated
        if is_curated.sum() >= settings.min_curated
        else np.ones_like(is_curated)
    )


def share_from_text(
    trees: Trees, known_names: Collection[str], settings: TrainingSettings
) -> float:
    """Estimate the share of the facts about the text's names that the text states.

    A database with many names that the text lacks was curated from other papers too.
    """
    in_text = {name_key(mention.name) for mention in trees.mentions}
    return float(
        (len(in_text.intersection(known_names)) / len(known_names))
        ** settings.names_to_facts
    )


def place_coverage(
    places: Ints,
    names: Ints,
    is_recorded: Flags,
    n_places: int,
    settings: TrainingSettings,
) -> Floats:
    """Return, for each place, the chance that a true link there is in the database.

    Takes the priors' confident links. A name that has many is likely to be recorded at
    any coverage, so links are pooled by name.
    """
    (places, _), pools, sizes = np.unique(
        [places, names], axis=1, return_inverse=True, return_counts=True
    )
    has_record = np.bincount(pools.ravel(), is_recorded, len(sizes)) > 0
    fits = [
        # One imagined recorded link gives a place without links full coverage.
        np.log(rate)
        + np.bincount(
            places, _log_chance(has_record, sizes * np.log1p(-rate)), n_places
        )
        for rate in GRID
    ]
    best = GRID[np.argmax(fits, axis=0)]
    return np.minimum(best / settings.prior_precision, 1)


def _log_chance(is_present: Flags, log_absent: Floats) -> Floats:
    return np.where(is_present, np.log1p(-np.exp(log_absent)), log_absent)
