"""Workers that are processes on this machine."""

import multiprocessing
import os
import signal
from collections.abc import Callable
from concurrent.futures import Future, wait
from concurrent.futures.process import BrokenProcessPool, ProcessPoolExecutor
from threading import Thread
from typing import Any
from weakref import WeakSet

from .workers import WorkerDied


class Processes:
    def __init__(self, count: int) -> None:
        self._count = count
        self._pool = self._new_pool()
        self._futures: WeakSet[Future[Any]] = WeakSet()

    def _new_pool(self) -> ProcessPoolExecutor:
        # A forked child would inherit the job's lock, and BLAS's threads in any state.
        context = multiprocessing.get_context("spawn")
        return ProcessPoolExecutor(self._count, context, _follow_parent)

    def count(self) -> int:
        return self._count

    def submit(self, call: Callable[[], Any], alone: bool = False) -> Future[Any]:
        if alone:  # one death fails every call in the pool
            wait(self._futures)
        try:
            future = self._pool.submit(call)
        except BrokenProcessPool:
            self.close()
            self._pool = self._new_pool()
            future = self._pool.submit(call)
        self._futures.add(future)
        return future

    def wait(self, future: Future[Any]) -> bool:
        return bool(wait([future]).done)

    def result(self, future: Future[Any]) -> Any:
        try:
            return future.result()
        except BrokenProcessPool:
            raise WorkerDied from None

    def close(self) -> None:
        self._pool.shutdown(cancel_futures=True)


def _follow_parent() -> None:
    """Leave Ctrl-C to the parent, and end when it does, even by `kill -9`."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)

    def watch() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    Thread(target=watch, daemon=True).start()
