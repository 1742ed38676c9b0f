"""Write events as JSON Lines, one document a line."""

import json
from collections.abc import Sequence
from typing import Any

from ..events.structures import Event, Mention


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
