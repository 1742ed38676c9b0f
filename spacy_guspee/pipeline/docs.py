"""Turn documents from files into Docs."""

import re
from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import Any

import numpy as np
from spacy.attrs import IDX, SENT_START
from spacy.language import Language
from spacy.tokens import Doc

from ..errors import InputError
from ..events.document import Document
from ..events.mentions import CHEMICAL_LABELS, FAMILY_LABELS, UNTAGGED, set_mentions
from ..events.storage import set_events
from ..formats.docbin import paper_data

BATCH_SIZE = 32
VISIBLE = re.compile(r"\S")


def make_doc(nlp: Language, document: Document) -> Doc:
    """Tokenize a document, and give the Doc its mentions and events, if it has any."""
    if len(document.text) > nlp.max_length:
        raise InputError(
            f"The document {document.id} has {len(document.text):,} characters, and the "
            f"limit is {nlp.max_length:,}. Split it into sections."
        )
    doc = _tokenized(nlp, document)
    doc.user_data.update(paper_data(document))
    if document.only_labels and _needs_tagger(nlp, document.only_labels):
        doc.user_data[UNTAGGED] = True
    if document.mentions is not None:
        set_mentions(doc, document.mentions)
    if document.events is not None:
        set_events(doc, document.events)
    return doc


def _tokenized(nlp: Language, document: Document) -> Doc:
    """Each section starts a token, and a sentence."""
    text = document.text
    doc = nlp.make_doc(text)
    openings = (VISIBLE.search(text, start, end) for _, start, end in document.sections)
    starts = [opening.start() for opening in openings if opening]
    if not any(starts):
        return doc
    if cuts := sorted({*starts} - {*doc.to_array(IDX).tolist()}):
        pieces = [nlp.make_doc(text[a:b]) for a, b in pairwise([0, *cuts, len(text)])]
        doc = Doc.from_docs(pieces, ensure_whitespace=False)
    marks: Any = doc.to_array(SENT_START)
    marks[np.isin(doc.to_array(IDX), starts)] = 1
    return doc.from_array([SENT_START], marks)


def _needs_tagger(nlp: Language, labels: frozenset[str]) -> bool:
    """A pipeline may have learned, or been told, to take other labels for genes."""
    labels = labels.difference(FAMILY_LABELS, CHEMICAL_LABELS)
    return "guspee_proteins" in nlp.pipe_factories.values() and all(
        labels.isdisjoint(getattr(pipe, "argument_labels", ()))
        for _, pipe in nlp.pipeline
    )


def process(nlp: Language, documents: Iterable[Document]) -> Iterator[tuple[Doc, str]]:
    """Run the pipeline over documents. Yield each Doc with the document's id."""
    pairs = ((make_doc(nlp, document), document.id) for document in documents)
    return nlp.pipe(pairs, as_tuples=True, batch_size=BATCH_SIZE)
