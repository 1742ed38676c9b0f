"""BioPAX level 3: controls, and the assembly of complexes. Needs the `biopax` extra."""

import io
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import redirect_stderr
from itertools import combinations, product
from pathlib import Path
from typing import Any

from lxml import etree  # type: ignore[import-untyped, unused-ignore]
from pybiopax import biopax as bp

from ..errors import InputError
from ..formats.files import read_text
from .facts import Fact
from .relations import NOT_PROTEIN, Outcome, bounded, citing, process, regulation

NAMESPACE = "http://www.biopax.org/release/biopax-level3.owl#"
SYMBOL = re.compile(r"[A-Za-z][A-Za-z0-9./-]*")
# A state that a protein may gain or lose: the sign of gaining it, and its process.
STATES = {
    re.compile("phospho"): (1, "phosphorylation"),
    re.compile("ubiquitin"): (1, "ubiquitination"),
    re.compile("acetyl(?!g)"): (1, "acetylation"),  # not "N-acetylglucosamine"
    re.compile("(?<!carboxy)methyl"): (1, "methylation"),
    re.compile("sumoyl"): (1, "sumoylation"),
    re.compile(r"\bactive"): (1, None),
    re.compile(r"\binactive"): (-1, None),
}
Change = tuple[int, str | Fact]  # what an interaction furthers (1) or undoes (-1)


def read_biopax(path: Path) -> Iterator[Outcome]:
    for item in _model(path).objects.values():
        if isinstance(item, bp.Control):
            yield citing(_pmids(item, item.controlled), _control(item))
        elif isinstance(item, bp.ComplexAssembly):
            sides = sorted([item.left, item.right], key=len, reverse=True)
            facts = bounded(_joined(*sides)) or "an assembly that joins no two proteins"
            yield citing(_pmids(item), facts)


def _pmids(*steps: Any) -> str:
    evidence = [item for step in steps for item in getattr(step, "evidence", ())]
    return ";".join(
        xref.id or ""
        for holder in (*steps, *evidence)
        for xref in getattr(holder, "xref", ())
        if isinstance(xref, bp.Xref) and (xref.db or "").lower() == "pubmed"
    )


def _model(path: Path) -> Any:
    parser = etree.XMLParser(
        encoding="utf-8",
        resolve_entities=False,
        load_dtd=False,
        no_network=True,
        remove_comments=True,
        remove_pis=True,
    )
    try:
        root = etree.fromstring(read_text(path).lstrip().encode(), parser)
    except etree.XMLSyntaxError as error:
        raise InputError(
            f"{path}:{error.lineno}: not valid XML ({error.msg}). Download it again."
        ) from None
    if (entity := next(root.iter(etree.Entity), None)) is not None:
        raise InputError(
            f"{path} uses the XML entity {entity.text}, and entities are never loaded. "
            "Write its text in its place."
        )
    if root.find(f"{{{NAMESPACE}}}*") is None:
        raise InputError(f"{path} is not BioPAX level 3. Download that level.")
    try:
        with redirect_stderr(io.StringIO()):  # pybiopax draws a progress bar
            return bp.BioPaxModel.from_xml(root)
    except (AttributeError, KeyError, TypeError) as error:
        raise InputError(
            f"{path} is not valid BioPAX level 3 ({error}). Download it again."
        ) from None


def _control(control: Any) -> Outcome:
    if not isinstance(control.controlled, bp.Conversion | bp.TemplateReaction):
        return "the control of a pathway or of another control"
    causes = _names(control.controller)
    if not causes:
        return NOT_PROTEIN
    kind = (control.control_type or "").upper()
    activates = kind.startswith("ACTIVATION") or isinstance(control, bp.Catalysis)
    sign = -1 if kind.startswith("INHIBITION") else int(activates)
    backwards = "RIGHT-TO-LEFT" in (
        str(getattr(control, "catalysis_direction", "")).replace("_", "-"),
        str(getattr(control.controlled, "conversion_direction", "")).replace("_", "-"),
    )
    facts = (
        regulation(sign * direction, cause, theme)
        for direction, theme in _changes(control.controlled, backwards)
        for cause in causes
    )
    return bounded(facts) or "a reaction that no event type describes"


