"""Write mentions, events and facts as JSON Lines, one document a line."""

import json
from collections.abc import Sequence
from typing import Any

from ..events.structures import Event, Mention, TextFact


def format_jsonl(
    id_: str,
    events: Sequence[Event],
    mentions: Sequence[Mention],
    facts: Sequence[TextFact],
) -> str:
    line = {
        "id": id_,
        "events": list(map(_event, events)),
        "mentions": list(map(_entity, mentions)),
        "facts": list(map(_fact, facts)),
    }
    return json.dumps(line, check_circular=False) + "\n"


def _fact(fact: TextFact) -> dict[str, Any]:
    return {
        "source": _entity(fact.source),
        "relation": fact.relation,
        "target": _entity(fact.target),
        "score": round(fact.score, 4),
        "negated": fact.negated,
        "speculated": fact.speculated,
        "site": fact.site and _mention(fact.site),
        "trigger": fact.trigger and _mention(fact.trigger),
    }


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
        "identifiers": [{"id": id_, "name": name} for id_, name in mention.identifiers],
        "organism": mention.organism,
    }
