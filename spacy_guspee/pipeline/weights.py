"""A trainable pipe that falls back on the bundled weights."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any, Self

from spacy.pipeline import TrainablePipe

from .. import bundle
from ..errors import InputError

FORMAT_VERSION = 1


class PipeWithBundledWeights(TrainablePipe):
    """Takes the bundled weights at first use or save, unless initialized or loaded."""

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

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        self.require_weights()
        return bytes(super().to_bytes(exclude=exclude))

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        self.require_weights()
        super().to_disk(path, exclude=exclude)

    def from_bytes(self, bytes_data: bytes, *, exclude: Iterable[str] = ()) -> Self:
        return self._load(super().from_bytes, bytes_data, list(exclude))

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> Self:
        return self._load(super().from_disk, path, list(exclude))

    def _load(self, read: Any, source: Any, exclude: list[str]) -> Self:
        """Check the format before any weight is read."""
        self.cfg = {}
        read(source, exclude=[*exclude, "model"])
        saved, self.cfg = self.cfg, {}
        if saved.get("format", 0) > FORMAT_VERSION:
            raise InputError(
                f"'{self.name}' was saved in format {saved['format']}, and this release "
                f"reads up to {FORMAT_VERSION}. Upgrade spacy-guspee."
            )
        if saved.get("model") != self.model.name:
            raise InputError(
                f"'{self.name}' is configured with the model {self.model.name}, but the "
                f"weights are for {saved.get('model')}. Train the component first."
            )
        read(source, exclude=[*exclude, "cfg", "vocab"])
        self.cfg = saved
        return self
