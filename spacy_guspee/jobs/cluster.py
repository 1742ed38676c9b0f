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
        self._recount()
        if not self._count:
            print(f"Waiting for workers to join {address}", file=sys.stderr)

    def _recount(self) -> None:
        with self._connection():
            self._count, self._counted = len(self._client.nthreads()), monotonic()

    def count(self) -> int:
        if monotonic() - self._counted >= RECOUNT_SECONDS:
            self._recount()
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
        except (CancelledError, ClosedClientError, CommClosedError):
            raise InputError(
                f"The scheduler at {self._address} is gone. Start it, and run the "
                "command again."
            ) from None
