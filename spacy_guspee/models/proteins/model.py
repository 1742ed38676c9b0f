"""Score and decode BILOU tags. A chain is a tree, so the chart does the inference."""

from collections.abc import Iterable, Sequence
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from thinc.api import Model

from ..._dp import KEEP_NEITHER, Chart
from ...kernels._hashed import sum_rows
from ...kernels.arrays import Flags, Floats, Ints, check_array, distinct, table
from ...kernels.grammar import UNLINKED, Grammar, Rule, Start
from ...learning.hashed import WEIGHTS, HashedLinear
from ...learning.losses import Marginals
from .lexicon import EMPTY
from .pieces import BITS, Pieces, template_steps
from .settings import TaggerSettings

# Tag 0 is outside any name. Each label then has four tags, in this order.
BEGIN, IN, LAST, UNIT = PLACES = range(4)
NO_NAME = "O"  # among the labels that an extent may have
Labels = frozenset[str] | tuple[str, ...]


class Gold(NamedTuple):
    """What a corpus says of one text."""

    extents: Sequence[tuple[int, int, Labels]]  # each with its possible labels
    unlabelled: Labels = ()  # labels that the corpus leaves out


def count_tags(labels: Sequence[str]) -> int:
    return 1 + len(PLACES) * len(labels)


def build_protein_model() -> Model[Pieces, Marginals]:
    settings = TaggerSettings()
    return Model(
        "protein_tagger",
        forward,
        init=_init,
        layers=[HashedLinear(BITS, count_tags(settings.labels))],
        attrs={"settings": settings, "lexicon": EMPTY, "check": _check},
    )


def _init(model: Model[Any, Any], X: Any, Y: Any) -> None:
    model.attrs["lexicon"] = EMPTY
    model.layers[0].set_param(WEIGHTS, model.ops.alloc2f(*_shape(model)))


def _shape(model: Model[Any, Any]) -> tuple[int, int]:
    return 1 << BITS, count_tags(model.attrs["settings"].labels)


def _check(model: Model[Any, Any]) -> None:
    check_array("weights", model.layers[0].get_param(WEIGHTS), _shape(model))
    template_steps(tuple(model.attrs["settings"].templates))


def forward(
    model: Model[Any, Any], pieces: Pieces, is_train: bool
) -> tuple[Marginals, Any]:
    """The chart has a slot for each tag of each open piece."""
    settings = model.attrs["settings"]
    scores, backprop = model.layers[0](pieces.features(settings.templates), is_train)
    groups = distinct(pieces.groups[pieces.open])[1]

    def pooled(values: Floats) -> Floats:
        """This map is linear and symmetric, so it is its own backward pass."""
        return _pooled(values.reshape(scores.shape), groups, settings.pooling)

    chart = _chain(pieces.open, len(settings.labels))
    return Marginals(chart, pooled(scores).ravel()), lambda d: backprop(pooled(d))


def _pooled(values: Floats, groups: Ints, share: float) -> Floats:
    sizes, members = np.bincount(groups), groups.argsort(kind="stable")
    offsets = np.concatenate([[0], sizes.cumsum()])
    sums = sum_rows(values.astype(np.float32), members.astype(np.int32), offsets)
    means = (sums / sizes[:, None].astype(np.float32))[groups]
    return values + share * (means - values)


@cache
def _grammar(n_labels: int) -> Grammar:
    """State 0 is between names, and a name's first tag is also the state within it."""
    starts, rules = [Start(0, KEEP_NEITHER, 0)], [(0, 0, 0)]
    for begin in range(1, 1 + len(PLACES) * n_labels, len(PLACES)):
        starts += [
            Start(0 if place == UNIT else begin + place, KEEP_NEITHER, begin + place)
            for place in PLACES
        ]
        rules += (begin, 0, begin), (begin + IN, begin, begin), (begin + LAST, begin, 0)
    return Grammar(
        len(starts),
        starts=[starts, [Start(0, KEEP_NEITHER)]],
        rules=[Rule(UNLINKED, *rule, KEEP_NEITHER) for rule in rules],
    )


def _chain(places: Ints, n_labels: int) -> Chart:
    """Each run of open pieces is a tree, whose leaf is the closed piece before it."""
    n_tags = 1 + len(PLACES) * n_labels
    is_first = np.ones(len(places), bool)
    is_first[1:] = places[1:] > places[:-1] + 1
    rows = np.arange(len(places)) + is_first.cumsum()
    leaves = rows[is_first] - 1
    nodes = table(np.arange(1, len(rows) + len(leaves) + 1), 0, 0)
    nodes[leaves - 1, 0], nodes[leaves, 1] = -1, 1
    nodes[rows, 2] = np.arange(len(places)) * n_tags
    no_links = np.empty((0, 4), np.int32)
    return Chart(_grammar(n_labels), nodes, no_links, len(places) * n_tags)


def possible_tags(
    pieces: Pieces, golds: Iterable[Gold], labels: Sequence[str]
) -> Flags:
    """Flag the slots that agree with the gold. A mention that cuts a piece takes it all."""
    allowed = np.zeros((len(pieces.words), count_tags(labels)), bool)
    is_open = np.zeros(len(pieces.words), bool)
    is_open[pieces.open] = True
    is_taken = np.zeros_like(is_open)

    @cache
    def tags(possible: Labels, place: int | None) -> list[bool]:
        own = [
            label in possible and place in (each, None)
            for label in labels
            for each in PLACES
        ]
        return [place is None, *own]

    for gold, origin, own in zip(golds, pieces.origins, pieces.firsts, strict=True):
        allowed[own:] = elsewhere = tags(gold.unlabelled, None)
        for start, end, possible in gold.extents:
            first = pieces.ends.searchsorted(origin + start, "right")
            last = pieces.starts.searchsorted(origin + end) - 1
            run = slice(first, last + 1)
            if first > last or is_taken[run].any():
                continue
            is_taken[run] = True
            if NO_NAME in possible or not is_open[run].all():
                allowed[run] = np.logical_or(elsewhere, tags(possible, None))
            else:
                allowed[run] = tags(possible, IN)
                allowed[first] = tags(possible, BEGIN)
                allowed[last] = tags(possible, UNIT if first == last else LAST)
    return allowed[pieces.open].ravel()


def best_runs(pieces: Pieces, scored: Marginals, n_labels: int) -> Ints:
    """Return rows of (first piece, last piece, label number)."""
    slots = scored.chart.viterbi(scored.scores).counts.nonzero()[0]
    rows, tags = np.divmod(slots, 1 + len(PLACES) * n_labels)
    numbers, places = np.divmod(tags - 1, len(PLACES))
    opens = (tags > 0) & ((places == BEGIN) | (places == UNIT))
    closes = (tags > 0) & (places >= LAST)
    return np.column_stack(
        [pieces.open[rows[opens]], pieces.open[rows[closes]], numbers[opens]]
    )
