"""The project's own database format: JSON Lines, one event or flat fact a line."""

import json
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from ..errors import InputError
from ..events.relations import read_relation
from ..events.structures import MAX_DEPTH
from .facts import Fact, count_readings, sorted_fact, with_inner_facts
from .relations import flat_fact

EXAMPLE = '{"type": "Phosphorylation", "Theme": "STAT1"}'
FLAT_EXAMPLE = '{"source": "AKT1", "relation": "inhibits", "target": "GSK3B"}'
FLAT_KEYS = ("source", "relation", "target")
MAX_READINGS = 256
MAX_ARGUMENTS = 64


def read_events(values: Iterable[tuple[str, Any]]) -> Iterator[list[Fact]]:
    for where, value in values:
        if not isinstance(value, dict):
            yield [_checked_fact(where, value)]
            continue
        fields = {key.strip().lower(): item for key, item in value.items()}
        if "type" not in fields and not fields.keys().isdisjoint(FLAT_KEYS):
            fact = _flat_fact(where, fields)
        else:
            event = {k: v for k, v in value.items() if k.strip().lower() != "documents"}
            fact = _checked_fact(where, event)
        yield [fact._replace(documents=_documents(where, fields.get("documents")))]


def _flat_fact(where: str, fields: dict[str, Any]) -> Fact:
    for key in FLAT_KEYS:
        if not _is_name(fields.get(key)):
            raise InputError(f'{where}: "{key}" must be a name, as in {FLAT_EXAMPLE}')
    try:
        relation = read_relation(fields["relation"])
    except InputError as error:
        raise InputError(f"{where}: {error}.") from None
    return flat_fact(fields["source"], relation, fields["target"])


def _documents(where: str, value: Any) -> tuple[str, ...]:
    ids = [] if value is None else _as_list(value)
    if not all(_is_name(id_) or type(id_) is int for id_ in ids):
        raise InputError(f'{where}: "documents" must be a list of ids: ["8524413"]')
    return tuple(sorted({str(id_).strip() for id_ in ids}))


def _checked_fact(where: str, value: Any) -> Fact:
    try:
        fact = _fact(value, depth=1)
        if (
            sum(len(part.arguments) for part in with_inner_facts([fact]))
            > MAX_ARGUMENTS
        ):
            raise InputError(f"the event has more than {MAX_ARGUMENTS} arguments")
        if count_readings(fact) > MAX_READINGS:
            raise InputError(f"its open types allow more than {MAX_READINGS} readings")
    except InputError as error:
        raise InputError(
            f"{where}: {error}. Write one event a line: {EXAMPLE}"
        ) from None
    return fact


def _fact(value: Any, depth: int) -> Fact:
    if depth > MAX_DEPTH:
        raise InputError(f"events nest more than {MAX_DEPTH} deep")
    if not isinstance(value, dict):
        raise InputError("this is not a JSON object")
    type_key = next((key for key in value if key.strip().lower() == "type"), None)
    types = _as_list(value.get(type_key))
    if not types or not all(map(_is_name, types)):
        raise InputError('"type" must be an event type, or a list of them')
    arguments: list[tuple[str, str | Fact]] = []
    for role, fillers in value.items():
        if role == type_key:
            continue
        for filler in _as_list(fillers):
            if isinstance(filler, dict):
                arguments.append((role, _fact(filler, depth + 1)))
            elif _is_name(filler):
                arguments.append((role, filler))
            else:
                raise InputError(
                    f'"{role}" must be a name, an event or a list of those'
                )
    if depth == 1 and not arguments:
        raise InputError("the event has no argument")
    return sorted_fact(types, arguments)


def _as_list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


def _is_name(value: Any) -> bool:
    return isinstance(value, str) and bool(value.strip())


def write_database(facts: Iterable[Fact], path: Path) -> int:
    """Write a sorted set, so that no order or count tells where a fact came from.

    RETURNS: The number of lines.
    """
    lines = {
        json.dumps(_as_json(fact), ensure_ascii=False) + "\n"
        for fact in with_inner_facts(facts)
        if fact.arguments
    }
    path.write_text("".join(sorted(lines)), "utf8")
    return len(lines)


def _as_json(fact: Fact) -> dict[str, Any]:
    fields: dict[str, list[Any]] = {"type": list(fact.types)}
    for role, value in fact.arguments:
        filler = _as_json(value) if isinstance(value, Fact) else value
        fields.setdefault(role, []).append(filler)
    return {key: items if len(items) > 1 else items[0] for key, items in fields.items()}
