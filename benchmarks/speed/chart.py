"""Time the chart beside a plain Python version of the paper's base recurrence."""

from collections import defaultdict
from collections.abc import Callable
from math import exp, log
from time import process_time
from typing import Any

import numpy as np

from spacy_guspee._dp import Chart
from spacy_guspee.events.anchors import DocText
from spacy_guspee.events.mentions import read_mentions
from spacy_guspee.events.schema import GENIA
from spacy_guspee.kernels.grammar import Grammar
from spacy_guspee.models.paper.chart import Condensed, Slots, chart_tables
from spacy_guspee.models.paper.states import TREE_LINK, states_for
from spacy_guspee.syntax.trees import build_trees

from ..experiment import parsed, print_table

N_ABSTRACTS = 50


def log_sum(values: list[float]) -> float:
    top = max(values)
    return top + log(sum(exp(value - top) for value in values))


def plain(
    grammar: Grammar, nodes: Any, links: Any, scores: list[float], best_only: bool
) -> list[float]:
    """Return each slot's expected count, or its count in the best labelling."""
    size, children = len(grammar.promises), defaultdict(list)
    keys = np.repeat(
        np.arange(len(grammar.rule_offsets) - 1), np.diff(grammar.rule_offsets)
    )
    rules = defaultdict(list)
    for key, (result, _, offset, _) in zip(
        keys.tolist(), grammar.rules.tolist(), strict=True
    ):
        rules[key - 2 * TREE_LINK * size * size].append((result, offset))
    starts = [
        part.tolist() for part in np.split(grammar.starts, grammar.start_offsets[1:])
    ]
    for node, (parent, _, _) in enumerate(nodes):
        children[parent].append(node)
    link_slots = {child: slot for _, child, _, slot in links}
    inside: list[float] = []
    ways: list[list[tuple[float, int, tuple[int, ...]]]] = []

    def close(cell: dict[int, list[Any]]) -> dict[int, int]:
        for found in cell.values():
            inside.append((max if best_only else log_sum)([way[0] for way in found]))
            ways.append(found)
        return {state: item for item, state in enumerate(cell, len(ways) - len(cell))}

    def visit(node: int) -> dict[int, int]:
        _, kind, first = nodes[node]
        items = close(
            {
                s: [(scores[first + o], first + o, ()) if o >= 0 else (0.0, -1, ())]
                for s, _, o in starts[kind]
            }
        )
        for child in children[node]:
            below, cell = visit(child), defaultdict(list)
            for left, ours in items.items():
                for right, theirs in below.items():
                    for result, offset in rules.get(left * size + right, ()):
                        slot = link_slots[child] + offset
                        cell[result].append(
                            (
                                inside[ours] + inside[theirs] + scores[slot],
                                slot,
                                (ours, theirs),
                            )
                        )
            items = close(cell)
        return items

    goals = [visit(root)[0] for root in children[-1]]
    counts, reach = (
        [0.0] * (len(scores) + 1),
        defaultdict(float, dict.fromkeys(goals, 1.0)),
    )
    for item in reversed(range(len(ways))):
        if item in reach:
            for score, slot, parts in [max(ways[item])] if best_only else ways[item]:
                share = reach[item] * exp(score - inside[item])
                counts[slot] += share
                for part in parts:
                    reach[part] += share
    return counts[:-1]


def timed(function: Callable[..., Any], *arguments: Any) -> tuple[Any, float]:
    start = process_time()
    return function(*arguments), process_time() - start


def main() -> None:
    states = states_for(GENIA.for_entities(["Protein"]), False)
    sources = list(map(DocText, parsed("text")[:N_ABSTRACTS]))
    condensed = Condensed(
        build_trees((source, read_mentions(source)) for source in sources)
    )
    rows = np.arange(len(condensed.nodes))
    shapes = (
        states.may_govern.sum(),
        (len(rows), len(states.words)),
        (len(rows), states.may_hold.sum()),
    )
    slots = Slots(*map(np.random.default_rng(0).standard_normal, shapes))
    scores = slots.flat()
    nodes, links = chart_tables(condensed, slots, rows, rows)
    chart, building = timed(Chart, states.grammar, nodes, links, len(scores))
    table = []
    for name, run, best_only in (
        ("Viterbi", chart.viterbi, True),
        ("inside-outside", chart.inside_outside, False),
    ):
        result, compiled = min(
            (timed(run, scores) for _ in range(5)), key=lambda pair: pair[1]
        )
        counts, python = timed(
            plain,
            states.grammar,
            nodes.tolist(),
            links.tolist(),
            scores.tolist(),
            best_only,
        )
        np.testing.assert_allclose(result.counts, counts, atol=1e-6)
        table.append(
            [name, f"{python / compiled:.0f}", f"{python / (building + compiled):.0f}"]
        )
    print_table(
        ["Times as fast as plain Python", "One pass", "Building the chart too"], table
    )
