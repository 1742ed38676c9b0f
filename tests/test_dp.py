"""The chart's numerics and its guards."""

import numpy as np
import pytest

from spacy_guspee._dp import KEEP_NEITHER, Chart
from spacy_guspee.kernels.arrays import table
from spacy_guspee.kernels.grammar import UNLINKED, Grammar, Rule, Start

from .helpers import slope

NO_LINKS = np.empty((0, 4), np.int32)
# Every node picks one of two slots freely.
COINS = Grammar(
    1,
    [[Start(0, KEEP_NEITHER, 0), Start(0, KEEP_NEITHER, 1)]],
    [Rule(UNLINKED, 0, 0, 0, KEEP_NEITHER)],
)


def coins(parents):
    nodes = table(parents, 0, 2 * np.arange(len(parents)))
    return Chart(COINS, nodes, NO_LINKS, 2 * len(parents))


def test_a_deep_chain_with_huge_scores_needs_no_recursion_and_does_not_overflow():
    size = 200_000
    posterior = coins(np.arange(size) - 1).inside_outside(
        np.tile([900.0, 900 + np.log(3)], size)
    )
    assert posterior.log_totals == pytest.approx([size * (900 + np.log(4))])
    np.testing.assert_allclose(posterior.counts, np.tile([0.25, 0.75], size), rtol=1e-6)


def test_minus_infinity_is_exact_and_stays_in_its_own_tree():
    scores = np.array([-np.inf, 2, 0, 0, -np.inf, -np.inf])
    posterior = coins([-1, 0, -1]).inside_outside(scores)
    assert posterior.log_totals == pytest.approx([2 + np.log(2), -np.inf])
    assert posterior.counts.tolist() == [0, 1, 0.5, 0.5, 0, 0]


def test_counts_are_the_gradient_of_the_log_partition_function():
    chart = coins([-1, 0, 0, 1, -1])
    scores, direction = np.random.default_rng(0).normal(size=(2, 10))
    expected = slope(
        lambda s: chart.inside_outside(s).log_totals.sum(), scores, direction
    )
    assert chart.inside_outside(scores).counts @ direction == pytest.approx(expected)


def test_an_empty_batch():
    assert coins([]).viterbi(np.zeros(0)).log_totals.tolist() == []


@pytest.mark.parametrize(
    "nodes, message",
    [
        ([[1, 0, 0], [0, 0, 0]], "cycle"),
        ([[7, 0, 0]], "Parents"),
        ([[-1, 3, 0]], "Node kinds"),
        ([[-1, 0, 1]], "slot"),
    ],
)
def test_bad_trees_are_refused(nodes, message):
    with pytest.raises(ValueError, match=message):
        Chart(COINS, np.array(nodes, np.int32), NO_LINKS, 2)


@pytest.mark.parametrize("scores", [[0.0], [0.0, np.nan], [0.0, np.inf]])
def test_bad_scores_are_refused(scores):
    with pytest.raises(ValueError, match=r"slots|NaN"):
        coins([-1]).inside_outside(np.array(scores))
