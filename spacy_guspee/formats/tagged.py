"""What MEDLINE and RIS share: records of tagged fields, which may run over lines.

Bio.Medline takes any damaged line for a field, and joins two records that no blank line
parts. rispy returns all records at once, and drops one that is cut short without a word.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import IO

from ..errors import InputError
from .records import record_lines


class Fields:
    """One record. A tag may occur many times."""

    def __init__(self, where: str) -> None:
        self.where = where
        self.lines: dict[str, list[list[str]]] = defaultdict(list)
        # Where a line has neither a tag nor the indentation that continues a field.
        self.stray_line: str | None = None

    def all(self, *tags: str) -> list[str]:
        values = (lines for tag in tags for lines in self.lines.get(tag, ()))
        return [text for lines in values if (text := " ".join(lines).strip())]

    def first(self, *tags: str) -> str:
        return next(iter(self.all(*tags)), "")


def tagged_records(
    path: Path, file: IO[bytes], field: re.Pattern[str], opening: str
) -> Iterator[Fields]:
    """Start a record at each opening tag. What precedes the first is a record too."""
    record = None
    value: list[str] = []
    is_opened = False
    for where, line in record_lines(path, file):
        match = field.match(line)
        if match and match[1] == opening:
            if record and record.lines:
                yield record
            record, is_opened = None, True
        record = record or Fields(where)
        if match:
            value = [line[match.end() :].strip()]
            record.lines[match[1]].append(value)
        else:
            value.append(line.strip())
            if not line[0].isspace():
                record.stray_line = record.stray_line or where
    if record and not is_opened:
        raise InputError(
            f"{path} has no line that starts with '{opening:4}- ', as each record of "
            "this format does. Export it again."
        )
    if record:
        yield record
