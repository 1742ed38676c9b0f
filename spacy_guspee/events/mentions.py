"""Give a Doc its entity mentions, and read them back."""

from bisect import bisect_right
from collections.abc import Container, Iterable
from typing import Any

from spacy.tokens import Doc, Span

from ..errors import InputError
from .anchors import DocText, Record, has_records, read_records, write_records
from .structures import Identifier, Mention

MENTIONS = "guspee_mentions"
PROTEIN = "Protein"
# Compared without regard to case.
PROTEIN_LABELS = (
    "protein",
    "gene",
    "gene_or_gene_product",
    "gene_or_geneproduct",
    "geneorgeneproduct",
    "ggp",
    "dna",
    "rna",
)


def set_mentions(doc: Doc, mentions: Iterable[Mention | Span | tuple[Any, ...]]) -> Doc:
    """Give a Doc its entity mentions, in place of its span groups and `doc.ents`.

    mentions: Each is `(start_char, end_char)`, optionally followed by a label
        (default "Protein") and an id; or a Span or Mention.
    RETURNS: The same Doc.
    """
    store_mentions(DocText(doc), mentions)
    return doc


def store_mentions(
    source: DocText, mentions: Iterable[Mention | Span | tuple[Any, ...]]
) -> None:
    records: dict[int, list[Record]] = {}
    for given in mentions:
        start, end, label, id_ = _fields(given)
        if not 0 <= start < end <= len(source.text) or source.text[start:end].isspace():
            raise InputError(
                f"The mention at {start}-{end} covers no text in a Doc of "
                f"{len(source.text)} characters. Give character offsets, start first."
            )
        offset = source.starts[bisect_right(source.starts, start) - 1]
        identifiers = given.identifiers if isinstance(given, Mention) else ()
        mention = Mention(
            source.text[start:end], start, end, label, id_, None, identifiers
        )
        record = mention_record(mention, offset)
        records.setdefault(offset, []).append(record)
    write_records(source.doc, MENTIONS, records)


def mention_record(mention: Mention, offset: int) -> Record:
    identifiers = tuple(map(tuple, mention.identifiers))
    shift = mention.start_char - offset
    return shift, mention.text, mention.label, mention.id, identifiers


def recorded_mention(source: DocText, offset: int, record: Record) -> Mention | None:
    """Return None if the text differs: `as_doc` copies records outside its span too."""
    shift, text, label, id_, stored = record
    start = offset + shift
    if start < 0 or not source.text.startswith(text, start):
        return None
    identifiers = tuple(map(Identifier._make, stored)) if stored else ()
    return Mention(text, start, start + len(text), label, id_, source.doc, identifiers)


def get_mentions(doc: Doc, spans_key: str | None = None) -> list[Mention]:
    """Return a Doc's mentions of every label, in text order."""
    return read_mentions(DocText(doc), spans_key)


def _fields(given: Mention | Span | tuple[Any, ...]) -> tuple[int, int, str, Any]:
    if isinstance(given, Span):
        return (
            given.start_char,
            given.end_char,
            given.label_ or PROTEIN,
            _span_id(given),
        )
    if isinstance(given, Mention):
        return given.start_char, given.end_char, given.label, given.id
    if not isinstance(given, tuple | list) or not 2 <= len(given) <= 4:
        raise InputError(
            f"{given!r} is not a mention. Give (start_char, end_char), optionally "
            "followed by a label and an id."
        )
    defaults: list[Any] = [PROTEIN, None]
    start, end, label, id_ = [*given, *defaults[len(given) - 2 :]]
    return int(start), int(end), label, id_


def _span_id(span: Span) -> str | None:
    return span.id_ or span.kb_id_ or None


def has_given_mentions(doc: Doc, spans_key: str | None = None) -> bool:
    """Tell whether mentions were set, even if there are none."""
    return spans_key in doc.spans or has_records(doc, MENTIONS)


def read_mentions(source: DocText, spans_key: str | None = None) -> list[Mention]:
    """Return the mentions from `set_mentions`, else the span group, else `doc.ents`."""
    doc, text = source.doc, source.text
    records = list(read_records(doc, MENTIONS))
    if records or has_records(doc, MENTIONS):
        mentions = [
            mention
            for offset, _, record in records
            if (mention := recorded_mention(source, offset, record))
        ]
    else:
        spans = doc.spans.get(spans_key, doc.ents)
        mentions = [
            Mention(text[start:end], start, end, label, id_, doc)
            for start, end, label, id_ in map(_fields, spans)
            if text[start:end].strip()
        ]
    return sorted(dict.fromkeys(mentions), key=lambda m: (m.start_char, -m.end_char))


def with_labels(mentions: Iterable[Mention], labels: Container[str]) -> list[Mention]:
    """labels: In lower case."""
    return [mention for mention in mentions if mention.label.lower() in labels]
