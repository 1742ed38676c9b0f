"""Turn the inline markup of PubMed XML, JATS and RIS into text."""

import html
import re
from collections.abc import Container, Iterator
from typing import Any

lazy from lxml.html import fragment_fromstring

# These mark a superscript or a citation until its neighbours are known. XML cannot hold them.
UP, DOWN, CITATION = "\x01", "\x02", "\x03"
CITATIONS = re.compile(f"{CITATION}(?:{UP}?[,–-]? ?{DOWN}?{CITATION})*(?=(\\w?))")
SUPERSCRIPT = re.compile(f"{UP}([^{UP}{DOWN}]*){DOWN}")
SPLIT_SUPERSCRIPT = re.compile(f"{DOWN}([,–-]?){UP}")
NUMBERS = re.compile(r"[(\[]?\d+(\s*[,;–−-]\s*\d+)*[)\]]?,?")
NUMBER_AT_END = re.compile(r"(?<![\w.-])\d+(\.\d+)?$|[×x]10$")
# What a raised number belongs to: a unit, a statistic or a residue, as in Ser473.
TAKES_NUMBER = re.compile(
    r"(?<![^\W\d])(?:[cdkmnµμ]?m|[RrχηÅ]|p?[STYK]|p?(?:Ala|Arg|As[np]|Cys|Gl[nuy]|His|Ile"
    r"|Leu|Lys|Met|Phe|Pro|Ser|Thr|Trp|Tyr|Val))$"
)
# What shows a raised number to be an isotope, a charge or part of a name: 32P, mc2155.
AFTER_NUMBER = re.compile(r"(?!A |In |We |It |As )[A-Z][a-z]?(?![a-z])|[+\d]")
# What a raised word belongs to: p27Kip1, gp91phox, 5th. On p53 and its kin it is an allele.
TAKES_WORD = re.compile(r"(?<![\w-])(?!p[567]3$)(?:[gp]?p)?\d+$")
MUTATION = re.compile(r"[A-Z]\d+[A-Z]|Δ")
# The source of a formula, and what is said of a picture or in a footnote.
UNSPOKEN = {
    "tex-math", "annotation", "annotation-xml", "alt-text", "long-desc", "object-id", "fn",
}  # fmt: skip
SET_APART = {"break", "br", "disp-formula", "p", "title", "label"}
HTML_TAG = re.compile(
    r"(</?(?:i|b|u|em|strong|italic|bold|sc|sub|sup|span)\b(?: \w+=[^<>]*)?>)"
)
HTML_BREAK = re.compile(r"</?(?:p|h[1-6]|br)(?: \w+=[^<>]*)? ?/?>")


def inline_text(element: Any, left_out: Container[str] = ()) -> str:
    """Return an element's words, without the XML's indentation or raised citations."""
    text = "".join(_pieces(element, left_out)) if len(element) else element.text or ""
    if CITATION in text:
        text = CITATIONS.sub(lambda match: " " if match[1] else "", text)
    if UP in text:
        text = SUPERSCRIPT.sub(_lowered, SPLIT_SUPERSCRIPT.sub(r"\1", text))
    lines = text.replace("\r", "\n").split("\n")
    return " ".join(filter(None, map(str.strip, lines)))


def html_passages(text: str) -> list[str]:
    """Read text with the few HTML tags that databases leave in it. "P<0.05" is no tag."""
    passages = HTML_BREAK.split(re.sub(r"[\0-\x1f\ufffe\uffff]", " ", text))
    return [_html_text(passage) for passage in passages if passage.strip()]


def _html_text(text: str) -> str:
    parts = HTML_TAG.split(text)
    # Only with its semicolon: in "R&notch", "&not" is no entity.
    parts[::2] = (
        re.sub(r"&#?\w{1,9};", lambda m: html.unescape(m[0]), p) for p in parts[::2]
    )
    if len(parts) == 1:
        return parts[0].strip()
    parts[::2] = map(html.escape, parts[::2])
    return inline_text(fragment_fromstring(f"<div>{''.join(parts)}</div>"))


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
            return CITATION
        return UP + text.replace(CITATION, "").replace(UP, "").replace(DOWN, "") + DOWN
    if tag == "xref" and element.get("ref-type") in ("bibr", "fn", "table-fn"):
        if UP in text:
            return CITATION
        if _is_glued(element):  # a style sheet raises such a number
            return CITATION if NUMBERS.fullmatch(text) else f" {text}"
    return f"\n{text}\n" if tag in SET_APART else text


def _is_glued(xref: Any) -> bool:
    """Tell if a citation, or the run of them that it is in, follows a word without a space."""
    before = xref.getparent().text or ""
    for previous in xref.itersiblings(preceding=True):
        tail = previous.tail or ""
        if previous.tag != "xref" or tail.strip(", –-"):
            before = tail or "".join(previous.itertext() if tag_of(previous) else "")
            break
    return bool(before) and not before[-1].isspace() and before[-1] not in "([;"


def _lowered(match: re.Match[str]) -> str:
    """Write a superscript on the line, so that it changes no name that it follows."""
    raised, start, end = match[1].strip(), match.start(), match.end()
    before = match.string[max(0, start - 20) : start]
    gap = " " if match[1][-1:].isspace() else ""
    after = gap + match.string[end : end + 3]
    if NUMBER_AT_END.search(before) and re.fullmatch(r"[−–-]?[\d.]+", raised):
        return f"^{raised}{gap}"
    if NUMBERS.fullmatch(raised) and not (
        TAKES_NUMBER.search(before) or AFTER_NUMBER.match(after)
    ):
        return " " if after[:1].isalnum() else gap
    if not (before[-1:].isalnum() and any(map(str.isalpha, raised))):
        return match[1]
    if MUTATION.search(
        raised
    ):  # in brackets, the parser does not take it for the subject
        return f" ({raised}){gap}"
    return (
        match[1]
        if TAKES_WORD.search(before) and "/" not in raised
        else f" {raised}{gap}"
    )
