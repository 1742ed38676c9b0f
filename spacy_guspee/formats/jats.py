"""JATS, the XML of PubMed Central: an article's title, abstracts, body and captions."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ..errors import InputError
from ..events.document import Citation, Document
from .files import stem_of
from .markup import inline_text, tag_of
from .papers import (
    ABSTRACT,
    FIGURE,
    OTHER,
    REFERENCES,
    SUPPLEMENT,
    TABLE,
    TITLE,
    Ids,
    Passage,
    paper,
    section_name,
    year_in,
)
from .records import PassedOver

# Not the reviews and replies in `sub-article`, nor the rest of the back matter.
BODY = ("body", "back/sec", "back/app-group", "floats-group", "floats-wrap")
NAMED_BY_TAG = {
    "fig": FIGURE, "fig-group": FIGURE, "table-wrap": TABLE, "table-wrap-group": TABLE,
    "supplementary-material": SUPPLEMENT, "app": SUPPLEMENT,
}  # fmt: skip
LEFT_OUT = {
    "ref-list", "citation", "element-citation", "mixed-citation", "nlm-citation", "ack",
    "table", "array", "fn-group", "glossary", "permissions", "sec-meta", "kwd-group",
    "media",
}  # fmt: skip
# What a paragraph may hold that is no part of its sentences.
BLOCKS = {*NAMED_BY_TAG, *LEFT_OUT, "list", "def-list", "boxed-text", "disp-quote"}
RETRACTIONS = {"retraction", "retraction-forward", "retracted-article"}
# As in PubMed, the date of the issue comes before that of going online.
DATE_TYPES = ("ppub", "collection", "epub-ppub", "pub", "epub")


def jats_document(where: str, article: Any) -> Document | PassedOver:
    if article.tag != "article":  # PMC's OAI service puts JATS in a namespace
        for element in article.iter("{*}*"):
            element.tag = tag_of(element)
    if (meta := article.find("front/article-meta")) is None:
        raise InputError(
            f"{where}: this <article> has no <article-meta>, so it is HTML or XML of "
            "another kind than JATS. Download the article's XML from PubMed Central."
        )
    passages = [
        (TITLE, inline_text(title))
        for tag in ("article-title", "subtitle")
        for title in meta.iterfind(f"title-group/{tag}")
    ]
    for abstract in meta.iterchildren("abstract"):
        passages += ((ABSTRACT, text) for _, text in _passages(abstract, ABSTRACT))
    body = [
        passage
        for path in BODY
        for part in article.iterfind(path)
        for passage in _passages(part, OTHER)
    ]
    links = (link.get("related-article-type") for link in meta.iter("related-article"))
    citation = Citation(
        is_full_text=bool(body),
        is_retracted=not RETRACTIONS.isdisjoint([article.get("article-type"), *links]),
    )
    return paper(_ids(where, meta), passages + body, _year(meta), citation)


def _passages(element: Any, name: str) -> Iterator[Passage]:
    """name: That of the section around the element. A subsection keeps it."""
    if element.tag == "sec":
        headings = map(inline_text, element.iterchildren("title"))
        own = section_name(*headings, element.get("sec-type", ""))
        name = own if name == OTHER or own == REFERENCES else name
    name = NAMED_BY_TAG.get(element.tag, name)
    if name == REFERENCES or element.tag in LEFT_OUT:
        return
    is_text = element.tag in ("p", "title")
    if is_text:
        yield name, inline_text(element, BLOCKS)
    for child in _blocks_in(element) if is_text else element:
        yield from _passages(child, name)


def _blocks_in(element: Any) -> Iterator[Any]:
    for child in element:
        yield from [child] if child.tag in BLOCKS else _blocks_in(child)


def _ids(where: str, meta: Any) -> Ids:
    given = {
        element.get("pub-id-type"): (element.text or "").strip()
        for element in reversed(meta.findall("article-id"))
    }
    is_whole_file = meta.getparent().getparent().getparent() is None
    return Ids(
        given.get("pmid", ""),
        given.get("pmcid") or given.get("pmc", ""),
        given.get("doi", ""),
        stem_of(Path(where.rpartition(":")[0])) if is_whole_file else Path(where).name,
    )


def _year(meta: Any) -> int | None:
    years = {
        date.get("pub-type") or date.get("date-type"): date.findtext("year")
        for date in meta.iterchildren("pub-date")
    }
    return year_in([*map(years.get, DATE_TYPES), *years.values()])
