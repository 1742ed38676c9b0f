"""Sum up a trained model by the words that it takes for triggers."""

from collections import Counter, defaultdict
from typing import Any

from thinc.api import Model

from ..events._nesting import in_text_order
from ..spelling import Folded
from ..syntax.trees import Trees


def count_triggers(
    model: Model[Any, Any], trees: Trees, threshold: float
) -> dict[str, dict[str, int]]:
    """Return each type's trigger words in the trees, commonest first, with their counts."""
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for _, batch in trees.parts():
        for events in model.predict((batch, threshold)):
            for trigger in dict.fromkeys(
                event.trigger for event in in_text_order(events)
            ):
                counts[trigger.label][Folded(trigger.text).text.lower()] += 1
    return {name: dict(counts[name].most_common()) for name in sorted(counts)}
