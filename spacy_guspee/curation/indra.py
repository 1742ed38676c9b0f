"""Write facts as INDRA statements."""

import json
import re
from collections.abc import Sequence
from typing import Any, TextIO
from uuid import NAMESPACE_OID, uuid5

from ..events.relations import BINDS, GENERAL, Relation, theme_chains
from ..events.structures import Mention
from ..names.identifiers import ids_of
from .evidence import Evidence
from .tally import REJECTED, Row

MODIFICATIONS = {
    name: name.removeprefix("adp-")
    for name in (
        *("phosphorylation", "ubiquitination", "acetylation", "methylation"),
        *("sumoylation", "palmitoylation", "glycosylation", "hydroxylation"),
        "adp-ribosylation",
    )
}
# INDRA has no statement for an unsigned effect, or for one on transport or binding.
TYPES = {
    BINDS: "Complex",
    Relation(GENERAL, 1): "Activation",
    Relation(GENERAL, -1): "Inhibition",
    Relation("expression", 1): "IncreaseAmount",
    Relation("expression", -1): "DecreaseAmount",
    Relation("degradation", 1): "DecreaseAmount",
    Relation("degradation", -1): "IncreaseAmount",
    **{Relation(name, 1): own.capitalize() for name, own in MODIFICATIONS.items()},
    **{Relation(name, -1): f"De{own}" for name, own in MODIFICATIONS.items()},
}
NAMESPACES = {
    "HGNC": "HGNC",
    "FPLX": "FPLX",
    "NCBIGene": "EGID",
    "UP": "UP",
    "ENSEMBL": "ENSEMBL",
}


def write_statements(rows: Sequence[Row], file: TextIO) -> Sequence[Row]:
    """Write the rows that INDRA can express as a JSON array, and return them."""
    kept = [row for row in rows if row.relation in TYPES and row.decision != REJECTED]
    file.write("[")
    for number, row in enumerate(kept):
        file.write(f"{',' if number else ''}\n{json.dumps(_statement(row))}")
    file.write("\n]\n")
    return kept


def _statement(row: Row) -> dict[str, Any]:
    source, target = _agent(row.source), _agent(row.target)
    agents: dict[str, Any] = {"subj": source, "obj": target}
    if row.relation == BINDS:
        agents = {"members": [source, target]}
    elif row.relation.aspect in MODIFICATIONS:
        agents = {"enz": source, "sub": target}
    elif row.relation.aspect == GENERAL:
        agents["obj_activity"] = "activity"
    fact = json.dumps([row.source.name, row.relation, row.target.name])
    return {
        "type": TYPES[row.relation],
        **agents,
        "belief": round(row.text_score, 4),
        "evidence": list(map(_evidence, row.evidence)),
        "id": str(uuid5(NAMESPACE_OID, fact)),
    }


def _agent(mention: Mention) -> dict[str, Any]:
    """INDRA takes all of `db_refs` for one thing, so only the likeliest goes there."""
    references = {"TEXT": mention.text}
    for id_ in ids_of(mention)[:1]:
        prefix, _, local = id_.partition(":")
        if prefix in NAMESPACES:
            references[NAMESPACES[prefix]] = local
    return {"name": mention.name, "db_refs": references}


def _evidence(evidence: Evidence) -> dict[str, Any]:
    mentions, start = (evidence.source, evidence.target), evidence.start_char
    is_pmid = re.fullmatch(r"[1-9][0-9]{0,8}", evidence.document)
    return {
        "source_api": "guspee",
        "source_id": evidence.document,
        **({"pmid": is_pmid[0], "text_refs": {"PMID": is_pmid[0]}} if is_pmid else {}),
        "text": evidence.sentence,
        "epistemics": {
            "direct": _is_direct(evidence),
            "hypothesis": evidence.speculated,
        },
        "annotations": {
            "agents": {
                "raw_text": [m.text for m in mentions],
                "coords": [
                    [m.start_char - start, m.end_char - start] for m in mentions
                ],
                "candidates": list(map(ids_of, mentions)),
            },
            "sentence_offsets": [start, evidence.end_char],
            "relation": str(evidence.relation),
            "event": str(evidence.event),
        },
    }


def _is_direct(evidence: Evidence) -> bool:
    """Tell "A phosphorylates B" from "A induces phosphorylation of B"."""
    event = evidence.event
    triggers = {e.trigger.start_char for c, _ in theme_chains(event) for e in c}
    is_physical = evidence.relation.aspect in (BINDS.aspect, *MODIFICATIONS)
    is_own = event.type != str(evidence.relation) or evidence.relation == BINDS
    return is_physical and is_own and len(triggers) == 1 and not evidence.flattened
