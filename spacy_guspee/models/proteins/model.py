"""Score and decode BILOU tags. A chain is a tree, so the chart does the inference."""

from typing import Any

import numpy as np
from thinc.api import Model

from ..._dp import KEEP_NEITHER, Chart
from ...kernels.arrays import Flags, table
from ...kernels.grammar import UNLINKED, Grammar, Rule, Start
from ...learning.hashed import HashedLinear
from ...learning.losses import Marginals
from ...spelling import Extents
from .features import BITS, EDGE, Pieces

OUT, BEGIN, IN, LAST, UNIT = TAGS = range(5)
GRAMMAR = Grammar(
    len(TAGS),
    starts=[[Start(tag, KEEP_NEITHER, tag) for tag in tags] for tags in (TAGS, [OUT])],
    rules=[
        Rule(UNLINKED, tag, before, tag, KEEP_NEITHER)
        for tag in TAGS
        for before in TAGS
        if (before in (BEGIN, IN)) == (tag in (IN, LAST))
    ],
)


def build_protein_model() -> Model[Pieces, Marginals]:
    layers = [HashedLinear(BITS, len(TAGS))]
    return Model("protein_tagger", forward, init=_init, layers=layers)


def _init(model: Model[Any, Any], X: Any, Y: Any) -> None:
    model.layers[0].initialize()


def forward(
    model: Model[Any, Any], pieces: Pieces, is_train: bool
) -> tuple[Marginals, Any]:
    scores, backprop = model.layers[0](pieces.features(), is_train)
    marginals = Marginals(chain_chart(pieces), scores.ravel())
    return marginals, lambda d_scores: backprop(d_scores.reshape(scores.shape))


def chain_chart(pieces: Pieces) -> Chart:
    places = np.arange(len(pieces.words))
    parents = np.append(places[1:], -1)
    is_edge = np.fromiter(map(EDGE.__eq__, pieces.words), bool, len(places))
    nodes = table(parents, is_edge, places * len(TAGS))
    return Chart(GRAMMAR, nodes, np.empty((0, 4), np.int32), len(places) * len(TAGS))


def gold_tags(pieces: Pieces, extents: list[Extents]) -> Flags:
    """Flag the slots of the tags. A mention that cuts a piece takes all of it."""
    tags = np.full(len(pieces.words), OUT)
    for origin, found in zip(pieces.origins, extents, strict=True):
        for start, end in found:
            first = pieces.ends.searchsorted(origin + start, "right")
            last = pieces.starts.searchsorted(origin + end) - 1
            if (tags[first : last + 1] == OUT).all():
                tags[first:last] = IN
                tags[first], tags[last] = BEGIN, UNIT if first == last else LAST
    return np.eye(len(TAGS), dtype=bool)[tags].ravel()


def best_extents(pieces: Pieces, scored: Marginals) -> list[Extents]:
    """Return each text's mentions as character offsets."""
    tags = scored.chart.viterbi(scored.scores).counts.reshape(-1, len(TAGS)).argmax(1)
    found = []
    stops = [*pieces.firsts[1:], len(tags)]
    for first, stop, origin in zip(
        pieces.firsts, stops, pieces.origins.tolist(), strict=True
    ):
        own = tags[first:stop]
        opens = np.flatnonzero((own == BEGIN) | (own == UNIT)).tolist()
        closes = (np.flatnonzero((own == LAST) | (own == UNIT)) + 1).tolist()
        runs = list(zip(opens, closes, strict=True))
        runs += _repeats(pieces.words[first:stop], runs, (own == OUT).tolist())
        starts, ends = (
            pieces.starts[first:stop] - origin,
            pieces.ends[first:stop] - origin,
        )
        found.append([(int(starts[i]), int(ends[j - 1])) for i, j in sorted(runs)])
    return found


def _repeats(words: list[str], runs: Extents, is_free: list[bool]) -> Extents:
    """Find the other places where a text uses a name that was tagged once."""
    names = {tuple(words[i:j]) for i, j in runs if len("".join(words[i:j])) > 2}
    first_words = {name[0] for name in names}
    lengths = sorted(set(map(len, names)), reverse=True)
    repeats: Extents = []
    for i, word in enumerate(words):
        if word in first_words:
            for j in (i + length for length in lengths):
                if tuple(words[i:j]) in names and all(is_free[i:j]):
                    repeats.append((i, j))
                    is_free[i:j] = [False] * (j - i)
    return repeats
