"""The compiled operations on arrays and features agree with plain Python."""

from functools import partial

import numpy as np
import pytest

from spacy_guspee.kernels._hashed import sum_rows
from spacy_guspee.kernels._tokens import count_letters, lengths_of, picked
from spacy_guspee.kernels.arrays import climb, distinct, is_in, join, ranges
from spacy_guspee.kernels.hashing import hashes
from spacy_guspee.learning.hashed import Bag, Features

BITS = 8


@pytest.fixture(params=range(20))
def rng(request):
    return np.random.default_rng(request.param)


def pairs(columns):
    return list(zip(*(column.tolist() for column in columns), strict=True))


@pytest.mark.parametrize("dtype", [np.int32, np.int64, np.uint64])
def test_joins_and_membership(rng, dtype):
    left, right = (
        rng.integers(-9, 9, rng.integers(60)).astype(dtype)[::2] for _ in range(2)
    )
    assert pairs(join(left, right)) == pairs(np.nonzero(left[:, None] == right))
    assert is_in(left, right).tolist() == [value in right for value in left]


@pytest.mark.parametrize("dtype", "?bBhHiIlLqQ")
def test_every_kind_of_integer_is_read_by_its_value(dtype):
    values = np.array([0, -1, 0, 3, -100]).astype(dtype)[::-1]
    assert ranges(values, np.ones(5, int))[1].tolist() == values.astype(int).tolist()


@pytest.mark.parametrize(
    "values", [np.ones(2), np.ones((2, 2), int), np.ones(2, ">i8")]
)
def test_other_arrays_are_refused(values):
    with pytest.raises(TypeError, match="integers"):
        distinct(values)


def test_distinct_values(rng):
    values = rng.integers(9, size=rng.integers(30))
    firsts, kinds = distinct(values)
    assert values[firsts].tolist() == list(dict.fromkeys(values.tolist()))
    assert values[firsts][kinds].tolist() == values.tolist()


def test_sums_of_rows(rng):
    weights, rows = rng.random((5, 3), np.float32), rng.integers(-1, 5, 40, np.int32)
    cuts = np.sort(rng.integers(41, size=4))
    expected = [weights[own[own >= 0]].sum(0) for own in np.split(rows, cuts)]
    sums = sum_rows(weights, rows, np.array([0, *cuts, 40]))
    assert sums == pytest.approx(np.array(expected), abs=1e-4)
    with pytest.raises(IndexError):
        sum_rows(weights, rows + 6, np.array([0, 40]))


def test_ranges(rng):
    starts, lengths = rng.integers(5, size=(2, rng.integers(9)))
    assert pairs(ranges(starts - 2, lengths)) == [
        (owner, start - 2 + step)
        for owner, (start, length) in enumerate(pairs([starts, lengths]))
        for step in range(length)
    ]


@pytest.mark.parametrize("lengths", [[1], [1, -1], [2**62, 2**62]])
def test_impossible_ranges_are_refused(lengths):
    with pytest.raises(ValueError, match="range"):
        ranges(np.zeros(2, int), np.array(lengths))


def test_scoring_features_equals_multiplying_their_matrix(rng):
    bag, rows = Bag(7), rng.integers(7, size=rng.integers(12))
    bag.add("every", rng.integers(3, size=7), rng.random(7) < 0.5)
    bag.add("some", rng.integers(3, size=len(rows)), rows=rows)
    things, slots = rng.integers(7, size=9), rng.permutation(12)[:9]
    labels = hashes(map(str, rng.integers(2, size=9)))
    features = Features([(bag, things, labels, slots)], 12, BITS)
    matrix, weights = features.matrix(), rng.random(1 << BITS, np.float32)
    sizes = np.bincount(slots, 1 + np.bincount(rows, minlength=7)[things], 12)
    assert np.diff(matrix.indptr).tolist() == sizes.tolist()
    assert features @ weights == pytest.approx(matrix @ weights)


@pytest.mark.parametrize(
    ("row", "thing", "slot", "n_weights"),
    [(2, 0, 0, 256), (-1, 0, 0, 256), (0, 2, 0, 256), (0, 0, 1, 256), (0, 0, 0, 255)],
)
def test_features_out_of_range_are_refused(row, thing, slot, n_weights):
    bag = Bag(2)
    part = bag, np.array([thing]), hashes(["label"]), np.array([slot])
    with pytest.raises((IndexError, ValueError), match=r"no row|out of range|256"):
        bag.add("one", rows=np.array([row]))
        Features([part], 1, BITS) @ np.zeros(n_weights, np.float32)


@pytest.mark.parametrize("seed", range(20))
def test_climbing_finds_each_root_and_depth_or_a_cycle(seed):
    heads = np.random.default_rng(seed).integers(-1, 12, 12)

    def by_steps(node):
        for depth in range(len(heads)):
            if heads[node] in (-1, node):
                return node, depth
            node = heads[node]
        return -1, -1

    assert list(zip(*climb(heads), strict=True)) == list(map(by_steps, range(12)))


def test_rows_out_of_range_are_refused():
    with pytest.raises(IndexError):
        climb(np.array([1]))
    for loop in (picked, lengths_of, partial(count_letters, letters="-")):
        for row in (-2, 1):
            with pytest.raises(IndexError):
                loop(["word"], np.array([row]))


def test_letters_are_counted_in_the_given_words():
    words, rows = ["a-b/c", "", "α–β"], np.array([2, 0, 1])
    assert count_letters(words, rows, "-/–").tolist() == [1, 2, 0]
    assert lengths_of(words, rows).tolist() == [3, 5, 0]
