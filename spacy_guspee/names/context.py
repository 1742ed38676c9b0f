"""Settle what a document's names stand for, from the document itself."""

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from ..definitions import find_definitions
from ..elision import ELIDED, SEPARATOR, completed
from ..events.anchors import DocText
from ..events.structures import Identifier, Mention
from ..spelling import Folded
from .abbreviations import PROTEIN_WORD, defined_meaning
from .identifiers import FAMILY
from .lexicon import Identifiers, Names
from .organisms import MOUSE, OTHERS, Organisms
from .variants import words_of

ALSO_CALLED = re.compile(
    r" \(|,? \(?(?:also |formerly |previously )?(?:known as|called|named|termed) "
)
# Among more, as in a table, that a gene is named tells nothing, and the search is slow.
MAX_TELLING_GENES = 500


class Meaning(NamedTuple):
    identifiers: Identifiers
    organism: str | None = None


def meanings_in(
    names: Names, source: DocText, mentions: Sequence[Mention]
) -> list[Meaning]:
    """Return the meaning of each mention. One spelling has one meaning in a document."""
    texts = [mention.text for mention in mentions]
    if not _is_plain("|".join(texts)):
        texts = list(map(_plain, texts))
    if names.reads_context:
        _complete(texts, source.text, mentions)
    found = {text: names.lookup(text) for text in texts}
    defined = set()
    wanted = frozenset(found).__contains__
    for short, (long, *_) in find_definitions(source.folded.text, wanted).items():
        found[short] = defined_meaning(names, short, long)
        defined.add(short)
        if not found.get(long) and not names.is_overridden(long):
            found[long] = found[short]
    if not names.reads_context:
        return [Meaning(found[text]) for text in texts]

    organisms = Organisms(source.text, source.words)
    firsts = dict(zip(reversed(texts), reversed(mentions), strict=True))
    owners = {
        text: organisms.of(
            text,
            first.start_char,
            _is_symbol(text, found[text]),
            organisms.has_others and names.readings(text).is_doubtful,
        )
        for text, first in firsts.items()
    }
    _share_between_synonyms(names, found, texts, source.text, mentions)
    sure = {own[0] for own in found.values() if len(own) == 1}
    if len(sure) > MAX_TELLING_GENES:
        sure = set()
    meanings = {}
    for text, organism in owners.items():
        own = found[text]
        if organism in OTHERS:
            own = own if names.is_overridden(text) else ()
        elif not own:
            own = () if text in defined else _described(names, text, sure)
        elif len(own) > 1 or (own and text not in defined and own[0].name != text):
            own = _settled(names, text, own, sure, organism)
        meanings[text] = Meaning(own, organism)
    return list(map(meanings.__getitem__, texts))


def _is_plain(text: str) -> bool:
    return text.isascii() and text.isprintable() and "  " not in text


def _plain(text: str) -> str:
    return text if _is_plain(text) else Folded(text).text


def _is_symbol(text: str, found: Identifiers) -> bool:
    return bool(found) and found[0].name == text


def _complete(texts: list[str], document: str, mentions: Sequence[Mention]) -> None:
    """Spell out the "2" of "ERK1/2"."""
    for number, text in enumerate(texts):
        if number and len(text) < 9 and ELIDED.fullmatch(text):
            gap = document[mentions[number - 1].end_char : mentions[number].start_char]
            if SEPARATOR.fullmatch(_plain(gap).rstrip("-")):
                texts[number] = completed(text, texts[number - 1]) or text


def _share_between_synonyms(
    names: Names,
    found: dict[str, Identifiers],
    texts: Sequence[str],
    document: str,
    mentions: Sequence[Mention],
) -> None:
    """In "matriptase-2 (TMPRSS6)", a known name tells what an unknown one is."""
    if all(found.values()):
        return
    for (left, first), (right, second) in pairwise(zip(texts, mentions, strict=True)):
        if (
            bool(found[left]) != bool(found[right])
            and ALSO_CALLED.fullmatch(document, first.end_char, second.start_char)
            and document[second.end_char : second.end_char + 1] in "),."
        ):
            unknown = right if found[left] else left
            if not (names.lookup(unknown) or names.is_overridden(unknown)):
                found[unknown] = found[left] or found[right]


def _described(names: Names, text: str, sure: set[Identifier]) -> Identifiers:
    """Take "hepcidin" for HAMP, "hepcidin antimicrobial peptide", if the text has HAMP."""
    if text.isupper() or text.endswith("s") or names.is_listed(text):
        return ()
    own = _words(text)
    found = tuple(
        each
        for each in sure
        if (gene := names.gene(each.id))
        and own <= (full := _words(gene.description))
        and 3 * len(own) >= len(full) > 0
    )
    return (
        found if len(found) == 1 and not all(map(PROTEIN_WORD.fullmatch, own)) else ()
    )


@lru_cache(1 << 14)
def _words(name: str) -> frozenset[str]:
    return frozenset(words_of(name))


def _settled(
    names: Names,
    text: str,
    own: Identifiers,
    sure: set[Identifier],
    organism: str | None,
) -> Identifiers:
    """Prefer the mouse's own symbol, a gene named elsewhere, or a member of such a family."""
    readings = names.readings(text)
    if organism == MOUSE and readings.in_mouse:
        return readings.in_mouse
    if len(own) == 1:
        if own[0].id.startswith(FAMILY):
            # "VEGF" is also a name of VEGFA, which it means if no other member is named.
            members = [e for e in sure if own[0].name in names.families(e.name)]
            is_meant = len(members) == 1 and members[0] in readings.all
            return (members[0],) if is_meant and not names.is_overridden(text) else own
        others = [each for each in readings.all if each in sure and each != own[0]]
        return (others[0],) if len(others) == 1 and readings.is_loose else own
    if named := tuple(each for each in own if each in sure):
        return named
    families = {each.name for each in sure if each.id.startswith(FAMILY)}
    held = (
        e for e in own if families and families.intersection(names.families(e.name))
    )
    return tuple(held) or own
