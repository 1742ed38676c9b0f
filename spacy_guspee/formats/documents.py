"""Read documents from whatever a command is given: files, folders, standard input."""

from collections.abc import Iterator, Sequence

from ..errors import InputError
from ..events.document import Document
from .citations import sifted
from .omissions import Omissions
from .records import PassedOver
from .sources import Inputs, Source, find_sources


def read_documents(
    paths: Inputs, omissions: Omissions | None = None
) -> Iterator[Document]:
    """Stream text, with its mentions where they are given, but never with events.

    omissions: Counts the files and records that give no document, and are no error.
    """
    return _documents(find_sources(paths, False, omissions), omissions)


def read_annotated(paths: Inputs) -> Iterator[Document]:
    """Read `.txt` files with the `.a1` and `.a2`, or the `.ann`, beside each."""
    return _documents(find_sources(paths, annotated=True), None)


def _documents(
    sources: Sequence[Source], omissions: Omissions | None
) -> Iterator[Document]:
    with sifted(sources) as files:
        for where, content in (record for file in files for record in file.records()):
            if isinstance(content, InputError):
                raise content
            if isinstance(content, Document):
                yield content
            elif isinstance(content, PassedOver) and omissions is not None:
                omissions.add(content.reason, where)
