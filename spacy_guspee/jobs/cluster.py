"""Workers of a Dask cluster."""

import sys
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager
from time import monotonic
from typing import Any
from uuid import uuid4

from ..errors import InputError
from .workers import WorkerDied

try:
    import distributed
    from distributed.client import ClosedClientError
    from distributed.comm import CommClosedError
except ImportError:
    raise InputError(
        "--scheduler needs Dask. Install it: pip install 'spacy-guspee[dask]'"
    ) from None

RECOUNT_SECONDS = 2


class Cluster:
    def __init__(self, address: str) -> None:
        self._address = address
        try:
            self._client = distributed.Client(address)
        except (OSError, ValueError) as error:
            raise InputError(
                f"No Dask scheduler answers at {address} ({error}). Check the address."
            ) from None
        self._count, self._counted_at = -1, float("-inf")

    def count(self) -> int:
        if monotonic() - self._counted_at >= RECOUNT_SECONDS:
            with self._connection():
                count = len(self._client.nthreads())
            if self._count and not count:
                print(f"Waiting for workers to join {self._address}", file=sys.stderr)
            self._count, self._counted_at = count, monotonic()
        return self._count

    def submit(self, call: Callable[[], Any], alone: bool = False) -> Any:
        """Dask itself retries a call whose worker dies, so each counts as alone."""
        with self._connection():
            return self._client.submit(call, key=f"guspee-{uuid4().hex}")

    def wait(self, future: Any) -> bool:
        with self._connection():
            try:
                distributed.wait(future, timeout=RECOUNT_SECONDS)
            except TimeoutError:
                return False
        return True

    def result(self, future: Any) -> Any:
        while not self.wait(future):
            self.count()  # tell the user if none is left
        with self._connection():
            try:
                return future.result()
            except distributed.KilledWorker:
                raise WorkerDied from None

    def close(self) -> None:
        self._client.close()

    @contextmanager
    def _connection(self) -> Iterator[None]:
        try:
            yield
        except CancelledError, ClosedClientError, CommClosedError:
            raise InputError(
                f"The scheduler at {self._address} is gone. Start it, and run the "
                "command again."
            ) from None
