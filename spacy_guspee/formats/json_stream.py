"""Read the members of a large JSON value one at a time.

The standard library decodes each, as it does a line of JSON Lines. ijson would refuse
the NaN that Python and pandas write for a gap.
"""

import json
import re
from collections.abc import Container, Iterator
from pathlib import Path
from typing import IO, Any

from ..errors import InputError

CHUNK = 1 << 16
SPACE = re.compile(r"[\s\ufeff]*")
# An error this near the end of what was read may be a number or a keyword cut in two.
MARGIN = 32
DECODER = json.JSONDecoder()


class JsonStream:
    """Raises InputError at the first fault."""

    def __init__(self, path: Path, start: str, rest: IO[str]) -> None:
        self._path, self._text, self._rest, self._at = path, start, rest, 0
        self._lines_behind = 0
        self.has_lists = False

    def members(self, list_keys: Container[str]) -> Iterator[Any]:
        """Yield each value or item of an array; for an object with such a list, its items."""
        try:
            while mark := self._peek():
                for _ in self._entries("[]") if mark == "[" else [None]:
                    yield from self._member(list_keys)
        except UnicodeDecodeError:
            raise  # whoever opened the file explains it
        except (ValueError, RecursionError) as error:
            lines = getattr(error, "lineno", self._text.count("\n", 0, self._at) + 1)
            raise InputError(
                f"{self._path}:{self._lines_behind + lines}: not valid JSON "
                f"({getattr(error, 'msg', error)}), so the rest of the file cannot be "
                "read. Mend it, or download it again."
            ) from None

    def _member(self, list_keys: Container[str]) -> Iterator[Any]:
        if self._peek() != "{":
            yield self._value()
            return
        fields, has_list = {}, False
        for _ in self._entries("{}"):
            key = str(self._value())
            self._take(":")
            if key in list_keys and self._peek() == "[":
                has_list = True
                yield from (self._value() for _ in self._entries("[]"))
            else:
                fields[key] = self._value()
        if not has_list:
            yield fields

    def _entries(self, brackets: str) -> Iterator[None]:
        """Stop ahead of each entry, for the caller to read it."""
        self._take(brackets[0])
        self.has_lists |= brackets == "[]"
        mark = self._take(brackets[1]) if self._peek() == brackets[1] else ","
        while mark == ",":
            yield
            mark = self._take("," + brackets[1])

    def _value(self) -> Any:
        self._peek()
        while True:
            try:
                value, end = DECODER.raw_decode(self._text, self._at)
            except json.JSONDecodeError as error:
                is_cut = error.pos > len(self._text) - MARGIN or "Unterm" in error.msg
                if not (is_cut and self._read_more()):
                    raise
            else:
                if end < len(self._text) - MARGIN or not self._read_more():
                    self._at = end
                    return value

    def _take(self, marks: str) -> str:
        if not (mark := self._peek()) or mark not in marks:
            cause = f"Expecting one of {marks}" if mark else "The file ends too soon"
            raise json.JSONDecodeError(cause, self._text, self._at)
        self._at += 1
        return mark

    def _peek(self) -> str:
        """Go past white space, and return the next character. At the end, there is none."""
        while True:
            self._at = SPACE.match(self._text, self._at).end()  # type: ignore[union-attr]
            if self._at < len(self._text) or not self._read_more():
                return self._text[self._at : self._at + 1]

    def _read_more(self) -> bool:
        """Double what is at hand, so that a long value costs time in step with its length."""
        if more := self._rest.read(max(CHUNK, len(self._text) - self._at)):
            self._lines_behind += self._text.count("\n", 0, self._at)
            self._text, self._at = self._text[self._at :] + more, 0
        return bool(more)
