"""Measure how the database ties each stem to each event type.

A stem triggers a type if the names that it governs have that type in the database
more often than other names do that are mentioned as often.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ...database.facts import Fact, is_specific, theme_names, with_inner_facts
from ...events.schema import Schema
from ...kernels.arrays import Flags, Floats, Ints, look_up
from ...syntax.trees import Trees
from .linking import scored_links

RATES = np.array([0.05, 0.1, 0.2, 0.3, 0.45, 0.6, 0.75, 0.9])
MAX_BAND = 6  # names are compared within bands of log2(mentions)


class Associations(NamedTuple):
    """Each is [reach, stem, type]."""

    strength: Floats  # the log likelihood ratio, at the best rate
    rate: Floats  # how often being governed by the stem gives a name the type
    support: Floats  # how many such names there are


def associate(
    trees: Trees,
    words: Ints,
    stems: Ints,
    facts: Sequence[Fact],
    schema: Schema,
    reaches: Sequence[float],
) -> Associations:
    """words: The nodes that may be triggers. stems: Sorted hashes, those of `words` too."""
    entities = np.flatnonzero(trees.mention_at >= 0)
    keys, names = trees.numbered_names(entities)
    has_type = _types_by_name(keys, facts, schema)
    bands = np.log2(np.bincount(names)).astype(int).clip(max=MAX_BAND)
    totals = np.stack([np.bincount(bands, column) for column in has_type.T], axis=1)
    chance = ((totals + 0.1) / (np.bincount(bands)[:, None] + 1))[bands]

    within: list[list[Ints]] = [[] for _ in reaches]  # rows of stems and of names
    for (above, below), as_object, _ in scored_links(trees, words, entities):
        pairs = np.stack(
            [
                look_up(stems, trees.stem_hashes[above]),
                names[entities.searchsorted(below)],
            ]
        )
        for found, least in zip(within, reaches, strict=True):
            found.append(pairs[:, as_object >= least])
    ratios = np.zeros((len(RATES), len(reaches), len(stems), len(schema.types)))
    support = np.zeros(ratios.shape[1:])
    for reach, found in enumerate(within):
        rows, governed = np.unique(np.hstack(found), axis=1)
        np.add.at(support[reach], rows, has_type[governed])
        for ratio, rate in zip(ratios, RATES, strict=True):
            gains = np.where(
                has_type, np.log1p(rate * (1 - chance) / chance), np.log1p(-rate)
            )
            np.add.at(ratio[reach], rows, gains[governed])
    return Associations(ratios.max(axis=0), RATES[ratios.argmax(axis=0)], support)


def _types_by_name(names: list[str], facts: Sequence[Fact], schema: Schema) -> Flags:
    """Return [name, type]: whether the name ends the chain of Themes of such a fact."""
    theme_roles = schema.theme_roles

    known = {
        (name, type_)
        for fact in with_inner_facts(facts)
        if is_specific(fact)
        for name in theme_names(fact, theme_roles)
        for type_ in fact.types
    }
    return np.array([[(name, t) in known for t in theme_roles] for name in names])
