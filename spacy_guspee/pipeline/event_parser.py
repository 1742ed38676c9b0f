"""The `event_parser` component."""

from .extractor import EventExtractor


class EventParser(EventExtractor):
    """Reads and writes what `guspee` does, and has bundled weights of its own."""

    bundled_name = "event_parser"
