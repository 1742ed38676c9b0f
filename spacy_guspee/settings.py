"""The values that decide a model's output beside its weights, and are saved with them."""

import json
from dataclasses import asdict, dataclass, field, fields
from math import isfinite
from typing import Any, Self

from thinc.api import deserialize_attr, serialize_attr

from .errors import InputError


@dataclass(frozen=True, eq=False)
class Settings:
    """The defaults are for new models. A stored model brings every value of its own."""

    def __post_init__(self) -> None:
        for each in fields(self):
            value = getattr(self, each.name)
            factory = each.default_factory
            if not _is_like(value, factory() if callable(factory) else each.default):
                raise InputError(f"The setting {each.name} cannot be {value!r}.")

    @classmethod
    def given(cls, changes: dict[str, Any] | None, *first: Any) -> Self:
        """Read a config's section. first: The first fields' values, given apart."""
        known = [each.name for each in fields(cls)][len(first) :]
        for name in sorted((changes or {}).keys() - known):
            raise InputError(f"There is no setting {name}. Use {', '.join(known)}.")
        return cls(*first, **(changes or {}))

    @classmethod
    def stored(cls, values: dict[str, Any]) -> Self:
        if differing := values.keys() ^ {each.name for each in fields(cls)}:
            raise ValueError(f"the settings differ in {', '.join(sorted(differing))}")
        return cls(**values)


def mapping(values: dict[str, Any]) -> Any:
    return field(default_factory=values.copy)


def _is_like(value: Any, default: Any) -> bool:
    if isinstance(default, dict):
        example = next(iter(default.values()))
        return isinstance(value, dict) and all(
            _is_like(item, example) for item in value.values()
        )
    if isinstance(default, tuple):
        return isinstance(value, list | tuple) and all(
            _is_like(item, default[0]) for item in value
        )
    if isinstance(default, float):
        return isinstance(value, int | float) and isfinite(value)
    return type(value) is type(default)


@serialize_attr.register(Settings)
def _serialize(_: Any, settings: Settings, name: str, model: Any) -> bytes:
    return json.dumps(asdict(settings)).encode()


@deserialize_attr.register(Settings)
def _deserialize(old: Settings, stored: bytes, name: str, model: Any) -> Settings:
    return old.stored(json.loads(stored))
