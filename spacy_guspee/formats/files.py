"""Read input files."""

import codecs
import gzip
import json
import os
import sqlite3
import sys
import zlib
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from io import BufferedReader, StringIO, TextIOWrapper
from pathlib import Path
from typing import IO, Any

from ..errors import InputError

STDIN = Path("-")


@contextmanager
def open_bytes(path: Path) -> Iterator[BufferedReader]:
    """Open a file, gzipped or not, or standard input."""
    try:
        if path == STDIN:
            with open(sys.stdin.fileno(), "rb", closefd=False) as file:
                yield file
        else:
            opener: Any = gzip.open if path.suffix.lower() == ".gz" else open
            with opener(path, "rb") as file:
                yield file
    except UnicodeDecodeError as error:
        raise InputError(f"{path} is not UTF-8 ({error}). Save it as UTF-8.") from None
    except (OSError, EOFError, zlib.error) as error:
        raise InputError(f"Cannot read {path}: {error}") from None


def as_text(file: IO[bytes], errors: str = "strict") -> IO[str]:
    """Decode UTF-8 with its line ends untouched, so that offsets hold."""
    return TextIOWrapper(file, "utf-8-sig", errors, newline="")


@contextmanager
def open_text(path: Path) -> Iterator[IO[str]]:
    with open_bytes(path) as file, as_text(file) as text:
        yield text


def read_text(path: Path) -> str:
    with open_text(path) as file:
        return file.read()


def numbered_lines(path: Path) -> Iterator[tuple[str, str]]:
    """Yield `file:line` and the line, for each line that is not blank."""
    with open_text(path) as file:
        yield from number_lines(path, file)


def spreadsheet_lines(path: Path) -> Iterator[tuple[str, str]]:
    """Excel saves text as UTF-16, or in the code page of Windows, unless it is told."""
    with open_bytes(path) as file:
        data = file.read()
    is_wide = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    try:
        text = data.decode("utf-16" if is_wide else "utf-8-sig")
    except UnicodeDecodeError:
        text = data.decode("cp1252", "replace")
    return number_lines(path, StringIO(text, newline=""))


def number_lines(path: Path, lines: Iterable[str]) -> Iterator[tuple[str, str]]:
    for number, line in enumerate(lines, 1):
        # Files joined with `cat` have a byte order mark where each one starts.
        if (line := line.lstrip("\ufeff")).strip():
            yield f"{path}:{number}", line.rstrip("\r\n")


def parse_json(where: str, text: str, example: str) -> Any:
    try:
        return json.loads(text)
    except (ValueError, RecursionError) as error:
        raise InputError(
            f"{where}: not valid JSON ({error}). Expected: {example}"
        ) from None


@contextmanager
def sorting_on_disk(what: str) -> Iterator[sqlite3.Connection]:
    """SQLite unlinks a database without a name as it opens it."""
    try:
        with closing(sqlite3.connect("")) as database:
            yield database
    except sqlite3.OperationalError as error:
        raise InputError(
            f"Cannot sort the {what} in a temporary file ({error}). Set TMPDIR to "
            "a folder with more room."
        ) from None


def is_stream(path: Path) -> bool:
    """Tell a pipe or a device, which can be neither replaced nor read twice."""
    return path.exists() and not path.is_file() and not path.is_dir()


def has_suffix(path: Path, *suffixes: str) -> bool:
    return path.name.lower().removesuffix(".gz").endswith(suffixes)


def stem_of(path: Path) -> str:
    """Return "a.v2" for "a.v2.txt" and for "a.v2.txt.gz"."""
    return Path(path.stem).stem if path.suffix.lower() == ".gz" else path.stem


def file_beside(path: Path, suffix: str) -> Path | None:
    """Find the file of the same stem with another suffix, gzipped or not."""
    start = os.path.join(path.parent, stem_of(path))
    for ending in (suffix, f"{suffix}.gz"):
        for name in (start + ending, start + ending.upper()):
            if os.access(name, os.F_OK) and os.path.isfile(name):  # quick to say no
                return Path(name)
    return None
