"""Write facts as one HTML page that needs no other file and no network."""

import gzip
import json
from base64 import b64encode
from collections.abc import Sequence
from hashlib import sha256
from importlib.resources import files
from typing import Any, TextIO

from ..drawing.picture import stylesheet
from ..drawing.svg import draw
from .evidence import Evidence
from .tables import describe_ambiguity
from .tally import Row

# Drawings are gzipped for this many facts together, and unpacked when one is opened.
FACTS_PER_PACK = 100


def write_page(rows: Sequence[Row], documents: int, file: TextIO) -> None:
    from jinja2 import Template

    style, script = stylesheet() + _source("page.css"), _source("page.js")
    chunks = Template(_source("page.html"), autoescape=True).generate(
        style=style,
        script=script,
        policy=f"default-src 'none'; style-src {_hash(style)}; "
        f"script-src {_hash(script)}; base-uri 'none'; form-action 'none'",
        documents=documents,
        count=len(rows),
        compared=any(row.status for row in rows),
        relations=sorted({str(row.relation) for row in rows}),
        packs=(
            _pack(rows[start : start + FACTS_PER_PACK])
            for start in range(0, len(rows), FACTS_PER_PACK)
        ),
    )
    file.writelines(chunks)


def _source(name: str) -> str:
    return files("spacy_guspee.curation").joinpath(name).read_text("utf8")


def _hash(source: str) -> str:
    return f"'sha256-{b64encode(sha256(source.encode()).digest()).decode()}'"


def _pack(rows: Sequence[Row]) -> dict[str, Any]:
    drawings = [list(map(_drawing, row.evidence + row.against)) for row in rows]
    packed = gzip.compress(json.dumps(drawings).encode(), compresslevel=6, mtime=0)
    return {"facts": list(map(_fact, rows)), "drawings": b64encode(packed).decode()}


def _drawing(evidence: Evidence) -> str:
    cues = [evidence.cue] if evidence.cue else []
    return draw(evidence.sentence, evidence.start_char, [evidence.event], cues)


def _fact(row: Row) -> dict[str, Any]:
    identifiers = row.source.identifiers + row.target.identifiers
    return {
        "source": row.source.name,
        "relation": str(row.relation),
        "target": row.target.name,
        "sign": row.relation.sign,
        "score": round(row.score, 4),
        "papers": row.papers,
        "status": row.status or "",
        "database": row.database,
        "partners": row.shared_partners,
        "speculated": row.speculated,
        "against": row.papers_against,
        "opposite": row.papers_opposite,
        "ambiguous": list(map(describe_ambiguity, row.ambiguous)),
        "identifiers": [f"{name} {id_}" for id_, name in identifiers],
        "documents": row.documents,
        "evidence": list(map(_evidence, row.evidence + row.against)),
    }


def _evidence(evidence: Evidence) -> dict[str, Any]:
    return {
        "document": evidence.document,
        "start": evidence.start_char,
        "end": evidence.end_char,
        "sentence": evidence.sentence,
        "score": round(evidence.score, 2),
        "negated": evidence.negated,
        "speculated": evidence.speculated,
    }
