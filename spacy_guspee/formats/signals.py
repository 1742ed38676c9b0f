"""Stop on a signal without leaving half-written files."""

import signal
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from threading import current_thread, main_thread
from time import monotonic
from typing import Any

TERMINATING = [s for s in signal.Signals if s.name in ("SIGTERM", "SIGHUP")]
# `timeout` and a closing terminal each send their signal twice.
REPEAT_SECONDS = 5


@contextmanager
def exiting_on_signals() -> Iterator[None]:
    """Unwind as Ctrl-C does, and exit with the status that a shell would show."""
    last = float("-inf")

    def stop(number: int, _: Any) -> None:
        nonlocal last
        if monotonic() - last > REPEAT_SECONDS:
            last = monotonic()
            raise SystemExit(128 + number)

    with _handling(TERMINATING, stop):
        yield


@contextmanager
def uninterrupted() -> Iterator[None]:
    """Hold signals back until the block ends."""
    held: list[int] = []
    try:
        with _handling([signal.SIGINT, *TERMINATING], lambda n, _: held.append(n)):
            yield
    finally:
        for number in held:
            signal.raise_signal(number)


@contextmanager
def _handling(
    numbers: Iterable[int], handler: Callable[[int, Any], None]
) -> Iterator[None]:
    """A signal that is ignored, as under `nohup`, stays so."""
    earlier = {
        number: signal.signal(number, handler)
        for number in numbers
        if current_thread() is main_thread()
        and signal.getsignal(number) not in (signal.SIG_IGN, None)
    }
    try:
        yield
    finally:
        for number, restored in earlier.items():
            signal.signal(number, restored)
