"""Read documents from whatever a command is given: files, folders, standard input."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from ..errors import InputError
from ..events.document import Document
from .files import STDIN, has_suffix
from .folders import find_files
from .readers import BY_SUFFIX, NOT_TEXT, read_records


def read_documents(paths: Iterable[Path]) -> Iterator[Document]:
    """Stream text, with its mentions where they are given, but never with events."""
    return _documents(document_files(paths), annotated=False)


def read_annotated(paths: Iterable[Path]) -> Iterator[Document]:
    """Read `.txt` files with the `.a1` and `.a2`, or the `.ann`, beside each."""
    return _documents(document_files(paths, annotated=True), annotated=True)


def _documents(files: list[Path], annotated: bool) -> Iterator[Document]:
    for file in files:
        for _, content in read_records(file, annotated):
            if isinstance(content, InputError):
                raise content
            if isinstance(content, Document):
                yield content


def document_files(paths: Iterable[Path], annotated: bool = False) -> list[Path]:
    """Return the files to read, in order. Refuse a missing one before any is read."""
    suffixes = [".txt"] if annotated else [".txt", *BY_SUFFIX]
    files = [
        file
        for path in paths
        for file in ([path] if path == STDIN else find_files(path, suffixes))
    ]
    for file in files:
        if has_suffix(file, *NOT_TEXT):
            raise InputError(
                f"{file} is not a kind of text that can be read. Give plain text (for "
                "standoff, the .txt), JSON Lines, PubMed XML, PubTator, BioC or a DocBin."
            )
    return files
