"""PubTator: a title line, an abstract line, then a line for each mention or relation."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import IO

from ..errors import InputError
from ..events.document import Citation, Document, Section
from .given_mentions import DocumentOfCollection
from .papers import ABSTRACT, TITLE, Ids, cited
from .records import (
    PassedOver,
    Record,
    attempt,
    concept_id,
    mention_at,
    record_lines,
)

PASSAGE = re.compile(r"([^\s|]+)\|([ta])\|(.*)", re.I)
MENTION = re.compile(
    r"(\S+)\t(\d{1,9})\t(\d{1,9})\t([^\t]*)\t *(\S[^\t]*)(?:\t([^\t]*).*)?"
)
RELATION = re.compile(r"\S+\t[^\W\d][^\t]*\t[^\t]+\t.+")


def read_pubtator(
    path: Path, file: IO[bytes], *, check_names: bool = True
) -> Iterator[Record]:
    """check_names: Refuse a document in which a mention's offsets give other words."""
    return (
        attempt(block[0][0], _padded_or_not, block, check_names)
        for block in _blocks(record_lines(path, file))
    )


def _blocks(lines: Iterable[tuple[str, str]]) -> Iterator[list[tuple[str, str]]]:
    """Start a block at each title: the blank line between documents may be missing."""
    block: list[tuple[str, str]] = []
    for where, line in lines:
        match = PASSAGE.match(line)
        if block and match and (match[2] in "tT" or len(block) > 1):
            yield block
            block = []
        block.append((where, line))
    if block:
        yield block


def _padded_or_not(
    where: str, block: list[tuple[str, str]], check_names: bool
) -> Document | PassedOver:
    """Spaces at the end of the title count, unless the offsets only fit without them."""
    try:
        return _document(where, block, check_names)
    except InputError:
        with suppress(InputError):
            return _document(
                where, [(at, line.rstrip(" ")) for at, line in block], check_names
            )
        raise


def _document(
    where: str, block: list[tuple[str, str]], check_names: bool
) -> Document | PassedOver:
    passages = [match for _, line in block[:2] if (match := PASSAGE.fullmatch(line))]
    if not PASSAGE.match(block[0][1]) or passages[0][2] not in "tT":
        raise InputError(f"{where}: a PubTator document starts with 'PMID|t|Title'.")
    id_, text = passages[0][1], "\n".join(passage[3] for passage in passages)
    mentions = []
    for where, line in block[1:]:
        match = MENTION.fullmatch(line)
        is_known = match or PASSAGE.match(line) or RELATION.fullmatch(line)
        if not is_known or not line.startswith((f"{id_}\t", f"{id_}|")):
            raise InputError(
                f"{where}: not a PubTator line of the document {id_}. Expected one "
                f"like '{id_}<tab>0<tab>4<tab>IL-2<tab>Gene<tab>3558'."
            )
        if match:
            parts = [(int(match[2]), int(match[3]))]
            label, concept = match[5], concept_id(match[6] or "")
            stated = match[4] if check_names else None
            mentions.append(mention_at(where, text, parts, label, concept, stated))
    end = len(passages[0][3])
    both = Section(TITLE, 0, end), Section(ABSTRACT, end + 1, len(text))
    sections = [section for section in both if section.start_char < section.end_char]
    document = DocumentOfCollection(id_, text, mentions or None, sections=sections)
    return cited(document, Ids(), Citation())
