"""Where in the text an event lies."""

from .structures import Event, Mention


def extent(value: Event | Mention) -> tuple[int, int]:
    """Return the character offsets that enclose a mention, or all parts of an event."""
    if isinstance(value, Mention):
        return value.start_char, value.end_char
    parts = [value.trigger, *(argument for _, argument in value.arguments)]
    starts, ends = zip(*map(extent, parts), strict=True)
    return min(starts), max(ends)
