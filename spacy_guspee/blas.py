"""Multiply with NumPy's BLAS, which is two to three times as fast as Thinc's own."""

from functools import cache
from threading import Lock
from typing import Any

from spacy.language import Language
from thinc.api import Model, NumpyOps
from threadpoolctl import ThreadpoolController

_thread_limit = Lock()
_controller = cache(ThreadpoolController)


class OneThreadOps(NumpyOps):
    """Like Thinc's default, it leaves the other cores to other processes."""

    def __init__(self) -> None:
        super().__init__(use_blis=False)

    def gemm(self, *matrices: Any, **options: Any) -> Any:
        with _thread_limit, _controller().limit(limits=1, user_api="blas"):
            return super().gemm(*matrices, **options)


def use_fast_blas(nlp: Language) -> Language:
    """Change this pipeline's CPU models, and nothing else in the process."""
    ops = OneThreadOps()
    for _, pipe in nlp.components:
        model = getattr(pipe, "model", None)
        for layer in model.walk() if isinstance(model, Model) else ():
            if type(layer.ops) is NumpyOps:
                layer.ops = ops
    return nlp
