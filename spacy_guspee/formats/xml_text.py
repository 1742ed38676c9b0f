"""Stream the records of a PubMed or BioC XML file."""

from collections.abc import Iterator
from pathlib import Path
from typing import IO, Any

from ..errors import InputError
from ..events.document import Document
from .bioc import bioc_element
from .pubmed import pubmed_document
from .records import Deletion, Record, annotated_throughout, attempt

READERS = {
    "PubmedArticle": pubmed_document,
    "BookDocument": pubmed_document,
    "document": bioc_element,
}
DELETIONS = ("DeleteCitation", "DeleteDocument")
COLLECTIONS = ("PubmedArticleSet", "PubmedBookArticleSet", "collection")


def read_xml(path: Path, file: IO[bytes]) -> Iterator[Record]:
    return annotated_throughout(_records(path, file))


def _records(path: Path, file: IO[bytes]) -> Iterator[Record]:
    for element in _elements(path, file):
        where = f"{path}:{element.sourceline}"
        if element.tag in DELETIONS:
            for pmid in element.iterchildren("PMID"):
                yield Record(where, Deletion((pmid.text or "").strip()))
        else:
            yield attempt(where, _document, element)


def _elements(path: Path, file: IO[bytes]) -> Iterator[Any]:
    from lxml import etree

    # Nothing but the file itself is opened: no DTD, and no entity that it declares.
    parser = etree.iterparse(
        file,
        tag=[*READERS, *DELETIONS],
        resolve_entities=False,
        load_dtd=False,
        no_network=True,
    )
    is_empty = True
    try:
        for _, element in parser:
            is_empty = False
            yield element
            element.clear()
            for node in (element, *element.iterancestors()):
                while node.getparent() is not None and node.getprevious() is not None:
                    del node.getparent()[0]
    except etree.XMLSyntaxError as error:
        raise InputError(
            f"{path}:{error.lineno}: not well-formed XML ({error.msg}), so the rest "
            "of the file cannot be read. Mend it, or download it again."
        ) from None
    if is_empty and parser.root.tag not in COLLECTIONS:
        raise InputError(
            f"{path} is XML of another kind (<{parser.root.tag}>). Give PubMed XML or "
            "BioC; PubMed Central offers its articles as BioC."
        )


def _document(where: str, element: Any) -> Document:
    from lxml import etree

    for entity in element.iter(etree.Entity):
        raise InputError(
            f"{where}: the record uses the entity {entity.text}, and declared entities "
            "are never loaded. Write its text in its place."
        )
    return READERS[element.tag](where, element)
