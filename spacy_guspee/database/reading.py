"""Read databases in any of their formats, which are told apart by content."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from importlib.util import find_spec
from pathlib import Path
from typing import Any, NamedTuple

from ..collector import collector_paused
from ..errors import InputError
from ..formats.files import has_suffix, numbered_lines, open_text, parse_json
from ..formats.json_stream import JsonStream
from ..formats.tables import TABLE_SUFFIXES, find_data_files
from . import indra
from .facts import Fact, merged
from .jsonl import EXAMPLE, read_events
from .relations import Outcome
from .spelling import with_one_spelling
from .tables import open_table
lazy from .biopax import read_biopax

SUFFIXES = (".jsonl", ".json", ".sif", ".owl", ".xml", ".rdf", *TABLE_SUFFIXES)
OWN_FORMAT = "JSON Lines"
OPENING = 2**16  # characters that tell the format; a JSON array may be one long line
BEL = re.compile(
    r"^(SET (DOCUMENT \w+|\w+) ?=|DEFINE (NAMESPACE|ANNOTATION) "
    r"|(\w+\()*(p|r|g|a|bp|\w+Abundance)\(\w+:)",
    re.MULTILINE,
)


@dataclass
class Tally:
    """What the files of one format held. `rows` includes the skipped ones."""

    files: int = 0
    rows: int = 0
    skipped: Counter[str] = field(default_factory=Counter)


class Survey(NamedTuple):
    facts: list[Fact]
    formats: dict[str, Tally]


def read_database(paths: Iterable[Path]) -> list[Fact]:
    """Read the distinct facts of files and folders."""
    return survey_database(paths).facts


@collector_paused()
def survey_database(paths: Iterable[Path]) -> Survey:
    """Read the distinct facts, and count each format's files, rows and skipped rows."""
    own: set[Fact] = set()
    mapped: set[Fact] = set()
    tallies: dict[str, Tally] = defaultdict(Tally)
    files = list(find_data_files(paths, SUFFIXES))
    for file in files:
        name, outcomes = _open(file)
        tally = tallies[name]
        tally.files += 1
        for outcome in outcomes:
            tally.rows += 1
            if isinstance(outcome, str):
                tally.skipped[outcome] += 1
            else:
                (own if name == OWN_FORMAT else mapped).update(outcome)
    skipped = sum((tally.skipped for tally in tallies.values()), Counter[str]())
    if not (own or mapped) and tallies.keys() - {OWN_FORMAT}:
        reasons = "; ".join(f"{why} ({n})" for why, n in skipped.most_common(3))
        cause = f"every row was skipped: {reasons}" if skipped else "it has no rows"
        raise InputError(
            f"{files[0]}{' with the other files' * (len(files) > 1)} gives no fact, as {cause}. "
            "Give a file of interactions between proteins."
        )
    facts = merged(with_one_spelling(own) | mapped)
    return Survey(facts, dict(tallies))


def _open(path: Path) -> tuple[str, Iterable[Outcome]]:
    with open_text(path) as text:
        opening = text.read(OPENING).lstrip()
    if re.fullmatch(r"\[\s*]\s*", opening):
        return "INDRA", []
    if not opening and not has_suffix(path, ".jsonl"):
        raise InputError(f"{path} is empty. Download or export it again.")
    if opening.startswith("<"):
        return "BioPAX", _read_xml(path)
    if re.match(r"\[\s*(\{|$)", opening):
        return _open_array(path)
    if opening.startswith("{") or has_suffix(path, ".jsonl", ".json"):
        return _open_json(path)
    if BEL.search(opening):
        raise InputError(
            f"{path} is BEL, which is not read. Convert it to INDRA JSON with "
            "indra.sources.bel, or to SIF."
        )
    return open_table(path)


def _read_xml(path: Path) -> Iterator[Outcome]:
    if find_spec("pybiopax") is None:
        raise InputError(
            f"{path} is XML, and reading BioPAX needs pybiopax. "
            'Run `pip install "spacy-guspee[biopax]"`.'
        )
    return read_biopax(path)


def _open_array(path: Path) -> tuple[str, Iterable[Outcome]]:
    if any(indra.is_statement(value) for _, value in _json_values(path)):
        return "INDRA", indra.read_indra(_json_values(path))
    return OWN_FORMAT, read_events(_json_values(path))


def _open_json(path: Path) -> tuple[str, Iterable[Outcome]]:
    # The reader of the project's own format says more about a broken first line.
    with suppress(InputError, StopIteration):
        _, first = next(_json_values(path))
        if indra.is_statement(first):
            return "INDRA", indra.read_indra(_json_values(path))
        if isinstance(first, dict) and "$schema" in first:
            return "JSON Schema", ["a schema, with no statements"]
    lines = numbered_lines(path)
    return OWN_FORMAT, read_events((at, parse_json(at, t, EXAMPLE)) for at, t in lines)


def _json_values(path: Path) -> Iterator[tuple[str, Any]]:
    with open_text(path) as text:
        values = JsonStream(path, "", text).members(["statements"])
        for number, value in enumerate(values, 1):
            yield f"{path}, statement {number}", value
