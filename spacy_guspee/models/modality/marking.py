"""Learn which cues apply to which events, and set the events' flags."""

from collections.abc import Sequence
from itertools import accumulate, pairwise

import numpy as np

from ...errors import InputError
from ...events.structures import Event
from ...kernels.arrays import Flags, Floats, Ints
from ...learning.choices import Choices, softmax
from ...syntax.trees import Trees
from .cues import MODALITIES, NEGATION, Kind
from .pairs import BITS, Pairs
from .settings import ModalitySettings
from .sites import Sites

Weights = Sequence[Ints | Floats]  # columns and their values; empty for seeds alone
L2 = 2.0
MIN_WEIGHT = 0.01


def learn_modality(
    trees: Trees,
    annotations: Sequence[Sequence[Event] | None],
    settings: ModalitySettings,
) -> Weights:
    """Return what the annotations add to the seeds.

    Many corpora leave modality out, so a document without any mark teaches nothing,
    and neither does the absence of a modality that no document marks.
    """
    documents = [
        events if events and any(e.negated or e.speculated for e in events) else ()
        for events in annotations
    ]
    if not any(documents) or not len(trees):
        return []
    sites = Sites(trees, documents)
    pairs = Pairs(trees, sites, settings)
    flags = sites.flags
    rows = np.flatnonzero(flags.sum(axis=0)[pairs.modalities])
    choices = Choices(
        pairs.features().matrix()[rows], _groups(pairs)[rows], offsets=pairs.seeds[rows]
    )
    weights = choices.fit(flags.ravel()[choices.groups], L2)
    columns = np.flatnonzero(np.abs(weights) >= MIN_WEIGHT)
    return [columns.astype(np.int32), weights[columns]]


def probabilities(
    trees: Trees, sites: Sites, weights: Weights, settings: ModalitySettings
) -> Floats:
    """Return [event, modality]: how likely it is that one of the cues applies."""
    pairs = Pairs(trees, sites, settings)
    scores, groups = pairs.seeds, _groups(pairs)
    if len(weights) and len(pairs):
        learned = scores + pairs.features() @ _dense(weights)
        # Grammar has the last word on plain negations and on contrasts. GENIA would
        # teach that "A did not phosphorylate B" leaves the phosphorylation standing,
        # and that "expressed in T cells but not in B cells" denies the expression.
        is_plain = pairs.is_in_scope & (pairs.modalities == NEGATION)
        scores = np.where(is_plain | (pairs.kinds == Kind.CONTRAST), scores, learned)
    size = len(MODALITIES) * len(sites.events)
    totals = np.bincount(groups, softmax(scores, groups, 0), size)
    return totals.reshape(-1, len(MODALITIES))


def mark_modality(
    trees: Trees,
    documents: list[list[Event]],
    weights: Weights,
    settings: ModalitySettings,
) -> list[list[Event]]:
    """Return each document's events, inner ones too, with their flags set."""
    if not any(documents):
        return documents
    sites = Sites(trees, documents)
    events = _flagged(
        sites, probabilities(trees, sites, weights, settings) > settings.threshold
    )
    return [events[start:end] for start, end in pairwise([0, *accumulate(sites.sizes)])]


def _groups(pairs: Pairs) -> Ints:
    return len(MODALITIES) * pairs.events + pairs.modalities


def _dense(weights: Weights) -> Floats:
    dense = np.zeros(1 << BITS, np.float32)
    try:
        columns, values = weights
        dense[columns] = values
    except (IndexError, TypeError, ValueError):
        raise InputError(
            "The weights for negation and speculation are damaged. Restore the "
            "pipeline's files, or train it again."
        ) from None
    return dense


def _flagged(sites: Sites, flags: Flags) -> list[Event]:
    """Rebuild the flagged events and those above them, each once."""
    changes = np.append(flags.any(axis=1), False)
    while len(above := sites.holders[changes[sites.inner] & ~changes[sites.holders]]):
        changes[above] = True
    numbers = np.flatnonzero(changes).tolist()
    pending = {id(sites.events[number]): number for number in numbers}
    built: dict[int, Event] = {}

    def rebuilt(event: Event) -> Event:
        if (number := pending.pop(id(event), None)) is not None:
            arguments = tuple(
                (role, rebuilt(value) if isinstance(value, Event) else value)
                for role, value in event.arguments
            )
            built[id(event)] = Event(
                event.type,
                event.trigger,
                arguments,
                event.score,
                *flags[number].tolist(),
            )
        return built.get(id(event), event)

    events = list(sites.events)
    for number in numbers:
        events[number] = rebuilt(events[number])
    return events
