"""Pick a file's reader, by its suffix or by how it starts."""

import re
from collections.abc import Callable, Iterator
from io import BufferedReader
from pathlib import Path
from typing import IO, Any

from ..errors import InputError
from ..events.document import Document
from .abstract_export import is_abstract_export, read_abstract_export
from .docbin import read_docbin
from .files import STDIN, file_beside, has_suffix, open_bytes, stem_of
from .given_mentions import settle_mentions
from .json_text import read_json
from .medline import read_medline
from .pubtator import read_pubtator
from .records import PassedOver, Record, attempt, read_plain_text
from .ris import read_ris
from .standoff import entities_beside, read_standoff
from .xml_text import read_xml

Reader = Callable[[Path, IO[bytes]], Iterator[Record]]

BY_SUFFIX: dict[str, Reader] = {
    **dict.fromkeys([".jsonl", ".ndjson", ".json", ".biocjson"], read_json),
    **dict.fromkeys([".xml", ".nxml", ".biocxml"], read_xml),
    **dict.fromkeys([".nbib", ".medline"], read_medline),
    ".ris": read_ris,
    ".pubtator": read_pubtator,
    ".spacy": read_docbin,
}
# For a .txt, standard input and any other name: how the content starts.
BY_START: dict[str, Reader] = {
    r"[^\s|]+\|[tT]\|": read_pubtator,
    r'(\[\s*)?\{\s*"': read_json,
    r"(?i)(?![\s\S]{0,300}<(!doctype )?html\b)"
    r"<([?!]|(pubmed|collection|pmc-|oai-)|article\b)": read_xml,
}
# Ahead of their first record, exports may have a few lines on the search or the provider.
PREAMBLE = r"(?:[^\r\n]{1,200}[\r\n]\s*+){0,6}?"
BY_FIRST_RECORD: dict[str, Reader] = {
    rf"{PREAMBLE}PMID\s?-\s+\d+\s+[A-Z]{{2,4}}\s*-\s": read_medline,
    rf"{PREAMBLE}TY\s{{1,2}}-\s+\w+\s+[A-Z][A-Z0-9]\s{{1,2}}-": read_ris,
    rf"{PREAMBLE}\d+\|t\|": read_pubtator,
}
HEAD_BYTES = 1 << 16
# Read as text, these would give events at offsets in markup, or none at all.
NOT_TEXT = (
    ".a1", ".a2", ".ann", ".html", ".htm", ".pdf", ".doc", ".docx", ".rtf",
    ".csv", ".tsv", ".xlsx", ".zip", ".tar", ".tgz", ".bib", ".enw",
)  # fmt: skip
MARKUP = "HTML or other markup"
# Each starts with \A or with a fixed character, which makes its search quick.
NOT_TEXT_BY_CONTENT = {
    r"(?i)\A\n<(!|\?xml|[a-z][\w:-]*(\s+[\w:-]+=[^<>]*)?/?>)": MARKUP,
    r"<(?i:html\b|/(p|div|body)>)": MARKUP,
    r"\A\n\{\\rtf": "RTF",
    r"\A\n%PDF-": "a PDF",
    r"\n\\documentclass": "LaTeX",
    r"\n@(?i:article|book|inproceedings)\s*\{": "BibTeX",
    r"\A\n%0 [A-Z]": "EndNote's tagged format",
    r"\A\nFN .*\s+VR 1\.0": "Web of Science's tagged format",
    r'\A\n(1: ([^\r\n]+\r?\n){0,20}?.*PMID:\s+\d+[.;]|"?PMID"?[,;\t]"?Title)': (
        "a list of citations without abstracts"
    ),
}


def read_records(
    path: Path, annotated: bool = False, on_open: Callable[[bool], object] | None = None
) -> Iterator[Record]:
    """Yield a record for each document of a file, and for each part that is bad.

    on_open: Is told whether to read a pipe ahead for citations, as it opens only once.
        PubTator states none, so it streams.
    """
    try:
        if annotated:
            events = events_beside(path)
            yield attempt(str(path), lambda _: read_standoff(path, events))
        elif not _by_suffix(path) and path != STDIN and entities_beside(path):
            record = attempt(str(path), lambda _: read_standoff(path))
            # An .a1 is the task's whole list of proteins, and an .a2 may name no others.
            yield from (
                [record] if file_beside(path, ".a1") else settle_mentions([record])
            )
        else:
            with open_bytes(path) as opened:
                reader, file = _reader_for(path, opened)
                if on_open:
                    on_open(reader is not read_pubtator and _may_cite(reader, file))
                records = settle_mentions(reader(path, file))
                yield next(
                    records, Record(str(path), PassedOver("files without documents"))
                )
                yield from records
    except InputError as error:
        yield Record(str(path), error)


def may_hold_citations(path: Path) -> bool:
    """Tell, from its name and first bytes, if a file can give a Citation or a Deletion."""
    try:
        with open_bytes(path) as opened:
            return _may_cite(*_reader_for(path, opened))
    except InputError:
        return False


def _may_cite(reader: Reader, file: BufferedReader) -> bool:
    if reader is read_json:
        return bool(re.search(r'"(passages|documents|PubTator3)"', _head(file)))
    return reader not in (_read_plain, read_docbin)


def _by_suffix(path: Path) -> Reader | None:
    return next((BY_SUFFIX[s] for s in BY_SUFFIX if has_suffix(path, s)), None)


def _reader_for(path: Path, file: Any) -> tuple[Reader, BufferedReader]:
    """Return the reader, and the file to give it."""
    if reader := _by_suffix(path) or _by_pattern(BY_START, _head(file)):
        return reader, file
    # Only now wait for a longer head: JSON Lines may come through a pipe one at a time.
    file = BufferedReader(file, HEAD_BYTES)
    head = _head(file)
    if reader := _by_pattern(BY_FIRST_RECORD, head):
        return reader, file
    lines = f"\n{head}"
    for pattern, kind in NOT_TEXT_BY_CONTENT.items():
        if re.search(pattern, lines):
            raise InputError(
                f"{path} is {kind}, not plain text. Save its text alone, or download "
                "the papers as PubMed XML, MEDLINE, RIS or JATS."
            )
    return read_abstract_export if is_abstract_export(head) else _read_plain, file


def _head(file: BufferedReader) -> str:
    return file.peek(HEAD_BYTES).decode("utf-8-sig", "replace").lstrip()


def _by_pattern(readers: dict[str, Reader], head: str) -> Reader | None:
    return next((readers[start] for start in readers if re.match(start, head)), None)


def _read_plain(path: Path, file: IO[bytes]) -> Iterator[Record]:
    id_ = "stdin" if path == STDIN else stem_of(path)
    yield attempt(str(path), lambda _: Document(id_, read_plain_text(path, file)))


def events_beside(path: Path) -> Path:
    a1, a2, ann = (file_beside(path, suffix) for suffix in (".a1", ".a2", ".ann"))
    if found := (a2 if a1 else ann):
        return found
    missing = path.with_name(stem_of(path) + (".a2" if a1 else ".a1"))
    raise InputError(
        f"{missing} is missing. Each annotated .txt needs an .a1 and an .a2, or an "
        ".ann, beside it, even if they are empty."
    )