def _changes(step: Any, backwards: bool) -> Iterator[Change]:
    if isinstance(step, bp.TemplateReaction):
        yield from ((1, process("expression", name)) for name in _names(step.product))
        return
    left, right = (step.right, step.left) if backwards else (step.left, step.right)
    if isinstance(step, bp.Degradation) or not right:
        yield from ((1, process("degradation", name)) for name in _names(left))
        return
    if isinstance(step, bp.ComplexAssembly):
        yield from ((1, fact) for fact in _joined(left, right))
        yield from ((-1, fact) for fact in _joined(right, left))
    before, after = _states(left), _states(right)
    for name in before.keys() & after.keys():
        (old, old_places), (new, new_places) = before[name], after[name]
        if isinstance(step, bp.Transport) and old_places != new_places:
            yield 1, process("transport", name)
        for pattern, (sign, kind) in STATES.items():
            gain = sum(bool(pattern.search(term)) for term, _ in new)
            gain -= sum(bool(pattern.search(term)) for term, _ in old)
            if gain:
                yield sign if gain > 0 else -sign, process(kind, name) if kind else name


def _joined(before: list[Any], after: list[Any]) -> Iterator[Fact]:
    """Yield a Binding for each two proteins that were apart and end up together."""
    parts = [_names([part]) for part in before]
    for whole in (_names([part]) for part in after):
        for ours, theirs in combinations(parts, 2):
            # Copies of one part make a homodimer; otherwise shared members were together.
            shared = set() if ours == theirs and len(ours) == 1 else ours & theirs
            pairs = product(ours & whole - shared, theirs & whole - shared)
            yield from (process("binding", *pair) for pair in pairs)


def _states(side: list[Any]) -> dict[str, tuple[set[tuple[str, Any]], set[str]]]:
    """Return each protein's modifications with their sites, and its locations."""
    states: dict[str, Any] = defaultdict(lambda: (set(), set()))
    for participant in side:
        for name, holders in _proteins(participant):
            modifications, places = states[name]
            places.add(_term(participant.cellular_location))
            for feature in (f for holder in holders for f in holder.feature):
                site = getattr(feature, "feature_location", None)
                term = _term(getattr(feature, "modification_type", None))
                modifications.add((term, getattr(site, "sequence_position", None)))
    return states


def _term(vocabulary: Any) -> str:
    return " ".join(filter(None, getattr(vocabulary, "term", ()))).lower()


def _names(entities: Iterable[Any]) -> set[str]:
    return {name for entity in entities for name, _ in _proteins(entity)}


def _proteins(entity: Any) -> Iterator[tuple[str, tuple[Any, ...]]]:
    """Yield each gene product in an entity, with itself and the groups that hold it."""
    seen: set[int] = set()
    pending: list[tuple[Any, tuple[Any, ...]]] = [(entity, ())]
    while pending:
        part, holders = pending.pop()
        if id(part) in seen or not isinstance(part, bp.PhysicalEntity):
            continue
        seen.add(id(part))
        holders = (*holders, part)
        members = [*part.member_physical_entity, *getattr(part, "component", ())]
        pending.extend((member, holders) for member in members)
        if not members and isinstance(part, bp.Protein | bp.Rna | bp.Dna):
            reference = part.entity_reference
            for one in getattr(reference, "member_entity_reference", ()) or [reference]:
                if name := _name(one, part):
                    yield name, holders


def _name(*named: Any) -> str | None:
    """Prefer an HGNC symbol, and then a name that looks like one."""
    known = [item for item in named if isinstance(item, bp.Named)]
    symbols = [
        xref.id
        for item in known
        for xref in item.xref
        if isinstance(xref, bp.Xref) and (xref.db or "").lower().startswith("hgnc")
    ]
    names = [name for item in known for name in (item.display_name, *item.name) if name]
    likely = (name for name in (*symbols, *names) if name and SYMBOL.fullmatch(name))
    return next(likely, names[0] if names else None)
