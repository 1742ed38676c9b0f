"""Standoff: a `.txt` with BioNLP's `.a1` and `.a2` beside it, or with brat's `.ann`."""

import os
import re
import sys
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from graphlib import CycleError, TopologicalSorter
from itertools import count
from pathlib import Path

from ..errors import InputError
from ..events.document import Document
from ..events.structures import MAX_DEPTH, Event, Identifier, Mention
from .files import file_beside, numbered_lines, open_bytes, stem_of
from .records import mention_at, read_plain_text

Lines = list[tuple[str, str]]

TEXT_BOUND = re.compile(
    r"(T\S+)\s+(\S+)\s+(\d{1,9} +\d{1,9}(?:; *\d{1,9} +\d{1,9})*)(?:\s(.*))?"
)
EVENT = re.compile(r"(E\S+)\s+([^\s:]+):(\S+)((?:\s+[^\s:]+:\S+)*)\s*")
MODIFICATION = re.compile(
    r"[MA]\S+\s+(negat|speculat)(?:ion|ed)\s+(\S+)(?:\s+(?:true|yes))?\s*", re.I
)
NORMALIZATION = re.compile(r"N\S+\s+\S+\s+(T\S+)\s+(\S+)\s*(.*)")
# Relations, other attributes, normalizations and notes.
IGNORED = re.compile(r"[MRAN#]\S*\s")
# BioNLP's label for a site or a location, and the roles that those fill.
SITE, SITE_ROLES = "Entity", ("Site", "CSite", "AtLoc", "ToLoc")
MAX_NAME_BYTES = 200


class DocumentWithA1(Document):
    """Its mentions have an `.a1` already, which an `.a2` can refer to."""


def entities_beside(text_path: Path) -> Path | None:
    return file_beside(text_path, ".a1") or file_beside(text_path, ".ann")


def read_standoff(
    text_path: Path, events_path: Path | None = None, *, sites: bool = False
) -> Document:
    """Read a text file, its entities if it has any, and the given `.a2` or `.ann`.

    An `.a1` beside the `.a2` comes before one beside the text.
    sites: Keep the Site arguments that only the events' file marks.
    """
    with open_bytes(text_path) as file:
        text = read_plain_text(text_path, file)
    entities_path = entities_beside(text_path)
    if events_path is not None:
        entities_path = file_beside(events_path, ".a1") or entities_path
    id_ = stem_of(text_path)
    try:
        return _annotate(id_, text, entities_path, events_path, sites)
    except InputError:
        # Windows and git turn LF into CRLF after the offsets were counted.
        with suppress(InputError):
            text = text.replace("\r\n", "\n")
            return _annotate(id_, text, entities_path, events_path, sites)
        raise


def _annotate(
    id_: str,
    text: str,
    entities_path: Path | None,
    events_path: Path | None,
    sites: bool,
) -> Document:
    document = Document(id_, text)
    given: dict[str, Mention] = {}
    event_lines = list(numbered_lines(events_path)) if events_path else []
    if entities_path is not None:
        lines = list(numbered_lines(entities_path))
        if entities_path != file_beside(entities_path, ".ann"):
            document = DocumentWithA1(id_, text)
        elif not lines and events_path is None:
            return document  # brat keeps an empty .ann for text yet to be annotated
        else:
            lines, others = _split_brat(lines)
            event_lines = others if events_path == entities_path else event_lines
        given = _read_entities(lines, text)
        document.mentions = list(given.values())
    if events_path is not None:
        _read_events(document, given, event_lines, sites)
    return document


def _split_brat(lines: Lines) -> tuple[Lines, Lines]:
    """Part an `.ann` into what an `.a1` would hold, and what an `.a2` would."""
    events = [match for _, line in lines if (match := EVENT.fullmatch(line))]
    types = {event[2] for event in events}
    not_given = {(event[3], None) for event in events} | {
        (value, SITE)
        for event in events
        for role, value in _arguments(event)
        if role in SITE_ROLES
    }

    def is_given(line: str) -> bool:
        if span := TEXT_BOUND.fullmatch(line):
            id_, label = span[1], span[2]
            return label not in types and not {(id_, None), (id_, label)} & not_given
        return not (EVENT.fullmatch(line) or line[0] in "*MA")

    return (
        [(where, line) for where, line in lines if is_given(line)],
        [(where, line) for where, line in lines if not is_given(line)],
    )


