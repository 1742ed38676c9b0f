"""Give a Doc its entity mentions, and read them back."""

from collections.abc import Container, Iterable
from itertools import pairwise
from typing import Any

from spacy.tokens import Doc, Span

from ..errors import InputError
from .anchors import DocText, has_records, read_records, write_records
from .records import Reader, mention_records
from .structures import Mention

MENTIONS = "guspee_mentions"
PROTEIN, FAMILY, CHEMICAL = "Protein", "Family", "Chemical"
# In `user_data`: the given mentions are of other things, so genes are yet to be tagged.
UNTAGGED = "guspee_untagged"
# ChemProt and DrugProt say in the label whether a gene could be given an identifier.
GENE_LABELS = ("gene", "gene-y", "gene-n")
# Compared without regard to case.
PROTEIN_LABELS = (
    "protein",
    *GENE_LABELS,
    "gene_or_gene_product",
    "gene_or_geneproduct",
    "geneorgeneproduct",
    "ggp",
    "dna",
    "rna",
)
FAMILY_LABELS = ("family", "familyname", "protein_family", "complex")
CHEMICAL_LABELS = ("chemical", "simple_chemical", "chemicalentity", "drug")
ENTITY_TYPES = {
    **dict.fromkeys(PROTEIN_LABELS, PROTEIN),
    **dict.fromkeys(FAMILY_LABELS, FAMILY),
    **dict.fromkeys(CHEMICAL_LABELS, CHEMICAL),
}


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
    checked = []
    for given in mentions:
        start, end, label, id_ = _fields(given)
        if not 0 <= start < end <= len(source.text) or source.text[start:end].isspace():
            raise InputError(
                f"The mention at {start}-{end} covers no text in a Doc of "
                f"{len(source.text)} characters. Give character offsets, start first."
            )
        own = (given.identifiers, given.organism) if isinstance(given, Mention) else ()
        checked.append(
            Mention(source.text[start:end], start, end, label, id_, None, *own)
        )
    write_records(source.doc, MENTIONS, mention_records(source.starts, checked))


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


def read_mentions(
    source: DocText, spans_key: str | None = None, *, keep_doc: bool = True
) -> list[Mention]:
    """Return the mentions from `set_mentions`, else the span group, else `doc.ents`."""
    doc, text = source.doc, source.text
    owner = doc if keep_doc else None
    if records := read_records(doc, MENTIONS):
        mentions = Reader(text, records, owner).mentions()
    else:
        spans = doc.spans.get(spans_key, doc.ents)
        mentions = [
            Mention(text[start:end], start, end, label, id_, owner)
            for start, end, label, id_ in map(_fields, spans)
            if text[start:end].strip()
        ]
    if all(a.start_char < b.start_char for a, b in pairwise(mentions)):
        return mentions
    return sorted(dict.fromkeys(mentions), key=lambda m: (m.start_char, -m.end_char))


def entity_type(label: str) -> str:
    """Corpora and taggers call proteins, families and chemicals by many labels."""
    return ENTITY_TYPES.get(label.lower(), label)


def label_set(labels: Iterable[str]) -> set[str]:
    """Read `labels`, where "gene", "family" and "chemical" stand for all their spellings."""
    found = {label.lower() for label in labels}
    spellings = GENE_LABELS, FAMILY_LABELS, CHEMICAL_LABELS
    return found.union(*(own for own in spellings if own[0] in found))


def with_labels(mentions: Iterable[Mention], labels: Container[str]) -> list[Mention]:
    """labels: In lower case."""
    return [mention for mention in mentions if mention.label.lower() in labels]
