"""Turn the inline markup of PubMed XML and JATS into text."""

import re
from collections.abc import Container, Iterator
from typing import Any

# These stand around a superscript until its neighbours are known. XML cannot hold them.
UP, DOWN = "\x01", "\x02"
SUPERSCRIPT = re.compile(f"{UP}([^{UP}{DOWN}]*){DOWN}")
SPLIT_SUPERSCRIPT = re.compile(f"{DOWN}([,–-]?){UP}")
NUMBERS = re.compile(r"[(\[]?\d+(\s*[,;–−-]\s*\d+)*[)\]]?,?")
NUMBER_AT_END = re.compile(r"(?<![\w.-])\d+(\.\d+)?$|[×x]10$")
# What a raised number belongs to: a unit, a statistic or a residue, as in Ser473.
TAKES_NUMBER = re.compile(
    r"(?<![^\W\d])(?:[cdkmnµμ]?m|[RrχηÅ]|p?[STYK]|p?(?:Ala|Arg|As[np]|Cys|Gl[nuy]|His|Ile"
    r"|Leu|Lys|Met|Phe|Pro|Ser|Thr|Trp|Tyr|Val))$"
)
# What a raised word belongs to: p27Kip1, gp91phox, 5th.
TAKES_WORD = re.compile(r"(?<![\w-])(?:[gp]?p)?\d+$")
# The source of a formula, and what is said of a picture or in a footnote.
UNSPOKEN = {
    "tex-math", "annotation", "annotation-xml", "alt-text", "long-desc", "object-id", "fn",
}  # fmt: skip
SET_APART = {"break", "br", "disp-formula", "p", "title", "label"}


def inline_text(element: Any, left_out: Container[str] = ()) -> str:
    """Return an element's words, without the XML's indentation or raised citations."""
    text = "".join(_pieces(element, left_out)) if len(element) else element.text or ""
    if UP in text:
        text = SUPERSCRIPT.sub(_lowered, SPLIT_SUPERSCRIPT.sub(r"\1", text))
    lines = text.replace("\r", "\n").split("\n")
    return " ".join(filter(None, map(str.strip, lines)))


def tag_of(element: Any) -> str:
    """Return the name without its namespace. A comment has none."""
    tag = element.tag
    return tag.rpartition("}")[2].rpartition(":")[2] if isinstance(tag, str) else ""


def _pieces(element: Any, left_out: Container[str]) -> Iterator[str]:
    yield element.text or ""
    for child in element:
        tag = tag_of(child)
        if tag in left_out:
            yield "\n"
        elif tag and tag not in UNSPOKEN:
            yield _marked(child, tag, "".join(_pieces(child, left_out)))
        yield child.tail or ""


def _marked(element: Any, tag: str, text: str) -> str:
    if tag == "math":
        return "".join(text.split())
    if tag == "sup":
        if any(tag_of(inner) == "xref" for inner in element.iter()):
            return f"{UP}{DOWN}"
        return UP + text.replace(UP, "").replace(DOWN, "") + DOWN
    if tag == "xref" and element.get("ref-type") in ("bibr", "fn", "table-fn"):
        if UP in text:
            return f"{UP}{DOWN}"
        # A style sheet raises a bare number that follows a word.
        previous = element.getprevious()
        before = element.getparent().text if previous is None else previous.tail
        is_glued = previous is not None if not before else before[-1] not in " \n([,;–-"
        if is_glued:
            return f"{UP}{DOWN}" if NUMBERS.fullmatch(text) else f" {text}"
    return f"\n{text}\n" if tag in SET_APART else text


def _lowered(match: re.Match[str]) -> str:
    """Write a superscript on the line, so that it changes no name that it follows."""
    raised, start, end = match[1].strip(), match.start(), match.end()
    before, after = (
        match.string[max(0, start - 20) : start],
        match.string[end : end + 1],
    )
    gap = " " if match[1][-1:].isspace() else ""
    if not raised.strip(",–") and not (raised == "–" and before[-1:].isalnum()):
        return " " if after.isalnum() else gap
    if NUMBER_AT_END.search(before) and re.fullmatch(r"[−–-]?[\d.]+", raised):
        return f"^{raised}{gap}"
    if NUMBERS.fullmatch(raised):
        is_isotope_or_charge = not gap and (after.isalpha() or after == "+")
        is_kept = is_isotope_or_charge or TAKES_NUMBER.search(before)
        return match[1] if is_kept else gap
    is_allele = before[-1:].isalnum() and any(map(str.isalpha, raised))
    return (
        f" {raised}{gap}" if is_allele and not TAKES_WORD.search(before) else match[1]
    )
