"""Keep the garbage collector from visiting objects that are about to go, or to stay."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def collector_paused(is_paused: bool = True) -> Iterator[None]:
    """For work that is short, or leaves few cycles. They are collected afterwards."""
    was_enabled, switch = gc.isenabled(), {True: gc.enable, False: gc.disable}
    switch[not is_paused]()
    try:
        yield
    finally:
        switch[was_enabled]()
