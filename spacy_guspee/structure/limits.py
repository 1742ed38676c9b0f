"""Bounds on what one sentence may yield, set far above real text."""

import warnings

MAX_EVENTS_PER_TRIGGER = 1000


class LimitWarning(UserWarning):
    """A sentence went past a stated limit, so some of its events were left out."""


def warn_of_limit(cause: str) -> None:
    warnings.warn(f"Some events were left out: {cause}.", LimitWarning, stacklevel=2)
