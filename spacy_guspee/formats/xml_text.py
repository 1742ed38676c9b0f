"""Stream the records of a PubMed, JATS or BioC XML file."""

from collections.abc import Iterator
from html.entities import html5
from pathlib import Path
from typing import IO, Any

lazy from lxml import etree

from ..errors import InputError
from ..events.document import Document
from .bioc import bioc_element
from .jats import jats_document
from .markup import tag_of
from .pubmed import pubmed_document
from .records import Deletion, PassedOver, Record, attempt

READERS = {
    "PubmedArticle": pubmed_document,
    "BookDocument": pubmed_document,
    "document": bioc_element,
    "article": jats_document,
}
DELETIONS = ("DeleteCitation", "DeleteDocument")
# "{*}" is any namespace. E-utilities and OAI put an <error> in an article's place.
RECORDS = (*READERS, *DELETIONS, "{*}article", "{*}error")
COLLECTIONS = ("PubmedArticleSet", "PubmedBookArticleSet", "collection")
# The characters that JATS's DTD names: those of HTML, and ISO's Greek letters.
GREEK = "a b g d e z ee th i k l m n x o p r sf s t u ph kh ps oh"
CHARACTERS = html5 | {
    f"{case(name)}gr;": case(chr(code))
    for code, name in enumerate(GREEK.split(), ord("α"))
    for case in (str.lower, str.upper)
}


def read_xml(path: Path, file: IO[bytes]) -> Iterator[Record]:
    for element in _elements(path, file):
        where = f"{path}:{element.sourceline}"
        if element.tag in DELETIONS:
            for pmid in element.iterchildren("PMID"):
                yield Record(where, Deletion((pmid.text or "").strip()))
        else:
            yield attempt(where, _document, element)


def _elements(path: Path, file: IO[bytes]) -> Iterator[Any]:
    # Nothing but the file itself is opened: no DTD, and no entity that it declares.
    parser = etree.iterparse(
        file, tag=RECORDS, resolve_entities=False, load_dtd=False, no_network=True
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
            f"{path} is XML of another kind (<{tag_of(parser.root)}>), or holds no "
            "article. Give PubMed XML, JATS or BioC."
        )


def _document(where: str, element: Any) -> Document | PassedOver:
    tag = tag_of(element)
    if tag == "error":
        message = " ".join("".join(element.itertext()).split())[:200]
        raise InputError(f"{where}: the download holds an error: {message}")
    _write_out_entities(where, element, is_jats=tag == "article")
    return READERS[tag](where, element)


def _write_out_entities(where: str, element: Any, is_jats: bool) -> None:
    if not (entities := list(element.iter(etree.Entity))):
        return
    subset = element.getroottree().docinfo.internalDTD
    declared = {entity.name for entity in subset.iterentities()} if subset else set()
    for entity in entities:
        # All that JATS's DTD names are characters, and a rare one is not worth a paper.
        character = CHARACTERS.get(f"{entity.name};", "\ufffd" if is_jats else None)
        if character is None or entity.name in declared:
            raise InputError(
                f"{where}: the record uses the entity {entity.text}, and declared "
                "entities are never loaded. Write its text in its place."
            )
        entity.tail = character + (entity.tail or "")
    etree.strip_elements(element, etree.Entity, with_tail=False)