def _read_entities(lines: Lines, text: str) -> dict[str, Mention]:
    spans: dict[str, Mention] = {}
    identifiers: dict[str, list[Identifier]] = {}
    for where, line in lines:
        if line[0] != "*" and not IGNORED.match(line):
            _add_span(spans, where, line, text)
    for _, line in lines:
        if (match := NORMALIZATION.fullmatch(line)) and match[1] in spans:
            name = match[3].strip() or spans[match[1]].text
            identifiers.setdefault(match[1], []).append(Identifier(match[2], name))
    for id_, found in identifiers.items():
        spans[id_] = replace(spans[id_], identifiers=tuple(found))
    return spans


def _add_span(spans: dict[str, Mention], where: str, line: str, text: str) -> None:
    match = TEXT_BOUND.fullmatch(line)
    if not match:
        raise InputError(
            f"{where}: not a standoff line. Expected one like "
            "'T1<tab>Protein 0 4<tab>IL-2' or, in an .a2, 'E1<tab>Binding:T2 Theme:T1'."
        )
    id_, label, offsets, stated = match.groups()
    parts = [(int(a), int(b)) for a, b in map(str.split, offsets.split(";"))]
    mention = mention_at(where, text, parts, label, id_, stated)
    if id_ in spans:
        raise InputError(f"{where}: the id {id_} is used twice. Ids must be unique.")
    spans[id_] = mention


def _arguments(event: re.Match[str]) -> list[tuple[str, str]]:
    pairs = (argument.split(":", 1) for argument in event[4].split())
    return [(role.rstrip("0123456789"), value) for role, value in pairs]


def _read_events(
    document: Document, given: dict[str, Mention], source: Lines, sites: bool
) -> None:
    spans = dict(given)
    lines: dict[str, tuple[str, str, str, list[tuple[str, str]]]] = {}
    equivalences = []
    modifications = {}
    for where, line in source:
        if match := EVENT.fullmatch(line):
            if match[1] in lines:
                raise InputError(f"{where}: the id {match[1]} is used twice.")
            lines[match[1]] = where, match[2], match[3], _arguments(match)
        elif match := MODIFICATION.fullmatch(line):
            modifications[match[1].lower(), match[2]] = where
        elif line[0] == "*" and (ids := line.split()[2:]):
            equivalences.append((where, ids))
        elif not IGNORED.match(line):
            _add_span(spans, where, line, document.text)

    def span(where: str, id_: str) -> Mention:
        if id_ not in spans:
            raise InputError(
                f"{where}: {id_} is not defined. Add its line, or remove this one."
            )
        return spans[id_]

    for (_, id_), where in modifications.items():
        if id_ not in lines:
            span(where, id_)
    inner = {id_: [v for _, v in line[3] if v in lines] for id_, line in lines.items()}
    try:
        inner_first = list(TopologicalSorter(inner).static_order())
    except CycleError as error:
        cycle = error.args[1]
        raise InputError(
            f"{lines[cycle[0]][0]}: events nest in a cycle: {', '.join(cycle)}."
        ) from None
    events: dict[str, Event] = {}
    depths: dict[str, int] = {}
    for id_ in inner_first:
        where, type_, trigger, arguments = lines[id_]
        depths[id_] = 1 + max((depths[value] for value in inner[id_]), default=0)
        if depths[id_] > MAX_DEPTH:
            raise InputError(f"{where}: events nest more than {MAX_DEPTH} deep.")
        values = [
            (role, events.get(value) or span(where, value)) for role, value in arguments
        ]
        # Sites and locations that only the .a2 marks belong to Task 2.
        core = [
            (r, v)
            for r, v in values
            if isinstance(v, Event) or v.id in given or (sites and r == "Site")
        ]
        events[id_] = Event(
            type_,
            span(where, trigger),
            tuple(core),
            negated=("negat", id_) in modifications,
            speculated=("speculat", id_) in modifications,
        )
    document.events = [events[id_] for id_ in lines]
    document.aliases = [
        [span(where, id_) for id_ in ids] for where, ids in equivalences
    ]
    used = {*given, *(line[2] for line in lines.values())}
    document.other_spans = [spans[id_] for id_ in spans if id_ not in used]


