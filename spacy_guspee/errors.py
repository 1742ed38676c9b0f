"""The error for input that the user can mend."""

from collections.abc import Iterator
from contextlib import contextmanager


class InputError(ValueError):
    """Bad input. The message names the cause and the remedy."""


@contextmanager
def if_malformed(message: str) -> Iterator[None]:
    """Read decoded data as if it had the right shape, and blame it if it has not."""
    try:
        yield
    except InputError:
        raise
    except (LookupError, TypeError, ValueError, AttributeError, OverflowError) as error:
        raise InputError(message.replace("{error}", repr(error))) from None


class UnsuitableError(InputError):
    """Saved weights are whole, but not for this release, this model or this install."""
