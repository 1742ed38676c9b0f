"""Read documents from whatever a command is given: files, folders, standard input."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from ..errors import InputError
from ..events.document import Document
from .files import STDIN, find_files, has_suffix, read_text
from .jsonl import read_jsonl
from .standoff import read_standoff

# Read as text, these would give events at offsets in markup, or none at all.
NOT_TEXT = (".a1", ".a2", ".ann", ".json", ".xml", ".html", ".pdf", ".docx", ".spacy")


def read_documents(paths: Iterable[Path]) -> Iterator[Document]:
    """Read text, with its mentions where they are given. No `.a2` is opened."""
    files = [
        file
        for path in paths
        for file in ([path] if path == STDIN else find_files(path, [".txt", ".jsonl"]))
    ]
    for file in files:
        if has_suffix(file, *NOT_TEXT):
            raise InputError(
                f"{file} is not plain text or JSON Lines. Give a .txt or .jsonl file."
            )
    return (document for file in files for document in _read_file(file))


def _read_file(file: Path) -> Iterable[Document]:
    if file == STDIN:
        return [Document("stdin", read_text(file))]
    return read_jsonl(file) if has_suffix(file, ".jsonl") else [read_standoff(file)]


def read_annotated(paths: Iterable[Path]) -> Iterator[Document]:
    """Read `.txt` files with the `.a1` and `.a2` beside each."""
    for path in paths:
        for file in find_files(path, [".txt"]):
            for needed in (file.with_suffix(".a1"), file.with_suffix(".a2")):
                if not needed.is_file():
                    raise InputError(
                        f"{needed} is missing. Each annotated .txt needs an .a1 and "
                        "an .a2 beside it, even if they are empty."
                    )
            yield read_standoff(file, file.with_suffix(".a2"))
