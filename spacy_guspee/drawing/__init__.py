"""Draw nested events over their text."""

from .picture import Picture, render

__all__ = ["Picture", "render"]