def format_standoff(
    mentions: Sequence[Mention], events: Sequence[Event]
) -> tuple[str, str]:
    """Return the `.a1` and `.a2` contents. Mentions keep their standoff ids."""
    taken = Counter(mention.id for mention in mentions)
    free_ids = (f"T{n}" for n in count(1) if f"T{n}" not in taken)
    ids = {
        m: m.id
        if m.id and taken[m.id] == 1 and re.fullmatch(r"T\S+", m.id)
        else next(free_ids)
        for m in mentions
    }
    a1 = [_span_line(id_, mention) for mention, id_ in ids.items()]
    references = [
        f"{id_} {_one_word(identifier.id)}\t{_one_line(identifier.name)}"
        for mention, id_ in ids.items()
        for identifier in mention.identifiers
    ]
    a1 += [f"N{n}\tReference {line}\n" for n, line in enumerate(references, 1)]
    triggers = {t: next(free_ids) for t in dict.fromkeys(e.trigger for e in events)}
    a2 = [_span_line(id_, trigger) for trigger, id_ in triggers.items()]
    for site in (value for event in events for _, value in event.arguments):
        if isinstance(site, Mention) and site not in ids:
            ids[site] = next(free_ids)
            a2.append(_span_line(ids[site], replace(site, label=SITE)))
    event_ids = {id(event): f"E{n}" for n, event in enumerate(events, 1)}
    for event in events:
        fields = [f"{event.type}:{triggers[event.trigger]}"]
        roles = [role for role, _ in event.arguments]
        for place, (role, value) in enumerate(event.arguments):
            number = roles[: place + 1].count(role)
            target = event_ids[id(value)] if isinstance(value, Event) else ids[value]
            fields.append(f"{role}{number if number > 1 else ''}:{target}")
        a2.append(f"{event_ids[id(event)]}\t{' '.join(fields)}\n")
    marks = [
        f"{kind} {event_ids[id(event)]}"
        for event in events
        for kind, is_set in (
            ("Negation", event.negated),
            ("Speculation", event.speculated),
        )
        if is_set
    ]
    a2 += [f"M{number}\t{mark}\n" for number, mark in enumerate(marks, 1)]
    return "".join(a1), "".join(a2)


def _span_line(id_: str, span: Mention) -> str:
    label, text = _one_word(span.label), _one_line(span.text)
    return f"{id_}\t{label} {span.start_char} {span.end_char}\t{text}\n"


def _one_line(text: str) -> str:
    return re.sub(r"\s", " ", text)


def _one_word(text: str) -> str:
    return re.sub(r"\s", "_", text)


def standoff_files(
    document: Document, mentions: Sequence[Mention], events: Sequence[Event]
) -> dict[str, str]:
    """Return each file's name and content: the `.a2`, and what else it needs."""
    id_ = document.id
    if not all(map(_is_file_name, id_.split("/") if document.id_is_path else [id_])):
        raise InputError(
            f"The id {id_!r} is not a file name, and standoff needs a file for each "
            "document. Change the id, or use --format jsonl."
        )
    a1, a2 = format_standoff(mentions, events)
    if isinstance(document, DocumentWithA1):
        return {f"{id_}.a2": a2}
    return {f"{id_}.a2": a2, f"{id_}.a1": a1, f"{id_}.txt": document.text}


def _is_file_name(name: str) -> bool:
    if sys.platform == "win32" and os.path.isreserved(name):  # as "a.jsonl:7" is
        return False
    is_plain = re.fullmatch(r"[^./\\\0][^/\\\0]*", name)
    return bool(is_plain) and len(name.encode()) <= MAX_NAME_BYTES
