"""Write facts as tab-separated text: the full table, and a signed SIF network."""

import re
from collections.abc import Iterable, Sequence
from typing import TextIO

from ..database.relations import NAMED_ASPECTS
from ..events.relations import COMPLEX, GENERAL
from ..events.structures import Mention
from ..names.identifiers import ids_of
from .tally import ACCEPTED, BEST_SENTENCES, REJECTED, Row

MAX_LISTED_DOCUMENTS = 50
SIGN_WORDS = {1: "positive", -1: "negative", 0: "unsigned"}
COLUMNS = [
    *("source", "relation", "target", "sign", "score", "papers", "status", "database"),
    *(
        "speculated",
        "papers_against",
        "papers_opposite",
        "text_score",
        "shared_partners",
    ),
    *("source_ids", "target_ids", "ambiguous", "documents"),
    *(
        f"{column}_{number}"
        for number in range(1, BEST_SENTENCES + 1)
        for column in ("document", "start", "end", "sentence")
    ),
    *("novelty", "decision", "note", "change", "new_papers", "own_papers"),
    *("site", "organism", "year", "first_year", "section"),
]
SIF_ASPECTS = {GENERAL, COMPLEX, *NAMED_ASPECTS}
BREAKS = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029]")
# How a formula starts, or a quoted cell, which could hide one or swallow the next rows.
SPECIAL_START = re.compile(r'\s*[=+\-@"＝＋－＠]')


def write_tsv(rows: Sequence[Row], file: TextIO) -> Sequence[Row]:
    """Write every row, and return them."""
    file.write(_line(COLUMNS))
    file.writelines(_line(_cells(row)) for row in rows)
    return rows


def write_sif(rows: Sequence[Row], file: TextIO) -> Sequence[Row]:
    """Write the rows that SIF can express, and return them. It cannot mark a guess."""
    kept = [
        row
        for row in rows
        if row.relation.aspect in SIF_ASPECTS
        and row.decision != REJECTED
        and (row.decision == ACCEPTED or not row.speculated)
    ]
    file.writelines(_line([r.source.name, r.relation, r.target.name]) for r in kept)
    return kept


def describe_ambiguity(mention: Mention) -> str:
    names = " or ".join(identifier.name for identifier in mention.identifiers)
    return f"{mention.text}: {names}"


def _cells(row: Row) -> list[object]:
    cells: list[object] = [
        row.source.name,
        row.relation,
        row.target.name,
        SIGN_WORDS[row.relation.sign],
        f"{row.score:.4f}",
        row.papers,
        row.status or "",
        "; ".join(row.database),
        "yes" if row.speculated else "no",
        row.papers_against,
        row.papers_opposite,
        f"{row.text_score:.4f}",
        row.shared_partners,
        "|".join(ids_of(row.source)),
        "|".join(ids_of(row.target)),
        "; ".join(map(describe_ambiguity, row.ambiguous)),
        "|".join(row.documents[:MAX_LISTED_DOCUMENTS]),
    ]
    for item in row.evidence:
        cells += [item.document, item.start_char, item.end_char, item.sentence]
    cells += [""] * 4 * (BEST_SENTENCES - len(row.evidence))
    standing = [item for paper in row.standing for item in paper]
    years = {item.year for item in standing if item.year}
    return [
        *cells,
        *(row.novelty, row.decision, row.note, row.change, row.new_papers),
        len({item.document for item in standing if not item.background}),
        _joined(item.residue for item in standing),
        _joined(item.organism for item in standing),
        max(years, default=""),
        min(years, default=""),
        _joined(item.section for item in standing),
    ]


def _joined(values: Iterable[str]) -> str:
    return "|".join(sorted(set(values) - {""}))


def _line(cells: Iterable[object]) -> str:
    """Cells need no quoting, so `cut`, a CSV reader and a spreadsheet all agree."""
    texts = (t if t.isprintable() else BREAKS.sub(" ", t) for t in map(str, cells))
    return "\t".join(f"'{t}" if SPECIAL_START.match(t) else t for t in texts) + "\n"
