"""Say what training changed in a model, and refuse one that it did not change."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from thinc.api import Model

from ..database.prototypes import Prototypes
from ..errors import InputError
from ..kernels.hashing import hashes
from ..models.pairs.training import Progress
from ..syntax.stems import related_stems, stem

FEW_FACTS, ENOUGH_PAIRS = 10, 100


@dataclass
class Given:
    """What a run of `guspee train` had to learn from."""

    facts: int
    prototypes: Prototypes
    has_annotations: bool
    has_names: bool  # which the pipeline keeps, whatever the extractor learns
    start: Any  # the extractor to continue from, or None


def describe_learning(trained: Any, given: Given) -> str:
    start, progress = given.start, trained.progress
    if progress and progress.is_learned:
        return _describe_progress(progress)
    before = _weights(start.model) if start else 0
    changed = np.count_nonzero(_weights(trained.model) - before)
    known = _trigger_stems(start.model) if start else set()
    listed = _prototype_stems(given.prototypes) - known
    induced = _trigger_stems(trained.model) - known - listed
    facts = f"{given.facts:,} fact{'' if given.facts == 1 else 's'}"
    cause = (
        f"The text holds too little evidence for the database's {facts}. Add text, "
        "facts, or --names to match their names."
        if given.facts
        else "Give more annotations, or other prototypes."
    )
    cause = _why_nothing(progress) if progress else cause
    is_same = not (changed or induced or listed or (start and given.has_names))
    if is_same or not (trained.triggers or start or listed):
        result = (
            "no weight changed, and no trigger was added"
            if is_same
            else "the model finds no event even in its training text"
        )
        raise InputError(
            f"Nothing was learned, so nothing was saved: {result}. {cause}"
        )
    counts = {
        "weights changed": changed,
        "trigger stems added from the text": len(induced),
        "trigger stems taken from the prototypes": len(listed),
    }
    parts = (f"{what}: {count:,}" for what, count in counts.items() if count)
    lines = [f"Learned: {'; '.join(parts) or 'nothing, but the names are kept'}."]
    if not changed:
        links = "as before" if start else "by grammar alone"
        lines.append(f"No weight changed, so arguments are linked {links}.")
    if given.facts and not (changed or induced):
        lines.append(f"Warning: the database taught nothing. {cause}")
    elif progress:
        lines.append(f"Warning: the facts did not train the scorer of pairs. {cause}")
    if 0 < given.facts < FEW_FACTS and not given.has_annotations:
        lines.append(
            f"Warning: the database has only {facts}, which is too little to learn "
            "from. Check the model before you use it."
        )
    return "\n".join(lines)


def _meeting(progress: Progress) -> str:
    return f"Of {progress.facts:,} facts, {progress.met:,} have their two names in one sentence."


def _describe_progress(progress: Progress) -> str:
    lines = [f"Learned to score facts. {_meeting(progress)}"]
    if progress.decisions:
        lines.append(f"Among those are {progress.decisions:,} decisions.")
    if progress.held_out:
        lines += [
            f"Recall of held-out facts: {progress.recall_before:.0%} before, and "
            f"{progress.recall_after:.0%} after.",
            f"The database records about {progress.coverage:.0%} of what the text states.",
        ]
    lines.append("The commonest triggers:")
    triggers = (
        f"  {name}: {', '.join(words)}" for name, words in progress.triggers.items()
    )
    return "\n".join([*lines, *triggers])


def _why_nothing(progress: Progress) -> str:
    cause = (
        "That is too few: it takes about a hundred."
        if progress.met < ENOUGH_PAIRS
        else "But held-out ones were found no better than by chance: the text seldom states them."
    )
    return (
        f"{_meeting(progress)} {cause} Add the papers that the database was curated "
        "from (`guspee citations` lists them), more facts, or --names to match their names."
    )


def _weights(model: Model[Any, Any]) -> Any:
    arrays: list[Any] = [
        node.get_param(name).ravel()
        for node in model.walk()
        for name in node.param_names
        if node.has_param(name)
    ]
    return np.concatenate([np.zeros(0, np.float32), *arrays])


def _trigger_stems(model: Model[Any, Any]) -> set[int]:
    """The other models choose their triggers by their weights."""
    is_default = model.name == "guspee_conditional"
    return set(model.attrs["lexicon"][0].tolist()) if is_default else set()


def _prototype_stems(prototypes: Prototypes) -> set[int]:
    words = (word for words in prototypes.values() for word in words)
    return set(hashes(root for w in words for root in related_stems(stem(w))).tolist())
