"""Bounds on what one sentence may yield, set far above real text."""

import warnings

import numpy as np

from ..kernels.arrays import Flags, Ints

MAX_EVENTS_PER_TRIGGER = 1000


class LimitWarning(UserWarning):
    """A sentence went past a stated limit, so some of its events were left out."""


def warn_of_limit(cause: str) -> None:
    warnings.warn(f"Some events were left out: {cause}.", LimitWarning, stacklevel=2)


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
