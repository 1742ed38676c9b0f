"""Each event chooses a cue that negates it, or none; and likewise one that hedges it."""

from functools import partial
from typing import Any

import numpy as np
from thinc.api import Model

from ...kernels.arrays import Flags
from ...learning.choices import Choices, Chooser, fit_chooser, softmax
from ...learning.optimizer import Schedule
from ...learning.supervision import Supervision
from ...structure.alignment import align
from ...structure.signatures import signatures_for
from ...structure.table import EventTable
from ...syntax.trees import Trees
from .cues import MODALITIES, NEGATION, Cues, Kind
from .pairs import BITS, Pairs
from .settings import ModalitySettings

PASSES, SCHEDULE = 8, Schedule(learn_rate=0.3, L2=2, initial_squares=1, dropout=0)


def build_modality_model(settings: ModalitySettings) -> Model[EventTable, Flags]:
    """Its output is [event, modality]."""
    init = partial(_init, settings)
    return Model(
        "modality",
        forward,
        init=init,
        layers=[Chooser(BITS)],
        attrs={"settings": settings},
    )


def _init(settings: ModalitySettings, model: Model[Any, Any], X: Any, Y: Any) -> None:
    model.attrs["settings"] = settings
    model.layers[0].initialize()


def _choices(pairs: Pairs) -> Choices:
    groups = len(MODALITIES) * pairs.events + pairs.modalities
    return Choices(pairs.features(), groups, priors=pairs.priors)


def forward(
    model: Model[Any, Any], table: EventTable, is_train: bool
) -> tuple[Flags, Any]:
    """It has no gradient: `labelled_choices` trains the chooser."""
    totals = np.zeros(len(MODALITIES) * len(table))
    settings = model.attrs["settings"]
    cues = Cues(table.trees, table.words, settings) if len(table) else None
    if cues and len(pairs := Pairs(table, cues, settings)):
        choices = _choices(pairs)
        # Grammar has the last word on plain negations and on contrasts. GENIA would
        # teach that "A did not phosphorylate B" leaves the phosphorylation standing,
        # and that "expressed in T cells but not in B cells" denies the expression.
        is_plain = pairs.is_in_scope & (pairs.modalities == NEGATION)
        is_fixed = is_plain | (pairs.kinds == Kind.CONTRAST)
        scores = np.where(is_fixed, pairs.priors, model.layers[0].predict(choices))
        np.add.at(totals, choices.groups, softmax(scores, choices.groups, 0))
    return totals.reshape(-1, len(MODALITIES)) > settings.threshold, None


def labelled_choices(
    model: Model[Any, Any], trees: Trees, supervision: Supervision
) -> Choices | None:
    """Return the choices that annotations decide, if there are any.

    Many corpora leave modality out, so a document without any mark teaches nothing,
    and neither does the absence of a modality that no document marks.
    """
    marked = [
        events if any(e.negated or e.speculated for e in events or ()) else None
        for events in supervision.annotations
    ]
    table, events = align(trees, signatures_for(supervision.schema), marked)
    if not events:
        return None
    flags = np.array([(event.negated, event.speculated) for event in events])
    settings = model.attrs["settings"]
    pairs = Pairs(table, Cues(trees, table.words, settings), settings)
    choices = _choices(pairs)
    choices.features, choices.is_right = (
        choices.features.matrix(),
        flags.ravel()[choices.groups],
    )
    return choices.select(np.flatnonzero(flags.sum(axis=0)[pairs.modalities]))


def update_modality(
    model: Model[Any, Any], trees: Trees, supervision: Supervision
) -> float:
    """Add a batch's gradient, and return its loss."""
    if not (choices := labelled_choices(model, trees, supervision)):
        return 0.0
    scores, backprop = model.layers[0].begin_update(choices)
    loss, d_scores = choices.loss(scores)
    backprop(d_scores)
    return loss


def fit_modality(
    model: Model[Any, Any], trees: Trees, supervision: Supervision
) -> None:
    if choices := labelled_choices(model, trees, supervision):
        fit_chooser(model.layers[0], choices, PASSES, SCHEDULE)
