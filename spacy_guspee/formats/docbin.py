"""Read the text, ids and mentions of a DocBin. Its parse and events are left behind."""

from collections.abc import Iterator
from pathlib import Path
from typing import IO, Any

from spacy.tokens import Doc

from ..errors import InputError
from ..events.anchors import DocText
from ..events.document import Document, Section
from ..events.mentions import PROTEIN_LABELS, has_given_mentions, read_mentions
from .docbin_stream import stream_docs
from .records import Record, attempt

# Where a Doc may hold its id: in `user_data`, or in an extension such as `doc._.id`.
ID_KEYS = [key for name in ("id", "pmid") for key in (name, ("._.", name, None, None))]
SECTIONS, YEAR = "guspee_sections", "guspee_year"


def paper_data(document: Document) -> dict[str, Any]:
    """Return what a Doc keeps in `user_data`, to be read as the same document again."""
    data = {SECTIONS: tuple(map(tuple, document.sections)), YEAR: document.year}
    return {key: value for key, value in data.items() if value}


def read_docbin(path: Path, file: IO[bytes]) -> Iterator[Record]:
    try:
        for number, doc in enumerate(stream_docs(file), 1):
            yield attempt(f"{path}#{number}", _document, doc)
    except Exception as error:  # spaCy lets through whatever a damaged file causes
        raise InputError(
            f"{path} is not a DocBin ({error!r}). Write one with `guspee parse`."
        ) from None


def id_of(doc: Doc) -> str | None:
    ids = map(doc.user_data.get, ID_KEYS)  # type: ignore[arg-type]
    return next((str(found) for found in ids if found is not None), None)


def _document(where: str, doc: Doc) -> Document:
    source = DocText(doc)
    mentions = read_mentions(source, keep_doc=False)
    is_given = has_given_mentions(doc) or any(
        mention.label.lower() in PROTEIN_LABELS for mention in mentions
    )
    return Document(
        id_of(doc) or Path(where).name,
        source.text,
        mentions if is_given else None,
        sections=[Section(*fields) for fields in doc.user_data.get(SECTIONS, ())],
        year=doc.user_data.get(YEAR),
    )
