"""BioNLP standoff: `.txt` text, `.a1` given entities, `.a2` triggers and events."""

import re
from collections.abc import Sequence
from graphlib import CycleError, TopologicalSorter
from itertools import count
from pathlib import Path

from ..errors import InputError
from ..events.document import Document
from ..events.structures import MAX_DEPTH, Event, Mention
from .files import numbered_lines, read_text

TEXT_BOUND = re.compile(r"(T\S+)\s+(\S+) +(\d+) +(?:\d+;\d+ +)*(\d+)(?:\s(.*))?")
EVENT = re.compile(r"(E\S+)\s+([^\s:]+):(\S+)((?:\s+[^\s:]+:\S+)*)\s*")
MODIFICATION = re.compile(r"[MA]\S+\s+(Negation|Speculation)\s+(\S+)\s*", re.I)
# Relations, other attributes, normalizations and notes.
IGNORED = re.compile(r"[MRAN#]\S*\s")


def read_standoff(text_path: Path, events_path: Path | None = None) -> Document:
    """Read a text file, its `.a1` if it has one, and the given `.a2` if any.

    An `.a1` beside the `.a2` comes before one beside the text.
    """
    document = Document(text_path.stem, read_text(text_path))
    entities_path = (events_path or text_path).with_suffix(".a1")
    if not entities_path.exists():
        entities_path = text_path.with_suffix(".a1")
    given: dict[str, Mention] = {}
    if entities_path.exists():
        for where, line in numbered_lines(entities_path):
            if line[0] != "*" and not IGNORED.match(line):
                _add_span(given, where, line, document.text)
        document.mentions = list(given.values())
    if events_path is not None:
        _read_events(document, given, events_path)
    return document


def _add_span(spans: dict[str, Mention], where: str, line: str, text: str) -> None:
    match = TEXT_BOUND.fullmatch(line)
    if not match:
        raise InputError(
            f"{where}: not a standoff line. Expected one like "
            "'T1<tab>Protein 0 4<tab>IL-2' or, in an .a2, 'E1<tab>Binding:T2 Theme:T1'."
        )
    id_, label, start, end = match[1], match[2], int(match[3]), int(match[4])
    found = text[start:end]
    # A discontinuous span is read as the stretch from its first part to its last.
    is_whole = ";" not in line[: match.start(4)]
    stated = (match[5] or found) if is_whole else found
    is_other_text = _letters(stated) != _letters(found)
    if end > len(text) or not found.strip() or is_other_text:
        raise InputError(
            f"{where}: offsets {start}-{end} give {found!r}, not {match[5]!r}. "
            "Offsets count the characters of the .txt file, line ends included."
        )
    if id_ in spans:
        raise InputError(f"{where}: the id {id_} is used twice. Ids must be unique.")
    spans[id_] = Mention(found, start, end, label, id_)


def _letters(text: str) -> str:
    """Some systems write a trigger in lower case, or without its hyphen."""
    return re.sub(r"\W", "", text.lower())


def _read_events(document: Document, given: dict[str, Mention], path: Path) -> None:
    spans = dict(given)
    lines: dict[str, tuple[str, str, str, list[list[str]]]] = {}
    equivalences = []
    modifications = {}
    for where, line in numbered_lines(path):
        if match := EVENT.fullmatch(line):
            if match[1] in lines:
                raise InputError(f"{where}: the id {match[1]} is used twice.")
            arguments = [argument.split(":", 1) for argument in match[4].split()]
            lines[match[1]] = where, match[2], match[3], arguments
        elif match := MODIFICATION.fullmatch(line):
            modifications[match[1].lower(), match[2]] = where
        elif line[0] == "*":
            equivalences.append((where, line.split()[2:]))
        elif not IGNORED.match(line):
            _add_span(spans, where, line, document.text)

    def span(where: str, id_: str) -> Mention:
        if id_ not in spans:
            raise InputError(f"{where}: {id_} is not defined in the .a1 or the .a2.")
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
            (role.rstrip("0123456789"), events.get(value) or span(where, value))
            for role, value in arguments
        ]
        # Sites and locations that only the .a2 marks belong to Task 2.
        core = [(r, v) for r, v in values if isinstance(v, Event) or v.id in given]
        events[id_] = Event(
            type_,
            span(where, trigger),
            tuple(core),
            negated=("negation", id_) in modifications,
            speculated=("speculation", id_) in modifications,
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
    taken = {mention.id for mention in mentions}
    free_ids = (f"T{n}" for n in count(1) if f"T{n}" not in taken)
    ids = {m: m.id if m.id and m.id[0] == "T" else next(free_ids) for m in mentions}
    a1 = [_span_line(id_, mention) for mention, id_ in ids.items()]
    triggers = {t: next(free_ids) for t in dict.fromkeys(e.trigger for e in events)}
    a2 = [_span_line(id_, trigger) for trigger, id_ in triggers.items()]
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
    text = re.sub(r"\s", " ", span.text)
    return f"{id_}\t{span.label} {span.start_char} {span.end_char}\t{text}\n"
