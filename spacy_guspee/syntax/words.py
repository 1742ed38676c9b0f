"""Cut sentences into the same words behind any tokenizer, one node to a mention.

"IL-2-induced" may arrive as one token or as five. It leaves as "IL-2" below "induced".
"""

import re
from functools import lru_cache
from itertools import chain, pairwise
from sys import maxsize

import numpy as np

from ..kernels.arrays import Flags, Ints, chain_tops, ranges
from .nodes import OFFSET, SPACES, Nodes, keys

PREFIXES = "up|down|co|de|re|over|under|trans|auto|non|cross|hyper|hypo|super|un|pre"
# A slash, or a hyphen before a plain word ("DNA-binding") that no prefix goes with.
SEAM = re.compile(rf"(?i:\b(?:{PREFIXES})-)|(/|-(?=[a-z]{{4,}}\b))")
TRIMMED = re.compile(r"[^\W_](.*[^\W_])?", re.DOTALL)  # to letters or digits
JOINERS = "-/"
SUSPENDED_HYPHEN = re.compile(r"-(?![^\W_])")


def recut(nodes: Nodes, starts: Ints, ends: Ints, indices: Ints) -> None:
    """The mentions come by start, and then longest first."""
    if (is_space := nodes.count(SPACES) == nodes.ends - nodes.starts).any():
        nodes.drop(chain_tops(nodes.heads, is_space))
    _join_hyphenated_runs(nodes)
    apart = _is_apart(starts, ends)
    _split_words(nodes, np.array([starts[apart], ends[apart]]).T.ravel())
    nodes.merge(starts[apart], ends[apart])
    hosts = nodes.starts.searchsorted(starts[apart])
    nodes.mentions[hosts] = indices[apart]
    if not apart.all():
        columns = hosts[apart.cumsum() - 1], starts, ends, indices
        _add_appositions(nodes, *(column[~apart] for column in columns))


def _is_apart(starts: Ints, ends: Ints) -> Flags:
    """Flag each mention that does not overlap the last one flagged."""
    if (ends[:-1] <= starts[1:]).all():
        return np.ones(len(starts), bool)
    flags, reach = [], 0
    for start, end in zip(starts.tolist(), ends.tolist(), strict=True):
        flags.append(start >= reach)
        reach = end if start >= reach else reach
    return np.array(flags)


def _add_appositions(
    nodes: Nodes, hosts: Ints, starts: Ints, ends: Ints, indices: Ints
) -> None:
    """Hang each overlapping mention on the one that has the words."""
    order = np.append(nodes.starts, starts).argsort(kind="stable")
    old, new = np.split(order.argsort(), [len(nodes)])
    nodes.take(np.append(np.arange(len(nodes)), hosts)[order], old)
    nodes.resize(new, starts, ends)
    nodes.heads[new], nodes.mentions[new] = old[hosts], indices
    nodes.tags[new], nodes.labels[new] = keys("NN", "appos")


def _join_hyphenated_runs(nodes: Nodes) -> None:
    """A lone hyphen or slash joins the token that it touches, and a word after it."""
    is_joiner = (nodes.count(JOINERS) == 1) & (nodes.ends - nodes.starts == 1)
    if not is_joiner.any():
        return
    joins_left = np.append(is_joiner, False)
    after = is_joiner[:-1].nonzero()[0] + 1
    joins_left[after[[word[:1].isalnum() for word in nodes.words_at(after)]]] = True
    joins_left[1:-1] &= nodes.ends[:-1] == nodes.starts[1:]
    joins_left[0] = False
    turns = (joins_left[:-1] != joins_left[1:]).nonzero()[0]
    if len(turns):
        nodes.merge(nodes.starts[turns[::2]], nodes.ends[turns[1::2]])


