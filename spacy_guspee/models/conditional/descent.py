"""AdaGrad with feature dropout, over batches whose features wait on disk."""

import os
import weakref
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from copy import copy
from tempfile import TemporaryFile
from typing import NamedTuple

import numpy as np

from ...kernels.arrays import Floats
from ...learning.hashed import feature_matrix
from .batch import Batch
from .chart import build_chart
from .features import BITS

LEARN_RATE = 0.27
INITIAL_SQUARES = 20.0  # slows the features that are seen little
L2 = 1.0
DROPOUT = 0.3
UNAVERAGED_PASSES = 2


class Shelf:
    """Holds the features and charts of batches, which are most of their size."""

    def __init__(self) -> None:
        self.file = TemporaryFile()  # noqa: SIM115 (it lives as long as the shelf)
        self.places: dict[Batch, int] = {}
        weakref.finalize(self, self.file.close)

    def put(self, batch: Batch) -> Batch:
        self.places[batch] = self.file.seek(0, os.SEEK_END)
        np.save(self.file, batch.features.indices)
        np.save(self.file, batch.features.indptr)
        del batch.features, batch.chart
        return batch

    def whole(self, batch: Batch) -> Batch:
        self.file.seek(self.places[batch])
        batch = copy(batch)
        batch.features = feature_matrix(np.load(self.file), np.load(self.file), BITS)
        batch.chart = build_chart(batch.candidates)
        return batch


class Task(NamedTuple):
    batch: Batch  # on the shelf
    # From the whole batch and its learned scores, to the loss and its gradient.
    objective: Callable[[Batch, Floats], tuple[float, Floats]]


def descend(
    shelf: Shelf, tasks: Sequence[Task], passes: int, rng: np.random.Generator
) -> Iterator[tuple[float, Floats]]:
    """Yield each pass's loss, and the average weights of the later passes."""
    weights, average = np.zeros((2, 1 << BITS), np.float32)
    squares = np.full_like(weights, INITIAL_SQUARES)

    def prepare(task: Task) -> tuple[Task, Floats]:
        is_kept = rng.random(1 << BITS, np.float32) >= DROPOUT
        return task._replace(batch=shelf.whole(task.batch)), is_kept / np.float32(
            1 - DROPOUT
        )

    for number in range(1, passes + 1):
        total = 0.0
        shuffled = [tasks[i] for i in rng.permutation(len(tasks))]
        for (batch, objective), mask in _one_ahead(prepare, shuffled):
            loss, d_scores = objective(batch, batch.features @ (weights * mask))
            gradient = (batch.features.T @ d_scores.astype(np.float32)) * mask
            squares += gradient * gradient
            rates = LEARN_RATE / np.sqrt(squares)
            weights = (weights - rates * gradient) / (1 + rates * (L2 / len(tasks)))
            total += loss
        average = average + (weights - average) / max(1, number - UNAVERAGED_PASSES)
        yield total, average


def _one_ahead(
    prepare: Callable[[Task], tuple[Task, Floats]], tasks: Sequence[Task]
) -> Iterator[tuple[Task, Floats]]:
    """A second core prepares the next task. The result is the same on one."""
    with ThreadPoolExecutor(1) as pool:
        pending = []
        for task in tasks:
            pending.append(pool.submit(prepare, task))
            if len(pending) > 1:
                yield pending.pop(0).result()
        yield from (future.result() for future in pending)
