"""Keep workers busy, hand back their outcomes in order, and outlive their deaths."""

from collections import deque
from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice
from typing import Any, Protocol

from ..errors import InputError
from .shards import Shard, WholeFile
from .work import Outcome, Problem, Work, name_of

# Results leave in input order, so a slow shard holds up those behind it in the queue.
SHARDS_PER_WORKER = 4


class WorkerDied(Exception):
    """The process that ran a call is gone. The call may or may not be the cause."""


class Workers(Protocol):
    def count(self) -> int:
        """Return how many there are now."""

    def submit(self, call: Callable[[], Any], alone: bool = False) -> Any:
        """Return a future. A call that runs `alone` dies only of its own fault."""

    def wait(self, future: Any) -> bool:
        """Wait until the future is done, or `count` may have changed. Tell if done."""

    def result(self, future: Any) -> Any:
        """Wait for the result, or raise WorkerDied."""


def submitted[T](
    workers: Workers, calls: Iterator[tuple[T, Callable[[], Any]]]
) -> Iterator[tuple[T, Any]]:
    """Yield each call's key and future once it is done, in order. Few are in flight."""
    pending: deque[tuple[T, Any]] = deque()
    while True:
        room = SHARDS_PER_WORKER * max(1, workers.count()) - len(pending)
        for key, call in islice(calls, max(0, room)):
            pending.append((key, workers.submit(call)))
        if not pending:
            return
        if workers.wait(pending[0][1]):
            yield pending.popleft()


def in_order[T](
    workers: Workers, work: Work[T], pieces: Iterator[Shard | WholeFile]
) -> Iterator[Outcome[T]]:
    for piece, future in submitted(workers, ((p, partial(work, p)) for p in pieces)):
        try:
            yield workers.result(future)
        except WorkerDied:
            yield from _retried(workers, work, piece)


def _retried[T](
    workers: Workers, work: Work[T], piece: Shard | WholeFile
) -> Iterator[Outcome[T]]:
    """Run a piece alone, in ever smaller parts, down to the document that kills."""

    def survived(part: Shard | WholeFile) -> Outcome[T] | None:
        try:
            return workers.result(workers.submit(partial(work, part), alone=True))
        except WorkerDied:
            return None

    if isinstance(piece, Shard) and (outcome := survived(piece)):
        yield outcome
    elif not survived(Shard([])):
        raise InputError(
            "Workers die while they load the pipeline. Give each more memory, or use "
            "fewer of them."
        )
    elif isinstance(piece, WholeFile) or len(piece.records) > 1:
        for part in piece.split():
            yield from _retried(workers, work, part)
    else:
        [(position, record)] = piece.records
        message = f"{name_of(record)}: the worker died on it, perhaps out of memory."
        yield Outcome(position, [], [Problem(message)])
