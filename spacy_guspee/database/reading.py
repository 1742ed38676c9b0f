"""Read databases in any of their formats, which are told apart by content."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from importlib.util import find_spec
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from ..errors import InputError
from ..formats.files import (
    has_suffix,
    json_lines,
    numbered_lines,
    parse_json,
    read_text,
)
from ..formats.tables import (
    TABLE_SUFFIXES,
    Header,
    Shape,
    find_data_files,
    is_date,
    read_table,
)
from . import indra, sif, signor, trrust
from .facts import Fact, written_names
from .jsonl import read_jsonl
from .relations import Outcome
from .spelling import with_one_spelling

SUFFIXES = (".jsonl", ".json", ".sif", ".owl", ".xml", ".rdf", *TABLE_SUFFIXES)
OWN_FORMAT = "JSON Lines"
DATE = "a gene symbol that a spreadsheet turned into a date, such as 2-Sep"
LAYOUTS: dict[str, Header | Shape] = {
    "SIGNOR": signor.LAYOUT,
    "SIGNOR members": signor.MEMBERS_LAYOUT,
    "extended SIF": sif.EXTENDED_LAYOUT,
    "SIF": sif.LAYOUT,
    "TRRUST": trrust.LAYOUT,
}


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


def survey_database(paths: Iterable[Path]) -> Survey:
    """Read the distinct facts, and count each format's files, rows and skipped rows."""
    own: set[Fact] = set()
    mapped: set[Fact] = set()
    tallies: dict[str, Tally] = defaultdict(Tally)
    for file in find_data_files(paths, SUFFIXES):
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
            f"The database gives no fact, as {cause}. "
            "Give a file of interactions between proteins."
        )
    return Survey(sorted(with_one_spelling(own) | mapped, key=repr), dict(tallies))


def _open(path: Path) -> tuple[str, Iterable[Outcome]]:
    first = next(numbered_lines(path), ("", ""))[1].lstrip()
    if not first and not has_suffix(path, ".jsonl"):
        raise InputError(f"{path} is empty. Download or export it again.")
    if first.startswith("<"):
        return "BioPAX", _read_xml(path)
    if first.startswith(("{", "[")) or has_suffix(path, ".jsonl", ".json"):
        return _open_json(path, first)
    return _open_table(path)


def _read_xml(path: Path) -> Iterator[Outcome]:
    if find_spec("pybiopax") is None:
        raise InputError(
            f"{path} is XML, and reading BioPAX needs pybiopax. "
            'Run `pip install "spacy-guspee[biopax]"`.'
        )
    from .biopax import read_biopax

    return read_biopax(path)


def _open_json(path: Path, first_line: str) -> tuple[str, Iterable[Outcome]]:
    if first_line.startswith("[") or first_line.strip() == "{":
        whole = parse_json(str(path), read_text(path), f"[{indra.EXAMPLE}]")
        if isinstance(whole, dict) and "$schema" in whole:
            return "JSON Schema", ["a schema, with no statements"]
        values = whole if isinstance(whole, list) else [whole]
        if not values or any(map(indra.is_statement, values)):
            places = (f"{path}, statement {n}" for n in range(1, len(values) + 1))
            return "INDRA", indra.read_indra(zip(places, values, strict=True))
    try:
        is_indra = indra.is_statement(json.loads(first_line))
    except (ValueError, RecursionError):
        is_indra = False
    if is_indra:
        return "INDRA", indra.read_indra(json_lines(path, indra.EXAMPLE))
    return OWN_FORMAT, read_jsonl(path)


def _open_table(path: Path) -> tuple[str, Iterable[Outcome]]:
    table = read_table(path, LAYOUTS)
    if table is None:
        raise InputError(
            f"{path} is in no known database format. Give TRRUST (factor, target, "
            "mode), SIF (A, a relation such as activates or binds, B), SIGNOR with its "
            "header, INDRA JSON, BioPAX or JSON Lines, and keep other files out of "
            "the folder."
        )
    outcomes: Iterable[Outcome]
    match table.layout:
        case "SIGNOR":
            outcomes = signor.read_signor(table.rows)
        case "SIGNOR members":
            outcomes = ("a list of members, not an interaction" for _ in table.rows)
        case "TRRUST":
            outcomes = trrust.read_trrust(table.rows)
        case layout:
            is_plain = layout == "SIF" and has_suffix(path, ".sif")
            outcomes = sif.read_sif(table.rows, many_targets=is_plain)
    above = ["above the first row that fits the format"] * len(table.above)
    return table.layout, chain(above, map(_without_dates, outcomes))


def _without_dates(outcome: Outcome) -> Outcome:
    if isinstance(outcome, str) or not any(map(is_date, written_names(outcome))):
        return outcome
    return DATE
