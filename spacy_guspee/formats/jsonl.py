"""JSON Lines: one document a line, text in and events out."""

import json
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from ..errors import InputError
from ..events.document import Document
from ..events.structures import Event, Mention
from .files import json_lines

EXAMPLE = '{"id": "1", "text": "IL-10 inhibits RFLAT."}'


def read_jsonl(path: Path) -> Iterator[Document]:
    for where, value in json_lines(path, EXAMPLE):
        if not isinstance(value, dict) or not isinstance(value.get("text"), str):
            raise InputError(f'{where}: a document needs a "text". Expected: {EXAMPLE}')
        id_ = value.get("id", value.get("pmid", Path(where).name))
        yield Document(str(id_), value["text"])


def format_jsonl(id_: str, events: Sequence[Event]) -> str:
    return json.dumps({"id": id_, "events": list(map(_event, events))}) + "\n"


def _event(event: Event) -> dict[str, Any]:
    return {
        "type": event.type,
        "trigger": _mention(event.trigger),
        "score": round(event.score, 4),
        "negated": event.negated,
        "speculated": event.speculated,
        "arguments": [
            {"role": role, "event": _event(value)}
            if isinstance(value, Event)
            else {"role": role, "mention": _entity(value)}
            for role, value in event.arguments
        ],
    }


def _mention(mention: Mention) -> dict[str, Any]:
    return {"text": mention.text, "start": mention.start_char, "end": mention.end_char}


def _entity(mention: Mention) -> dict[str, Any]:
    return {
        **_mention(mention),
        "label": mention.label,
        "id": mention.id,
        "identifiers": [identifier._asdict() for identifier in mention.identifiers],
    }
