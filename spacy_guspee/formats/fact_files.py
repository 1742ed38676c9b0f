"""The two files that facts are scored from: gold relations, and `extract`'s results."""

from collections import defaultdict
from pathlib import Path

from ..errors import InputError, if_malformed
from ..events.fact_scoring import GoldDocument, Statement
from ..events.relations import read_relation
from .files import numbered_lines, parse_json

GOLD = (
    '{"id": "1", "text": "A binds B.", "entities": ["A", "B"], "relations": '
    '[{"source": "A", "type": "Complex_formation", "target": "B"}]}'
)
RESULT = (
    '{"id": "1", "facts": [{"source": {"text": "A"}, "relation": "binds", '
    '"target": {"text": "B"}}]}'
)


def read_gold(path: Path) -> list[GoldDocument]:
    golds = []
    for where, line in numbered_lines(path):
        with if_malformed(f"{where}: not a document with relations. Expected: {GOLD}"):
            golds.append(gold := GoldDocument.from_json(parse_json(where, line, GOLD)))
            _require_names(gold.text, *gold.entities, *sum(gold.relations, ()))
    return golds


def read_statements(path: Path) -> dict[str, list[Statement]]:
    """Return the facts of each document, without those that it denies."""
    statements: dict[str, list[Statement]] = defaultdict(list)
    for where, line in numbered_lines(path):
        with if_malformed(f"{where}: not a result with facts. Expected: {RESULT}"):
            result = parse_json(where, line, RESULT)
            statements[str(result["id"])] += (
                _statement(
                    where, f["source"]["text"], f["relation"], f["target"]["text"]
                )
                for f in result["facts"]
                if not f.get("negated")
            )
    return dict(statements)


def _statement(where: str, source: str, relation: str, target: str) -> Statement:
    _require_names(source, relation, target)
    try:
        return source, read_relation(relation), target
    except InputError as error:
        raise InputError(f"{where}: {error}.") from None


def _require_names(*values: object) -> None:
    if not all(isinstance(value, str) for value in values):
        raise TypeError
