"""Fit the parts of an extractor's model to a corpus, in turn."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from thinc.api import Model

from ..database.decisions import Decision
from ..database.facts import only_pairs
from ..database.pairs import pairs_in
from ..errors import InputError
from ..events.schema import GENIA_SIGNS
from ..learning.supervision import Supervision
from ..models.modality.model import fit_modality
from ..models.pairs.evidence import Claims
from ..models.pairs.training import Progress
from ..models.sites.model import fit_sites
from ..spelling import Folded
from ..syntax.trees import Trees
from .predicting import facts_of_events


@dataclass
class Lesson:
    trees: Trees
    supervision: Supervision
    ids: Sequence[str]  # by document, as a database cites them
    decisions: Sequence[Decision]


def fit_extractor(
    model: Model[Any, Any],
    lesson: Lesson,
    threshold: float,
    is_trained: bool,
    encoder: Any,
) -> tuple[Any, Progress | None]:
    """Return the loss for later updates, and what flat facts taught.

    Flat facts are weak evidence of events, so they teach those only if nothing else does.
    """
    attrs, trees, supervision = model.attrs, lesson.trees, lesson.supervision
    is_flat = only_pairs(supervision.facts) and "loss" in attrs
    if encoder and not is_flat:
        raise InputError(
            "An encoder learns from a database of pairs, and there is none."
        )
    is_annotated = any(supervision.annotations)
    is_apart = is_flat and (is_trained or is_annotated)
    taught = replace(supervision, facts=()) if is_apart else supervision
    loss = None
    if taught.facts or taught.prototypes or is_annotated:
        loss = attrs["fit"](model, trees, taught)
        fit_modality(model.get_ref("modality"), trees, taught)
        fit_sites(model.get_ref("sites"), trees, taught)
    if not (is_flat or lesson.decisions):
        return loss, None
    signs = GENIA_SIGNS | supervision.schema.signs
    claims = Claims(
        list(pairs_in(supervision.facts if is_flat else (), signs)), lesson.decisions
    )
    is_echo = is_flat and not (is_apart or supervision.prototypes)
    of_events = None if is_echo else partial(facts_of_events, model, threshold)
    attrs["pairs"], progress = attrs["fit_pairs"](
        attrs["pairs"], trees, lesson.ids, claims, of_events, threshold, encoder
    )
    # Too few facts for the scorer may still show a trigger.
    if is_apart and not (progress.is_learned or is_annotated):
        loss = attrs["fit"](model, trees, supervision)
    return loss, progress


def count_triggers(
    model: Model[Any, Any], trees: Trees, threshold: float
) -> dict[str, dict[str, int]]:
    """Return each type's trigger words in the trees, commonest first, with their counts."""
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for _, batch in trees.parts():
        for events in model.predict((batch, ())).events(threshold).events():
            for trigger in dict.fromkeys(event.trigger for event in events):
                counts[trigger.label][Folded(trigger.text).text.lower()] += 1
    return {name: dict(counts[name].most_common()) for name in sorted(counts)}
