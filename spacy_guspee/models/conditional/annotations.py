"""Annotated events as evidence: the labelling of the chart that comes closest to them."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property

import numpy as np

from ..._dp import Chart
from ...events.structures import Event, Mention, anchor
from ...kernels.arrays import Floats
from ...syntax.trees import Trees, position
from .candidates import Candidates

Annotations = Sequence[Sequence[Event] | None]


class NodeFinder:
    def __init__(self, trees: Trees) -> None:
        self.trees = trees

    @cached_property
    def entities(self) -> dict[tuple[int, int, int], int]:
        trees = self.trees
        return {
            (trees.document_of(node), mention.start_char, mention.end_char): node
            for node in np.flatnonzero(trees.mention_at >= 0).tolist()
            for mention in [trees.mention(node)]
        }

    def entity(self, document: int, mention: Mention) -> int:
        return self.entities.get((document, mention.start_char, mention.end_char), -1)

    def trigger(self, document: int, trigger: Mention) -> int:
        """Return the topmost word that the trigger touches, or -1."""
        trees, origin = self.trees, position(document, 0)
        first, end = trees.positions.searchsorted(
            [origin + trigger.start_char, origin + trigger.end_char]
        )
        touched = [
            node
            for node in range(max(first - 1, 0), end)
            if trees.positions[node] + trees.ends[node] - trees.starts[node]
            > origin + trigger.start_char
            and trees.mention_at[node] < 0
        ]
        return min(touched, key=trees.depths.__getitem__, default=-1)


def located_events(
    finder: NodeFinder, annotations: Annotations
) -> Iterator[tuple[int, int, Event]]:
    """Yield the document, the trigger's node and the event, for those in the trees."""
    for document in np.unique(finder.trees.documents).tolist():
        for event in annotations[document] or ():
            if (node := finder.trigger(document, event.trigger)) >= 0:
                yield document, node, event


def gold_labelling(
    candidates: Candidates, chart: Chart, annotations: Annotations
) -> Floats:
    """Return the slots of the labelling that has the most gold parts and no others."""
    families, finder = candidates.families, NodeFinder(candidates.trees)
    types = {name: number for number, name in enumerate(families.schema.names)}
    triggers = {
        key: i
        for i, key in enumerate(
            zip(candidates.words.tolist(), candidates.family.tolist(), strict=True)
        )
    }
    columns = (
        candidates.source,
        candidates.place,
        candidates.inner,
        candidates.target_node,
    )
    links = {
        key: i for i, key in enumerate(zip(*(c.tolist() for c in columns), strict=True))
    }

    def trigger_at(node: int, event: Event) -> int | None:
        return (
            triggers.get((node, families.family_of[types[event.type]]))
            if event.type in types
            else None
        )

    rewards = np.zeros(candidates.n_slots)
    typed, linked = candidates.split(rewards)
    for document, node, event in located_events(finder, annotations):
        if (source := trigger_at(node, event)) is None:
            continue
        typed[source, types[event.type]] += candidates.allowed[
            source, types[event.type]
        ]
        slots: Counter[str] = Counter()
        for role, value in sorted(
            event.arguments, key=lambda a: anchor(a[1]).start_char
        ):
            place = families.place_of(types[event.type], role, slots[role])
            slots[role] += 1
            if isinstance(value, Event):
                target = finder.trigger(document, value.trigger)
                key = source, place, trigger_at(target, value), target
            else:
                key = source, place, -1, finder.entity(document, value)
            if key in links:
                linked[links[key]] += 1
    return chart.viterbi(np.where(rewards > 0, rewards, -np.inf)).counts
