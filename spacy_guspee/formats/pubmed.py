"""PubMed XML: the title and abstract of an article or a book."""

import re
from typing import Any

from ..errors import InputError
from ..events.document import Document

# The title in English comes first. A whole book has only a BookTitle.
TITLES = ("ArticleTitle", "VernacularTitle", "Book/BookTitle")


def pubmed_document(where: str, element: Any) -> Document:
    """Read a PubmedArticle or a BookDocument."""
    is_book = element.tag == "BookDocument"
    pmid = element.findtext("PMID" if is_book else "MedlineCitation/PMID", "").strip()
    article = element if is_book else element.find("MedlineCitation/Article")
    if not pmid or article is None:
        raise InputError(
            f"{where}: the record lacks its PMID or its Article. Download it again."
        )
    titles = (_text(title) for path in TITLES for title in article.iterfind(path))
    sections = map(_text, article.iterfind("Abstract/AbstractText"))
    title = next(filter(None, titles), "")
    return Document(pmid, "\n".join(filter(None, [title, *sections])))


def _text(element: Any) -> str:
    """Keep the words of inline markup, and drop the indentation of the XML."""
    lines = re.split(r"[\r\n]", "".join(element.itertext()))
    return " ".join(filter(None, map(str.strip, lines)))
