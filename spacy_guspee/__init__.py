"""Nested biomedical event extraction for spaCy."""

from . import factories
from .bundle import load
from .drawing import render
from .errors import InputError
from .events.mentions import get_mentions, set_mentions
from .events.storage import register_extensions
from .events.structures import Event, Identifier, Mention, TextFact

__all__ = [
    "Event",
    "Identifier",
    "InputError",
    "Mention",
    "TextFact",
    "factories",
    "get_mentions",
    "load",
    "render",
    "set_mentions",
]

register_extensions()
