"""PubMed XML: the title and abstract of an article or a book."""

from typing import Any

from ..errors import InputError
from ..events.document import Citation, Document
from .markup import inline_text
from .papers import ABSTRACT, TITLE, Ids, has_retracted_type, paper, year_in
from .records import PassedOver

# The title in English comes first. A whole book has only a BookTitle.
TITLES = ("ArticleTitle", "VernacularTitle", "Book/BookTitle")
DATES = ("Journal/JournalIssue/PubDate/*", "Book/PubDate/*", "ArticleDate/Year")
RETRACTIONS = {"RetractionIn", "RetractedandRepublishedIn", "RetractionOf"}


def pubmed_document(where: str, element: Any) -> Document | PassedOver:
    """Read a PubmedArticle or a BookDocument."""
    is_book = element.tag == "BookDocument"
    record = element if is_book else element.find("MedlineCitation")
    pmid = "" if record is None else record.findtext("PMID", "").strip()
    article = record if is_book or not pmid else record.find("Article")
    if not pmid or article is None:
        raise InputError(
            f"{where}: the record lacks its PMID or its Article. Download it again."
        )
    titles = (inline_text(title) for path in TITLES for title in article.iterfind(path))
    title = next(filter(None, titles), "")
    passages = [(TITLE, title), *((ABSTRACT, t) for t in _abstract(record, article))]
    year = year_in(date.text for path in DATES for date in article.iterfind(path))
    version = record.find("PMID").get("Version", "")
    types = (kind.text or "" for kind in article.iter("PublicationType"))
    links = (link.get("RefType") for link in record.iter("CommentsCorrections"))
    citation = Citation(
        version=int(version[:9]) if version.isdecimal() else 1,
        is_retracted=has_retracted_type(types) or not RETRACTIONS.isdisjoint(links),
    )
    return paper(Ids(pmid), passages, year, citation)


def _abstract(record: Any, article: Any) -> list[str]:
    """Some records have their only English abstract from a publisher or an indexer."""
    others = record.iterchildren("OtherAbstract")
    english = (other for other in others if other.get("Language", "eng") == "eng")
    for abstract in (*article.iterchildren("Abstract"), *english):
        if any(texts := list(map(inline_text, abstract.iterchildren("AbstractText")))):
            return texts
    return []
