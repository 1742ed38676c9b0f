"""Freer readings of a name that no table has as it stands."""

import re
from collections.abc import Iterator

from ..elision import GREEK

LOOSE = "~"  # starts the keys that ignore the order of words
TOKEN = re.compile(rf"{GREEK}|kappa|[a-z]+|\d+")
NUMERALS = "i ii iii iv v vi vii viii ix x xi xii xiii"
ROMAN = {numeral: str(number) for number, numeral in enumerate(NUMERALS.split(), 1)}
SHORTER = ROMAN | {letter: letter[0] for letter in [*GREEK.split("|"), "kappa"]}
FILLERS = {
    *(
        "the",
        "of",
        "and",
        "for",
        "type",
        "protein",
        "gene",
        "subunit",
        "chain",
        "member",
    ),
    *("family", "homolog", "homologue", "human", "isoform", "containing", "molecule"),
}
BRITISH = re.compile("(?<=tumo)u|(?<=h)a(?=em)|(?<=signal)l")
MICRO_RNA = re.compile(
    r"(?:[a-z]{3}-)?(?:(?:mir|mirna|microrna)[- ]?|(let)-?)(\d+[a-z]?)(?:-(\d)\b)?(?:-[35]p|\*)?",
    re.I,
)
GLOSS = re.compile(r" ?\([^()]*\)")
ATTACHED = re.compile(
    r"\A(?:s[igh]-?|[pP]-?|[rsx]|hs|wt|pro-?|anti-|(?:[Ee]?[GYCR]FP|FLAG|Flag|HA|GST|His)-)"
    r"(?=[A-Z]|casp)"
    r"|\A(?i:mutant|wild-type|soluble|phosphorylated|cleaved) "
    r"|(?: ?[-+]/[-+]| ?fl(?:ox)?/fl(?:ox)?|[- ]?(?:KO|KD|WT)|-[GYCR]FP|-G[DT]P|\+"
    r"|[- ]?(?<=\w{3})[A-Z]\d{2,4}[A-Z]| promoter| complex| family| pathway| signall?ing)\Z"
)
PLURAL = re.compile(r"(?<=\w{2}[^s])s\Z")
ISOFORM = re.compile(
    rf"(?:(?<=\d)[- ]?(?:{GREEK}|[A-Z])|(?<=[A-Z]\d)[a-z]|(?<=[A-Z]{{2}})-?(?:{GREEK}|v\d+))\Z"
)
APPOSED = re.compile(
    r"(?:factor|kinase|protein|ase|suppressor|oncogene) (?=\S*[A-Z]\S{2,}\Z)"
)


def loose_key(name: str) -> str:
    """Make one of "type I collagen alpha 1" and "collagen type I alpha 1 chain"."""
    # The numbers keep their order: "alpha 1 beta 2" is not "alpha 2 beta 1".
    words = sorted(words_of(name), key=lambda word: "" if word.isdigit() else word)
    return LOOSE + " ".join(words) if any(len(word) > 2 for word in words) else ""


def words_of(name: str) -> list[str]:
    """Return the words that tell a name from others, each spelled in one way."""
    tokens = TOKEN.findall(BRITISH.sub("", name.lower()))
    return [_word(token) for token in tokens if token not in FILLERS]


def _word(token: str) -> str:
    return SHORTER.get(token) or PLURAL.sub("", token)


def micro_rna_symbols(name: str) -> list[str]:
    """Return the genes that may give a microRNA: MIR21 for "miR-21-5p"."""
    if not (match := MICRO_RNA.fullmatch(name)):
        return []
    symbol = f"MIR{match[1] or ''}{match[2]}".upper()
    joint = "-" * symbol[-1].isdigit()
    copies = [match[3]] if match[3] else "123"
    return [
        symbol,
        *(f"{symbol}{joint}{n}" for n in copies),
        symbol + "A",
        symbol + "B",
    ]


def shortened(name: str) -> Iterator[str]:
    """Yield the name without a gloss, a tag, a variant, a plural or an isoform."""
    for pattern in GLOSS, ATTACHED, PLURAL, ISOFORM:
        if (shorter := pattern.sub("", name)) != name and len(shorter) > 1:
            yield (name := shorter)
    if match := APPOSED.search(name):
        yield name[match.end() :]
