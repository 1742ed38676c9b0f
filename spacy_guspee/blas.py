"""Multiply with NumPy's BLAS, which is two to three times as fast as Thinc's own."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from threading import RLock
from typing import Any

from spacy.language import Language
from thinc.api import Model, NumpyOps
from threadpoolctl import ThreadpoolController

_thread_limit = RLock()


@cache
def _libraries() -> list[Any]:
    return list(ThreadpoolController().select(user_api="blas").lib_controllers)


@contextmanager
def one_thread() -> Iterator[None]:
    """Like Thinc's default, leave the other cores to other processes."""
    with _thread_limit:
        counts = [(own, n) for own in _libraries() if (n := own.get_num_threads()) != 1]
        try:
            for library, _ in counts:
                library.set_num_threads(1)
            yield
        finally:
            for library, count in counts:
                library.set_num_threads(count)


class OneThreadOps(NumpyOps):
    def __init__(self) -> None:
        super().__init__(use_blis=False)

    def gemm(self, *matrices: Any, **options: Any) -> Any:
        with one_thread():
            return super().gemm(*matrices, **options)


class SteadyOps(OneThreadOps):
    """In single precision, BLAS rounds a row's product by its place in the batch."""

    def gemm(self, *matrices: Any, **options: Any) -> Any:
        left, right = (matrix.astype(float) for matrix in matrices)
        left = left.T if options.get("trans1") else left
        with one_thread():
            return (left @ (right.T if options.get("trans2") else right)).astype("f")


def use_fast_blas(nlp: Language) -> Language:
    """Change this pipeline's CPU models, and nothing else in the process."""
    ops = OneThreadOps()
    for _, pipe in nlp.components:
        model = getattr(pipe, "model", None)
        for layer in model.walk() if isinstance(model, Model) else ():
            if type(layer.ops) is NumpyOps:
                layer.ops = ops
    return nlp
