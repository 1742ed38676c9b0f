"""Documents and findings as compressed JSON, which is safe to open from anyone's folder."""

import json
import zlib
from collections import Counter
from hashlib import blake2b
from typing import Any

from ..events.document import Document, Section
from ..events.flattening import Omission
from ..events.relations import Relation
from ..events.structures import Event, Identifier, Mention
from .evidence import Evidence, Findings

PARTS = ("source", "target", "event", "cue", "site")
RELATION, SENTENCE, *PLACES = map(
    Evidence._fields.index, ("relation", "sentence", *PARTS)
)


def _packed(value: Any) -> bytes:
    return zlib.compress(json.dumps(value, separators=(",", ":")).encode(), level=3)


def _fields(m: Mention) -> list[Any]:
    return [m.text, m.start_char, m.end_char, m.label, m.id, m.identifiers, m.organism]


def _mention(fields: list[Any]) -> Mention:
    text, start, end, label, id_, identifiers, organism = fields
    readings = tuple(map(Identifier._make, identifiers))
    return Mention(text, start, end, label, id_, None, readings, organism)


def _document_fields(document: Document) -> list[Any]:
    """All that the pipeline reads."""
    given = document.mentions
    mentions = None if given is None else list(map(_fields, given))
    labels = sorted(document.only_labels)
    return [
        document.id,
        document.text,
        mentions,
        document.sections,
        document.year,
        labels,
    ]


def digest_of(document: Document) -> bytes:
    content = json.dumps(_document_fields(document)).encode()
    return blake2b(content, digest_size=16).digest()


def pack_document(document: Document) -> bytes:
    return _packed(_document_fields(document))


def unpack_document(data: bytes) -> Document:
    id_, text, mentions, sections, year, labels = json.loads(zlib.decompress(data))
    return Document(
        id_,
        text,
        mentions and list(map(_mention, mentions)),
        sections=list(map(Section._make, sections)),
        year=year,
        only_labels=frozenset(labels),
    )


def pack_findings(findings: Findings) -> bytes:
    """Mentions and sentences are written once, and stand for their numbers."""
    mentions: dict[Mention | None, int] = {None: 0}
    sentences: dict[str, int] = {}

    def part(value: Event | Mention | None) -> Any:
        if not isinstance(value, Event):
            return mentions.setdefault(value, len(mentions))
        arguments = [(role, part(filler)) for role, filler in value.arguments]
        marks = value.score, value.negated, value.speculated
        return [value.type, part(value.trigger), arguments, *marks]

    items = [
        item._asdict()
        | {name: part(getattr(item, name)) for name in PARTS}
        | {"sentence": sentences.setdefault(item.sentence, len(sentences))}
        for item in findings.evidence
    ]
    listed = [_fields(mention) for mention in mentions if mention]
    rows = [list(item.values()) for item in items]
    return _packed([listed, list(sentences), rows, findings.omitted])


def unpack_findings(data: bytes) -> Findings:
    listed, sentences, rows, omitted = json.loads(zlib.decompress(data))
    mentions = [None, *map(_mention, listed)]

    def part(value: Any) -> Any:
        if isinstance(value, int):
            return mentions[value]
        name, trigger, arguments, *marks = value
        fillers = tuple((role, part(filler)) for role, filler in arguments)
        return Event(name, part(trigger), fillers, *marks)

    for row in rows:
        for place in PLACES:
            row[place] = part(row[place])
        row[RELATION], row[SENTENCE] = (
            Relation(*row[RELATION]),
            sentences[row[SENTENCE]],
        )
    counts = Counter({Omission(why): count for why, count in omitted.items()})
    return Findings(list(map(Evidence._make, rows)), counts)
