"""A trainable pipe that falls back on the bundled weights."""

import json
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from copy import deepcopy
from pathlib import Path
from typing import Any, Self

import srsly
from spacy.pipeline import TrainablePipe
from spacy.training import Example, validate_examples
from thinc.api import Model, Optimizer, set_dropout_rate

from .. import bundle
from ..errors import InputError, UnsuitableError
from ..events.schema import Schema
from ..kernels.arrays import check_array
from ..learning.hashed import WEIGHTS
from ..settings import Settings
from .migration import FORMAT_1_NAMES, load_format_1

FORMAT_VERSION = 2


def checksum(cfg: dict[str, Any], weights: bytes) -> int:
    """Sum up the weights and the rest of the cfg, to catch accidental damage."""
    rest = {key: value for key, value in cfg.items() if key != "checksum"}
    return zlib.crc32(weights, zlib.crc32(json.dumps(rest, sort_keys=True).encode()))


class PipeWithBundledWeights(TrainablePipe):
    """Takes the bundled weights at first use or save, unless initialized or loaded.

    The cfg describes the weights, so it is read only with them.
    """

    bundled_name: str
    cfg: dict[str, Any]

    @property
    def has_weights(self) -> bool:
        return "format" in self.cfg

    def mark_weights(self) -> None:
        self.cfg = {"format": FORMAT_VERSION, "model": self.model.name}

    def require_weights(self) -> None:
        if self.has_weights:
            return
        folder = bundle.BUNDLED / self.bundled_name
        if not folder.is_dir():
            raise InputError(
                f"'{self.name}' has no weights, and the bundled ones are missing from "
                f"{folder}. Train the component, or reinstall spacy-guspee."
            )
        self.from_disk(folder, exclude=["vocab"])

    def update(
        self,
        examples: Iterable[Example],
        *,
        drop: float = 0.0,
        sgd: Optimizer | None = None,
        losses: dict[str, float] | None = None,
    ) -> dict[str, float]:
        """As spaCy's own, but for a model whose input is not the Docs themselves."""
        losses = {} if losses is None else losses
        losses.setdefault(self.name, 0.0)
        validate_examples(examples := list(examples), f"{self.name}.update")
        if examples:
            self.require_weights()
            set_dropout_rate(self.model, drop)
            losses[self.name] += self.add_gradient(examples)
            if sgd:
                self.finish_update(sgd)
        return losses

    def add_gradient(self, examples: list[Example]) -> float:
        """Return the batch's loss."""
        raise NotImplementedError

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        self._seal()
        return bytes(super().to_bytes(exclude=exclude))

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        self._seal()
        super().to_disk(path, exclude=exclude)

    def from_bytes(self, bytes_data: bytes, *, exclude: Iterable[str] = ()) -> Self:
        with self._reading("the given bytes"):
            if "model" not in exclude:
                parts = srsly.msgpack_loads(bytes_data)
                self._load(None if "cfg" in exclude else parts["cfg"], parts["model"])
            super().from_bytes(bytes_data, exclude=[*exclude, "cfg", "model"])
        return self

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> Self:
        with self._reading(str(path)):
            if "model" not in exclude:
                cfg = None if "cfg" in exclude else Path(path, "cfg").read_bytes()
                self._load(cfg, Path(path, "model").read_bytes())
            super().from_disk(path, exclude=[*exclude, "cfg", "model"])
        return self

    def _seal(self) -> None:
        self.require_weights()
        self.cfg["checksum"] = checksum(self.cfg, self.model.to_bytes())

    def _load(self, cfg_json: str | bytes | None, weights: bytes) -> None:
        """Leave the component as it was unless every check passes."""
        stored = srsly.msgpack_loads(weights)
        cfg = {"format": FORMAT_VERSION, "model": stored["nodes"][0]["name"]}
        if cfg_json is not None:
            cfg = json.loads(cfg_json)
            if cfg["format"] > FORMAT_VERSION:
                raise UnsuitableError(
                    f"'{self.name}' was saved in format {cfg['format']}, and this release "
                    f"reads up to {FORMAT_VERSION}. Upgrade spacy-guspee."
                )
            if cfg.get("checksum") != checksum(cfg, weights):
                raise ValueError("the checksum differs")
        if cfg["format"] == 1:
            cfg["model"] = FORMAT_1_NAMES.get(cfg["model"], cfg["model"])
        if cfg["model"] != self.model.name:
            raise UnsuitableError(
                f"'{self.name}' is configured with the model {self.model.name}, but the "
                f"weights are for {cfg['model']}. Train the component first."
            )
        trial = deepcopy(self.model)
        if cfg["format"] == 1:
            load_format_1(trial, stored)
        else:
            _require_parts(trial, stored)
            trial.from_dict(stored)
        _check_weights(trial, self.model)
        self.model.from_dict(trial.to_dict() if cfg["format"] == 1 else stored)
        self.cfg = {**cfg, "format": FORMAT_VERSION}

    @contextmanager
    def _reading(self, source: str) -> Iterator[None]:
        try:
            yield
        except UnsuitableError:
            raise
        except Exception as error:  # a bad file can make a decoder raise anything
            raise InputError(
                f"'{self.name}' is damaged or incomplete in {source} ({error}). Copy "
                "or install the pipeline again, or train the component again."
            ) from error


def _check_weights(loaded: Model[Any, Any], blank: Model[Any, Any]) -> None:
    """The compiled loops trust these shapes."""
    for layer, own in zip(loaded.walk(), blank.walk(), strict=True):
        for name in layer.param_names:
            weights = layer.get_param(name)
            like = own.get_param(name) if name == WEIGHTS else weights
            # A model with a column for each of its labels counts them in its own check.
            columns = weights.shape[1:] if like.ndim > 1 else ()
            check_array("weights", weights, (len(like), *columns))
    if check := loaded.attrs.get("check"):
        check(loaded)


def _require_parts(model: Model[Any, Any], stored: dict[str, Any]) -> None:
    """Thinc would keep the code's defaults for any that are missing."""
    if any(value is None for own in stored["params"] for value in own.values()):
        raise ValueError("some weights are missing")
    for layer, attrs in zip(model.walk(), stored["attrs"], strict=True):
        for name, value in layer.attrs.items():
            if isinstance(value, Settings | Schema) and name not in attrs:
                raise ValueError(f"it has no {name}")
