"""Names as people write them: with tags and variants, in lists, and among citations."""

import re
from collections.abc import Iterator

from ...elision import ELIDED, SEPARATOR, completed
from ...events.mentions import CHEMICAL
from .lexicon import Kind, Lexicon

Name = tuple[int, int, str]  # start, end and label
GENE = Kind.SYMBOL | Kind.ALIAS | Kind.FULL_NAME | Kind.FAMILY | Kind.MOUSE | Kind.OTHER
TAG = r"(?:[Ee]?[GYCR]FP|\d?x?F(?:LAG|lag)|HA|GST|His6?|V5|mCherry)"
AUTHOR = r"[A-Z][a-z]+"
# Each starts with a literal, which `re` finds quickly, and looks back from there. The
# group is what belongs to no name.
AFFIX = re.compile(r"[A-Z](?:(?<=\bs[igh].)|(?<=\bp.))(?!(?<=pR)[Bb]\b|(?<=pV)HL)\w\w+")
HYPHEN = re.compile(
    r"-(?:tagged|(?=[A-Z]|p\d|beta)(?:(?<=\b[pP]-)|(?<=\b[sS][ihg]-)|(?<=FP-)|(?<=FLAG-)"
    rf"|(?<=Flag-)|(?<=\bHA-)|(?<=GST-)|(?<=His-)|(?<=V5-)|(?<=Cherry-))|{TAG}\b)"
)
BEFORE_HYPHEN = re.compile(rf"(?<![\w-])(?:{TAG}|[pP]|[sS][ihg])\Z")
LAST_WORD = re.compile(r"\w+\Z")
VARIANT = re.compile(r"\((?<=\w.)[A-Z][a-z]{0,2}\d+[A-Z][a-z]{0,2}\)")
ATTACHED = re.compile(
    r"\d{2,4}[A-Z]\b(?<=\w{6})|K[OD]\b(?<=\w{5})|fl(?:ox)?/fl(?:ox)?\b"
)
RESIDUE = re.compile(r"(?:[KRSTY]|Ser|Thr|Tyr|Lys|Arg|Cys)[- ]?\(?\d{1,4}\)?")
# "Caspase 3 and 7 are ..." goes on with a name, and "IL-2 and 4 other ..." does not.
AFTER_BARE_NUMBER = re.compile(
    r"[,.;)]| (?:and|or|are|were|in|to|by|with|\w+(?:ion|ates?|ity)|levels|mRNAs?)\b"
)
CITED = re.compile(r" et al\b|, (?:19|20)\d\d[a-z]?[);]")
AUTHORS = re.compile(rf"\b{AUTHOR}(?: (?:and|&) {AUTHOR})?\Z")
FIGURE = re.compile(r"(?:Fig(?:ure)?s?\.?|Tables?) S?\d+\w?(?:(?:, | and |-)S?\d+\w?)*")
MICRO_RNA = re.compile(
    r"(?:[a-z]{3}-)?(?:[Mm]i[Rr](?:NA)?|[Mm]icroRNA|[Ll]et)-?\d+[a-z]?(?:-\d\b)?(?:-[35]p)?\b"
)
NEXT_ELIDED = re.compile(
    rf"({SEPARATOR.pattern})({ELIDED.pattern})(?![\w+%]|[.,]\d|-fold|-\d)"
)
LOOK_BACK = 40  # characters


def masked(text: str, lexicon: Lexicon) -> str:
    """Blank out what is attached to a name, and what only looks like one."""
    parts: list[str] = []
    done = 0
    for start, end in sorted(_no_names(text, lexicon)):
        if (start := max(start, done)) < end:
            parts += text[done:start], " " * (end - start)
            done = end
    return "".join([*parts, text[done:]])


def _no_names(text: str, lexicon: Lexicon) -> Iterator[tuple[int, int]]:
    def before(pattern: re.Pattern[str], end: int) -> int:
        match = pattern.search(text, max(0, end - LOOK_BACK), end)
        return match.start() if match else end

    for match in AFFIX.finditer(text):  # siPTEN, pSTAT3
        if lexicon.kind(match[0]) & GENE and not match[0].startswith("RNA"):
            start = match.start()
            yield start - (1 if text[start - 1] == "p" else 2), start
    for match in HYPHEN.finditer(text):
        start, end = match.span()
        if match[0] == "-tagged":
            yield before(LAST_WORD, start), start
        elif match[0] != "-":  # RhoA-GFP
            yield start, end
        elif (first := before(BEFORE_HYPHEN, start)) < start:  # GFP-RhoA, p-AKT
            yield first, end
    for match in ATTACHED.finditer(text):  # BRAFV600E, Stat3KO, Ptenfl/fl
        start, end = match.span()
        start -= match[0][0].isdigit()
        first = before(LAST_WORD, start)
        is_variant = start - first > 2 and text[start].isalpha()
        if (
            is_variant
            and lexicon.kind(text[first:start]) & GENE
            and not lexicon.kind(text[first:end])
        ):
            yield start, end
    for match in CITED.finditer(text):
        yield before(AUTHORS, match.start()), match.start()
    for pattern in VARIANT, FIGURE:
        yield from (match.span() for match in pattern.finditer(text))


def separated(text: str, names: list[Name], lexicon: Lexicon) -> list[Name]:
    """Give each gene of "PI3K/AKT", "ERK1/2" or "IL-4 and -13" a mention of its own."""
    found: list[Name] = []
    done = 0
    for start, end, label in names:
        if start < done or (label == CHEMICAL and RESIDUE.fullmatch(text, start, end)):
            continue
        if text[start] in "mMlLh" and (whole := MICRO_RNA.match(text, start)):
            end = max(end, whole.end())
        head = SEPARATOR.search(text, start, end)
        if head and not text.startswith(" complex", end):
            rest = _elided(text, start, head.start(), label, lexicon)
            if rest and rest[-1][1] >= end:
                end = head.start()
            elif parts := _slashed(text, start, end, label, lexicon):
                found += parts[:-1]
                start = parts[-1][0]
        found.append((start, end, label))
        if NEXT_ELIDED.match(text, end):
            found += _elided(text, start, end, label, lexicon)
        done = found[-1][1]
    return found


def _elided(
    text: str, start: int, end: int, label: str, lexicon: Lexicon
) -> list[Name]:
    found = []
    first = text[start:end]
    while match := NEXT_ELIDED.match(text, end):
        is_marked = match[1] == "/" or match[2][0] == "-"
        is_marked |= match[2].isdigit() and bool(
            AFTER_BARE_NUMBER.match(text, match.end())
        )
        whole = completed(match[2], first)
        if not (is_marked and whole):
            break
        if not (lexicon.kind(whole) & GENE or MICRO_RNA.fullmatch(whole)):
            break
        found.append((*match.span(2), label))
        end = match.end()
    return found


def _slashed(
    text: str, start: int, end: int, label: str, lexicon: Lexicon
) -> list[Name]:
    name = text[start:end]
    parts = name.split("/")
    if lexicon.kind(name) or not all(
        len(part) > 2 and part == part.strip() and lexicon.kind(part) & GENE
        for part in parts
    ):
        return []
    found = []
    for part in parts:
        found.append((start, start + len(part), label))
        start += len(part) + 1
    return found
