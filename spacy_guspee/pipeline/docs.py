"""Turn documents from files into Docs."""

from collections.abc import Iterable, Iterator

from spacy.language import Language
from spacy.tokens import Doc

from ..errors import InputError
from ..events.document import Document
from ..events.mentions import set_mentions
from ..events.storage import set_events

BATCH_SIZE = 32


def make_doc(nlp: Language, document: Document) -> Doc:
    """Tokenize a document, and give the Doc its mentions and events, if it has any."""
    if len(document.text) > nlp.max_length:
        raise InputError(
            f"The document {document.id} has {len(document.text):,} characters, and the "
            f"limit is {nlp.max_length:,}. Split it into sections."
        )
    doc = nlp.make_doc(document.text)
    if document.mentions is not None:
        set_mentions(doc, document.mentions)
    if document.events is not None:
        set_events(doc, document.events)
    return doc


def process(nlp: Language, documents: Iterable[Document]) -> Iterator[tuple[Doc, str]]:
    """Run the pipeline over documents. Yield each Doc with the document's id."""
    pairs = ((make_doc(nlp, document), document.id) for document in documents)
    return nlp.pipe(pairs, as_tuples=True, batch_size=BATCH_SIZE)
