"""Settle from a whole file what it means that one of its documents has no gene mention."""

from collections.abc import Iterable, Iterator
from itertools import chain

from ..events.document import Document
from ..events.mentions import PROTEIN_LABELS
from .records import Record

# A file counts as marking no genes if this much of it marks none.
LOOKAHEAD_DOCUMENTS, LOOKAHEAD_CHARACTERS = 1000, 2_000_000


class DocumentOfCollection(Document):
    """Its format cannot tell "has no mentions" from "was never annotated"."""


def settle_mentions(records: Iterable[Record]) -> Iterator[Record]:
    """In a file with annotations, a document without any has no mentions to find.

    If the file marks no genes, its documents learn which labels it does use.
    """
    records = iter(records)
    held: list[Record] = []
    labels: set[str] = set()
    characters = 0
    try:
        for record in records:
            document = record.content
            if not held and not _is_open(document):
                yield record
                continue
            held.append(record)
            if isinstance(document, Document):
                labels |= _labels(document)
                characters += len(document.text)
            is_far = (
                len(held) == LOOKAHEAD_DOCUMENTS or characters > LOOKAHEAD_CHARACTERS
            )
            if is_far or not labels.isdisjoint(PROTEIN_LABELS):
                break
    except Exception:  # the documents ahead of a break in the file still count
        yield from _settled(held, labels)
        raise
    yield from _settled(chain(held, records), labels)


def _is_open(content: object) -> bool:
    return isinstance(content, DocumentOfCollection) or (
        isinstance(content, Document) and bool(content.mentions)
    )


def _labels(document: Document) -> set[str]:
    return {mention.label.lower() for mention in document.mentions or ()}


def _settled(records: Iterable[Record], labels: set[str]) -> Iterator[Record]:
    marks_genes = not labels.isdisjoint(PROTEIN_LABELS)
    for record in records:
        if isinstance(document := record.content, Document) and _is_open(document):
            if labels:
                document.mentions = document.mentions or []
            if not marks_genes:
                used = frozenset(labels | _labels(document))
                marks_genes = not used.isdisjoint(PROTEIN_LABELS)
                document.only_labels = frozenset() if marks_genes else used
        yield record
