"""Bounds on what one sentence or document may yield, set far above real text."""

import warnings

import numpy as np

from ..kernels.arrays import Flags, Ints

MAX_EVENTS_PER_TRIGGER = 1000
MAX_NAMES_PER_SENTENCE = 100
MAX_PAIRS_PER_DOCUMENT = 300_000  # of names in one sentence, each way round
PAIRS_AT_ONCE = 50_000


class LimitWarning(UserWarning):
    """A sentence went past a stated limit, so some events or facts were left out."""


def warn_of_limit(cause: str, what: str = "events") -> None:
    warnings.warn(f"Some {what} were left out: {cause}.", LimitWarning, stacklevel=2)


def pair_groups(names: Ints, documents: Ints) -> Ints:
    """Number the sentences whose pairs are scored together, and give -1 past a limit.

    Pairs grow with the square of a sentence's names, as in a table of genes. Where a
    document is cut depends on that document alone.
    """
    is_crowded = names > MAX_NAMES_PER_SENTENCE
    if is_crowded.any():
        warn_of_limit(f"a sentence has over {MAX_NAMES_PER_SENTENCE} names", "facts")
    totals = np.append(0, (names * (names - 1) * ~is_crowded).cumsum())
    if totals[-1] < PAIRS_AT_ONCE:
        return np.where(is_crowded, -1, 0)
    before = totals[documents.searchsorted(documents)]
    within = totals[1:] - before
    if (is_late := within > MAX_PAIRS_PER_DOCUMENT).any():
        most = f"{MAX_PAIRS_PER_DOCUMENT:,}"
        warn_of_limit(f"they follow a document's first {most} pairs of names", "facts")
    steps = np.diff([before // PAIRS_AT_ONCE, within // PAIRS_AT_ONCE], prepend=0)
    return np.where(is_crowded | is_late, -1, steps.any(axis=0).cumsum())


def within_limit(triggers: Ints, sizes: Ints | None = None) -> Flags:
    """Flag the rows that begin within their trigger's limit. Each is `sizes` events."""
    is_within = np.ones(len(triggers), bool)
    if sizes is None and len(triggers) <= MAX_EVENTS_PER_TRIGGER:
        return is_within
    if np.bincount(triggers, sizes).max(initial=0) > MAX_EVENTS_PER_TRIGGER:
        warn_of_limit(f"a trigger has more than {MAX_EVENTS_PER_TRIGGER} events")
        order = np.argsort(triggers, kind="stable")
        before = np.append(0, (is_within if sizes is None else sizes[order]).cumsum())
        firsts = triggers[order].searchsorted(triggers[order])
        is_within[order] = before[:-1] - before[firsts] < MAX_EVENTS_PER_TRIGGER
    return is_within