def _split_words(nodes: Nodes, edges: Ints) -> None:
    """Cut at the mentions' edges, and outside mentions at seams."""
    # The number of edges up to each word is odd inside a mention.
    firsts = np.bincount(nodes.starts.searchsorted(edges), minlength=len(nodes) + 1)
    firsts = firsts[:-1].cumsum()
    edges = np.concatenate([[0], edges, [maxsize]])
    is_cut = edges[firsts + 1] < nodes.ends
    words = (is_cut | ((nodes.count(JOINERS) > 0) & (firsts & 1 == 0))).nonzero()[0]
    if not len(words):
        return
    sizes = edges.searchsorted(nodes.ends[words]) - firsts[words]
    owners, stretches = ranges(firsts[words], sizes)
    words = words[owners]
    starts = np.maximum(edges[stretches], nodes.starts[words])
    ends = np.minimum(edges[stretches + 1], nodes.ends[words])
    starts -= 1  # a prefix counts only at the start of a word, so look behind
    parts = list(
        map(
            _parts,
            nodes.texts(starts, ends),
            (stretches & 1 > 0).tolist(),
            strict=True,
        )
    )
    counts = np.fromiter(map(len, parts), np.int64)
    places = starts.repeat(counts) + np.fromiter(chain.from_iterable(parts), np.int64)
    if len(places):
        _put_pieces(nodes, words.repeat(counts // 2), places[::2], places[1::2])


@lru_cache(1 << 14)
def _parts(text: str, is_mention: bool) -> tuple[int, ...]:
    """Return the start and end of each part of `text[1:]`, in one row."""
    if is_mention:
        return 1, len(text)
    seams = [match.start() for match in SEAM.finditer(text, 1) if match[1]]
    parts = (TRIMMED.search(text, *part) for part in pairwise([1, *seams, len(text)]))
    return tuple(edge for part in parts if part for edge in part.span())


def _put_pieces(nodes: Nodes, words: Ints, starts: Ints, ends: Ints) -> None:
    """A slash coordinates. Other pieces hang on the next, and the last is the word."""
    is_first = np.append(True, words[1:] != words[:-1])
    gaps = nodes.texts(ends[:-1], np.where(is_first[1:], ends[:-1], starts[1:]))
    is_conjunct = np.array([False, *["/" in gap for gap in gaps]])
    leaders = (~is_conjunct).nonzero()[0]  # each is the first of its conjuncts
    is_top = np.append(is_first[leaders[1:]], True)
    rows = _copy_for_pieces(nodes, words, is_first, leaders[is_top])
    nodes.resize(rows, starts, ends)

    def attach(pieces: Ints, heads: Ints, label: str) -> None:
        nodes.heads[rows[pieces]] = rows[heads]
        nodes.tags[rows[pieces]], nodes.labels[rows[pieces]] = keys("NN", label)

    is_last = np.append(is_first[1:], True)
    nodes.tags[rows[nodes.has_label("amod")[rows] & ~(is_first & is_last)]] = keys("JJ")
    attach(leaders[~is_top], leaders[1:][~is_top[:-1]], "hyphen")
    attach(is_conjunct, leaders[(~is_conjunct).cumsum()[is_conjunct] - 1], "conj")
    suffixes = rows[is_last & ~is_first & ~is_conjunct & nodes.has_label("conj")[rows]]
    for suffix in suffixes[nodes.heads[suffixes - 1] == suffixes].tolist():
        _share_suffix(nodes, suffix)


def _copy_for_pieces(nodes: Nodes, words: Ints, is_first: Flags, tops: Ints) -> Ints:
    """Return a row for each piece, a copy of its word. The tops get the children."""
    rows = words + (~is_first).cumsum()
    copies = 1 + np.bincount(words[~is_first], minlength=len(nodes))
    successors = copies.cumsum() - 1
    successors[words[tops]] = rows[tops]
    nodes.take(np.arange(len(nodes)).repeat(copies), successors)
    return rows


def _share_suffix(nodes: Nodes, suffix: int) -> None:
    """In "A- and B-induced", put "induced" above both names."""
    heads, labels = nodes.heads, nodes.labels
    stem, first = suffix - 1, heads[suffix]
    is_suspended = SUSPENDED_HYPHEN.match(nodes.text, nodes.ends[first] & OFFSET)
    if is_suspended and labels[suffix] == keys("conj"):
        heads[suffix] = suffix if heads[first] == first else heads[first]
        labels[suffix] = labels[first]
        heads[first], heads[stem] = suffix, first
        labels[first], labels[stem] = keys("hyphen", "conj")
