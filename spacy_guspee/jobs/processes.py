"""Workers that are processes on this machine."""

import multiprocessing
import os
import signal
from collections.abc import Callable
from concurrent.futures import Future, wait
from concurrent.futures.process import BrokenProcessPool, ProcessPoolExecutor
from ctypes import c_bool
from threading import Thread
from typing import Any
from weakref import WeakSet

from .workers import WorkerDied

_is_closing = c_bool()  # in a worker, shared with the parent


def usable_cores() -> int:
    """A batch system lends a job only some of the machine's cores."""
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


class Processes:
    def __init__(self, count: int) -> None:
        self._count = count
        self._pool = self._new_pool()
        self._futures: WeakSet[Future[Any]] = WeakSet()

    def _new_pool(self) -> ProcessPoolExecutor:
        # A forked child would inherit the job's lock, and BLAS's threads in any state.
        context = multiprocessing.get_context("spawn")
        self._is_closing = context.RawValue(c_bool)
        return ProcessPoolExecutor(
            self._count, context, _follow_parent, (self._is_closing,)
        )

    def count(self) -> int:
        return self._count

    def submit(self, call: Callable[[], Any], alone: bool = False) -> Future[Any]:
        if alone:  # one death fails every call in the pool
            wait(self._futures)
        try:
            future = self._pool.submit(_unless_closing, call)
        except BrokenProcessPool:
            self.close()
            self._pool = self._new_pool()
            future = self._pool.submit(_unless_closing, call)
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
        self._is_closing.value = True
        self._pool.shutdown(cancel_futures=True)


def _unless_closing(call: Callable[[], Any]) -> Any:
    """The pool cannot cancel the calls that it has already queued for its workers."""
    return None if _is_closing.value else call()


def _follow_parent(is_closing: c_bool) -> None:
    """Leave Ctrl-C to the parent, and end when it does, even by `kill -9`."""
    global _is_closing
    _is_closing = is_closing
    signal.signal(signal.SIGINT, signal.SIG_IGN)

    def watch() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    Thread(target=watch, daemon=True).start()
