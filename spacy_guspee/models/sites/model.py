"""Each modification chooses a list of residues, or none.

The chart links each argument to its trigger alone. In "H3K9 and H4K20 methylation", a
site belongs to one of the Themes, so sites are chosen after the events are assembled.
"""

from collections import defaultdict
from functools import partial
from typing import Any

import numpy as np
from thinc.api import Model

from ...events.relations import SITE, fillers
from ...events.structures import Mention
from ...kernels.arrays import Flags, Ints
from ...learning.choices import Choices, Chooser, fit_chooser, softmax
from ...learning.optimizer import Schedule
from ...learning.supervision import Supervision
from ...structure.alignment import align
from ...structure.signatures import signatures_for
from ...structure.table import EventTable, Sites
from ...syntax.trees import Trees
from .candidates import SiteSettings
from .pairs import BITS, Pairs

PASSES, SCHEDULE = 8, Schedule(learn_rate=0.3, L2=1, initial_squares=1, dropout=0.1)


def build_site_model(settings: SiteSettings) -> Model[EventTable, Sites]:
    init, attrs = partial(_init, settings), {"settings": settings}
    return Model("sites", forward, init=init, layers=[Chooser(BITS)], attrs=attrs)


def _init(settings: SiteSettings, model: Model[Any, Any], X: Any, Y: Any) -> None:
    model.attrs["settings"] = settings
    model.layers[0].initialize()


def _are_modifications(table: EventTable) -> Flags:
    """Leave out those whose Theme is not in their sentence."""
    sentences = np.append(table.trees.sentences, -1)
    is_whole = sentences[table.words] == sentences[table.nodes[:, 0]]
    return table.signatures.is_modification[table.types] & is_whole


def _pairs(model: Model[Any, Any], table: EventTable, rows: Ints) -> Pairs | None:
    return Pairs(table, rows, model.attrs["settings"]) if len(rows) else None


def _choices(model: Model[Any, Any], pairs: Pairs) -> Choices:
    priors = np.full(len(pairs), model.attrs["settings"].prior)
    return Choices(pairs.features(), pairs.events, priors=priors)


def forward(
    model: Model[Any, Any], table: EventTable, is_train: bool
) -> tuple[Sites, Any]:
    """It has no gradient: `fit_sites` trains the chooser."""
    sites: dict[int, list[Mention]] = defaultdict(list)
    if pairs := _pairs(model, table, np.flatnonzero(_are_modifications(table))):
        scores = model.layers[0].predict(_choices(model, pairs))
        is_likely = softmax(scores, pairs.events, 0) > model.attrs["settings"].threshold
        for pair in np.flatnonzero(is_likely).tolist():
            sites[pairs.events.item(pair)] += pairs.sites[pair]
    return sites, None


def fit_sites(model: Model[Any, Any], trees: Trees, supervision: Supervision) -> None:
    """Learn from the corpora that label sites, if there are any."""
    schema = supervision.schema
    if not any(event_type.is_modification for event_type in schema.types):
        return
    marked = [
        events if SITE in (schema.scope_of(corpus).roles or [SITE]) else None
        for events, corpus in zip(
            supervision.annotations, supervision.corpora, strict=True
        )
    ]
    table, events = align(trees, signatures_for(schema), marked)
    # Corpora repeat an event for each of its sites.
    firsts: dict[tuple[int, int], int] = {}
    gold: dict[int, list[Mention]] = defaultdict(list)
    for row in np.flatnonzero(_are_modifications(table)).tolist():
        first = firsts.setdefault((table.words[row], table.nodes[row, 0]), row)
        gold[first] += fillers(events[row], SITE)
    if any(gold.values()) and (pairs := _pairs(model, table, np.array(list(gold)))):
        choices = _choices(model, pairs)
        choices.features = choices.features.matrix()
        choices.is_right = np.array(
            [
                any(
                    site.start_char < own[-1].end_char
                    and own[0].start_char < site.end_char
                    for site in gold[row]
                )
                for row, own in zip(pairs.events.tolist(), pairs.sites, strict=True)
            ]
        )
        fit_chooser(model.layers[0], choices, PASSES, SCHEDULE)
