"""Cut a sentence into the same words behind any tokenizer, one node to a mention.

"IL-2-induced" may arrive as one token or as five. It leaves as "IL-2" below "induced".
"""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from itertools import pairwise

from .nodes import Node, depth, redirect

JOINERS = "-/‐‑–"
HAS_JOINER = re.compile(f"[{JOINERS}]")
PREFIXES = "up|down|co|de|re|over|under|trans|auto|non|cross|hyper|hypo|super|un|pre"
# A slash, or a hyphen before a plain word ("DNA-binding") that no prefix goes with.
SEAM = re.compile(
    rf"(?i:\b(?:{PREFIXES})[{JOINERS.replace('/', '')}])|(/|[{JOINERS}](?=[a-z]{{4,}}\b))"
)
PIECE = re.compile(r"[^\W_](?:.*[^\W_])?", re.DOTALL)
Extent = tuple[int, int, int]  # a mention's start, end and index


def recut(nodes: list[Node], mentions: Sequence[Extent], text: str) -> list[Node]:
    """Return the sentence's new nodes, in text order. Mentions are sorted by start."""
    disjoint: list[Extent] = []
    overlapping: list[tuple[Extent, int]] = []
    for mention in mentions:
        if disjoint and mention[0] < disjoint[-1][1]:
            overlapping.append((mention, disjoint[-1][2]))
        else:
            disjoint.append(mention)
    nodes = _merge(nodes, list(_hyphenated_runs(nodes)), text)
    nodes = _split_words(nodes, disjoint, text)
    nodes = _merge(nodes, disjoint, text)
    if overlapping:
        by_mention = {node.mention: node for node in nodes}
        for (start, end, index), host in overlapping:
            node = Node(text[start:end], start, "NN", "appos")
            node.head, node.mention = by_mention[host], index
            nodes.append(node)
        nodes.sort(key=lambda node: node.start)
    return nodes


def _hyphenated_runs(nodes: list[Node]) -> Iterator[Extent]:
    start = end = -1
    for left, right in pairwise(nodes):
        if left.end == right.start and (
            right.text in JOINERS or (left.text in JOINERS and right.text[0].isalnum())
        ):
            if left.end != end:
                if end >= 0:
                    yield start, end, -1
                start = left.start
            end = right.end
    if end >= 0:
        yield start, end, -1


def _merge(nodes: list[Node], extents: Sequence[Extent], text: str) -> list[Node]:
    """Leave one node for each extent: the one nearest the root, so no cycle forms."""
    if not extents:
        return nodes
    starts = [node.start for node in nodes]
    successors: dict[Node, Node] = {}
    for start, end, mention in extents:
        covered = nodes[bisect_left(starts, start) : bisect_left(starts, end)]
        kept = covered[0] if len(covered) == 1 else min(covered[::-1], key=depth)
        successors.update((node, kept) for node in covered if node is not kept)
        kept.start, kept.end, kept.text = start, end, text[start:end]
        kept.mention = mention
    if successors:
        nodes = [node for node in nodes if node not in successors]
        redirect(nodes, successors)
    return nodes


def _split_words(
    nodes: list[Node], mentions: Sequence[Extent], text: str
) -> list[Node]:
    bounds = [offset for start, end, _ in mentions for offset in (start, end)]
    result: list[Node] = []
    successors: dict[Node, Node] = {}
    last_pieces: list[tuple[Node, Node]] = []
    for word in nodes:
        first = bisect_right(bounds, word.start)
        is_cut = first < len(bounds) and bounds[first] < word.end
        if not is_cut and (first % 2 or not HAS_JOINER.search(word.text)):
            result.append(word)
            continue
        extents = list(_pieces(word, bounds, first, text))
        if len(extents) <= 1:
            if extents:
                word.start, word.end = extents[0]
                word.text = text[word.start : word.end]
            result.append(word)
            continue
        pieces = [
            Node(text[start:end], start, "NN", "hyphen") for start, end in extents
        ]
        top = pieces[0]
        for before, piece in pairwise(pieces):
            if "/" in text[before.end : piece.start]:
                piece.attach(top, "conj")
            else:
                top.head, top = piece, piece
        top.take_place_of(word)
        top.tag = "JJ" if word.label == "amod" else word.tag
        successors[word] = top
        result += pieces
        if pieces[-2].head is top:
            last_pieces.append((pieces[-2], top))
    redirect(result, successors)
    for stem, suffix in last_pieces:
        _share_suffix(stem, suffix, text)
    return result


def _pieces(
    word: Node, bounds: list[int], place: int, text: str
) -> Iterator[tuple[int, int]]:
    """Yield the parts of a word. An odd place among the bounds is inside a mention."""
    start = word.start
    while start < word.end:
        end = min(word.end, bounds[place]) if place < len(bounds) else word.end
        if place % 2:
            yield start, end
        else:
            seams = [m.start() for m in SEAM.finditer(text, start, end) if m[1]]
            for left, right in pairwise([start, *seams, end]):
                if piece := PIECE.search(text, left, right):
                    yield piece.span()
        start, place = end, place + 1


def _share_suffix(stem: Node, suffix: Node, text: str) -> None:
    """In "A- and B-induced", put "induced" above both names."""
    first = suffix.head
    if (
        suffix.label == "conj"
        and first is not None
        and text.startswith("-", first.end)
        and not text[first.end + 1 : first.end + 2].isalnum()
    ):
        suffix.take_place_of(first)
        first.attach(suffix, "hyphen")
        stem.attach(first, "conj")
