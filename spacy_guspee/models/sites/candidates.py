"""Find the residues in a sentence by their spelling, and group those that are listed."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from ...events.mentions import CHEMICAL, entity_type
from ...events.relations import SITE
from ...events.structures import Mention
from ...settings import Settings
from ...spelling import Folded
from ...syntax.trees import Trees


@dataclass(frozen=True, eq=False)
class SiteSettings(Settings):
    # "Ser-166", "lysine residue 9", "prolines"; "K63", "pS473", "H3K4me3"; parts of genes.
    residue: str = (
        r"(?>(?i:(?:\b|(?<=\bp))(?:(?:ser|threon|tyros|lys|argin|prol|asparag|cyste|histid)"
        r"(?:ines?|yl)|aspartate|aspartic acid|ser|thr|tyr|lys|arg|asn|asp|cys|pro(?=.?\d))"
        r"(?: residues?)?(?:[- ]?\d+|\(\d+\)|\b))"
        r"|(?:\b|(?<=\bp)|(?<=H[1-4])|(?<=H2[AB]))[KSTYRNPD](?:-?\d+(?=\b|me|ac|ub)|\(\d+\))"
        r"|\b(?:[Pp]romoters?|CpG(?: islands?| sites?)?)\b)"
        r"(?![- ]linked)"  # that is a residue of the ubiquitin chain
    )
    joiner: str = r",? (?:and|or|and/or) |, ?|/"
    max_listed: int = 12
    prior: float = -2.0  # a list's score before any learning; having no site scores 0
    threshold: float = 0.35


def site_lists(
    trees: Trees, sentence: int, settings: SiteSettings
) -> list[list[Mention]]:
    """Return runs such as "Y705/S727" and "lysines 9 and 14", in text order."""
    first, end = trees.bounds[sentence : sentence + 2].tolist()
    shift, text = trees.starts.item(first), trees.texts[trees.documents[sentence]]
    folded = Folded(text[shift : trees.ends[first:end].max()])
    # A tagger may take a residue for a chemical.
    names = [
        mention
        for mention in (
            trees.mentions[i] for i in trees.mention_at[first:end] if i >= 0
        )
        if entity_type(mention.label) != CHEMICAL
    ]

    def is_name(start: int) -> bool:
        """The S6 of "p70 S6 kinase" is part of a name, but the K4 of "H3K4" is a site."""
        return not text[start - 1 : start].isalnum() and any(
            name.start_char <= start < name.end_char for name in names
        )

    lists = (
        [
            Mention(text[shift + a : shift + b], shift + a, shift + b, SITE)
            for a, b in folded.original_extents(extents[: settings.max_listed])
            if not is_name(shift + a)
        ]
        for extents in _runs(folded.text, settings)
    )
    return list(filter(None, lists))


def _runs(text: str, settings: SiteSettings) -> Iterator[list[tuple[int, int]]]:
    residue = re.compile(settings.residue)
    following = re.compile(
        rf"(?:{settings.joiner})(?:(?P<named>{settings.residue})|-?(?P<number>\d+)\b)"
    )
    start = 0
    while match := residue.search(text, start):
        run, is_numbered = [match.span()], any(map(str.isdigit, match[0]))
        while (match := following.match(text, run[-1][1])) and (
            is_numbered or match["named"]
        ):
            run.append(match.span("named" if match["named"] else "number"))
        yield run
        start = run[-1][1]
