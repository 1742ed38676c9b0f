"""Find and read input files."""

import gzip
import json
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

from ..errors import InputError

STDIN = Path("-")


@contextmanager
def _opened(path: Path) -> Iterator[IO[str]]:
    """Open UTF-8 text with its line ends untouched, so that offsets hold."""
    opener: Any = gzip.open if path.suffix == ".gz" else open
    source = sys.stdin.fileno() if path == STDIN else path
    try:
        with opener(source, "rt", encoding="utf-8-sig", newline="") as file:
            yield file
    except UnicodeDecodeError as error:
        raise InputError(f"{path} is not UTF-8 ({error}). Save it as UTF-8.") from None
    except (OSError, EOFError) as error:
        raise InputError(f"Cannot read {path}: {error}") from None


def read_text(path: Path) -> str:
    with _opened(path) as file:
        return file.read()


def numbered_lines(path: Path) -> Iterator[tuple[str, str]]:
    """Yield `file:line` and the line, for each line that is not blank."""
    with _opened(path) as file:
        for number, line in enumerate(file, 1):
            if line.strip():
                yield f"{path}:{number}", line.rstrip("\r\n")


def parse_json(where: str, text: str, example: str) -> Any:
    try:
        return json.loads(text)
    except (ValueError, RecursionError) as error:
        raise InputError(
            f"{where}: not valid JSON ({error}). Expected: {example}"
        ) from None


def json_lines(path: Path, example: str) -> Iterator[tuple[str, Any]]:
    for where, line in numbered_lines(path):
        yield where, parse_json(where, line, example)


def has_suffix(path: Path, *suffixes: str) -> bool:
    return path.name.lower().removesuffix(".gz").endswith(suffixes)


def find_files(path: Path, suffixes: Sequence[str]) -> list[Path]:
    """Return the file itself, or a folder's files of the given kinds, sorted."""
    if not path.exists():
        raise InputError(f"{path} does not exist. Check the path.")
    if not path.is_dir():
        return [path]
    files = sorted(
        file
        for file in path.iterdir()
        if file.is_file() and has_suffix(file, *suffixes) and file.name[0] != "."
    )
    if not files:
        raise InputError(
            f"{path} holds no {' or '.join(suffixes)} file. "
            "Name the folder that holds the files themselves."
        )
    return files
