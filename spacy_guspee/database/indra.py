"""INDRA statements as JSON."""

from collections.abc import Iterable, Iterator
from typing import Any

from ..errors import if_malformed
from ..formats.tables import keyword
from .relations import (
    NOT_PROTEIN,
    REACTIONS,
    Outcome,
    citing,
    complex_of,
    process,
    regulation,
)

EXAMPLE = '{"type": "Activation", "subj": {"name": "A"}, "obj": {"name": "B"}}'
# The keys of the cause and the theme, the sign, and the process on the theme.
STATEMENTS: dict[str, tuple[str | None, str, int, str | None]] = {
    "activation": ("subj", "obj", 1, None),
    "gtpactivation": ("subj", "obj", 1, None),
    "inhibition": ("subj", "obj", -1, None),
    "gef": ("gef", "ras", 1, None),
    "gap": ("gap", "ras", -1, None),
    "increaseamount": ("subj", "obj", 1, "expression"),
    "decreaseamount": ("subj", "obj", -1, "expression"),
    **{kind: ("enz", "sub", 1, name) for kind, name in REACTIONS.items()},
    **{f"de{kind}": ("enz", "sub", -1, name) for kind, name in REACTIONS.items()},
    "autophosphorylation": (None, "enz", 1, "phosphorylation"),
    "transphosphorylation": (None, "enz", 1, "phosphorylation"),
    "translocation": (None, "agent", 1, "transport"),
}
AGENT_KEYS = ("subj", "obj", "enz", "sub", "agent", "gef", "gap", "members")
GENE_SPACES = {"HGNC", "UP", "UPPRO", "FPLX", "EGID", "MIRBASE", "IP", "PF"}
OTHER_SPACES = {"CHEBI", "PUBCHEM", "CHEMBL", "DRUGBANK", "HMDB", "GO", "MESH"}
OTHER_SPACES |= {"DOID", "EFO", "HP"}


def is_statement(value: Any) -> bool:
    statement = _unwrapped(value)
    if not isinstance(statement, dict):
        return False
    agents = (statement.get(key) for key in AGENT_KEYS)
    firsts = (a[0] if a and isinstance(a, list) else a for a in agents)
    return any(isinstance(agent, dict) and "name" in agent for agent in firsts)


def _unwrapped(value: Any) -> Any:
    return value.get("statement", value) if isinstance(value, dict) else value


def read_indra(values: Iterable[tuple[str, Any]]) -> Iterator[Outcome]:
    for where, value in values:
        with if_malformed(
            f"{where}: not an INDRA statement. Each needs a type, and agents with "
            f"names: {EXAMPLE}"
        ):
            statement = _unwrapped(value)
            yield citing(";".join(_pmids(statement)), _outcome(statement))


def _pmids(statement: dict[str, Any]) -> Iterator[str]:
    for item in statement.get("evidence") or ():
        if not _is_negated(item):
            yield str(item.get("pmid") or (item.get("text_refs") or {}).get("PMID"))


def _is_negated(evidence: dict[str, Any]) -> bool:
    return bool((evidence.get("epistemics") or {}).get("negated"))


def _outcome(statement: dict[str, Any]) -> Outcome:
    kind = keyword(statement["type"])
    evidence = statement.get("evidence")
    if evidence and all(map(_is_negated, evidence)):
        return "only negated evidence"
    if kind == "complex":
        members = [_name(agent) for agent in statement["members"] if _is_gene(agent)]
        return complex_of(members) if members else NOT_PROTEIN
    if kind not in STATEMENTS:
        return f"no event type for {kind.capitalize()}"
    cause_key, theme_key, sign, name = STATEMENTS[kind]
    cause, theme = statement.get(cause_key or ""), statement[theme_key]
    if kind == "transphosphorylation" and (bound := theme.get("bound_conditions")):
        cause, theme = theme, bound[0]["agent"]
    if not _is_gene(theme) or (cause and not _is_gene(cause)):
        return NOT_PROTEIN
    target = process(name, _name(theme)) if name else _name(theme)
    if cause:
        # What an inactive agent brings about, the agent at work prevents.
        is_inactive = (cause.get("activity") or {}).get("is_active") is False
        return [regulation(-sign if is_inactive else sign, _name(cause), target)]
    return "no cause" if isinstance(target, str) or sign < 0 else [target]


def _is_gene(agent: dict[str, Any]) -> bool:
    """An agent without any identifier may well be one."""
    spaces = (agent.get("db_refs") or {}).keys()
    return bool(spaces & GENE_SPACES) or not spaces & OTHER_SPACES


def _name(agent: dict[str, Any]) -> str:
    if not (name := agent["name"].strip()):
        raise ValueError
    return str(name)
