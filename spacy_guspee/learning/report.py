"""Say how well a database and a text fit together, before training on them."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import combinations, groupby

import numpy as np

from ..database.facts import (
    Fact,
    is_specific,
    names_in,
    with_inner_facts,
    written_names,
)
from ..database.reading import Survey
from ..events.structures import name_key
from ..syntax.trees import Trees

EXAMPLES = 8
MAX_NAMES = 40  # read of one sentence


def describe_files(survey: Survey) -> str:
    lines = [f"Database: {len(survey.facts):,} distinct facts"]
    for name, tally in survey.formats.items():
        lines.append(f"  {name}: {tally.rows:,} rows read from {tally.files:,} file(s)")
        lines += [
            f"    {count:,} skipped: {why}"
            for why, count in tally.skipped.most_common()
        ]
    return "\n".join(lines)


def describe_fit(trees: Trees, facts: Sequence[Fact], own_facts: Sequence[Fact]) -> str:
    """own_facts: The database's facts without the copies that were lifted to families."""
    in_database = Counter(written_names(own_facts))
    in_text = Counter(mention.name for mention in trees.mentions)
    lines = [
        f"Text: {len(trees.texts):,} documents, {len(trees.documents):,} sentences with names",
        _unmatched("database", "the text", in_database, in_text),
        _unmatched("text", "the database", in_text, set(written_names(facts))),
        "Sentences that hold all the names of a fact:",
    ]
    counts = sentences_with_evidence(trees, facts)
    types = sorted({name for fact in with_inner_facts(facts) for name in fact.types})
    return "\n".join([*lines, *(f"  {name}: {counts[name]:,}" for name in types)])


def _unmatched(
    ours: str, theirs: str, names: Counter[str], others: Iterable[str]
) -> str:
    keys = set(map(name_key, others))
    missing = [name for name, _ in names.most_common() if name_key(name) not in keys]
    line = f"Names in the {ours} that match nothing in {theirs}: {len(missing):,} of {len(names):,}"
    return f"{line}, most often {', '.join(missing[:EXAMPLES])}" if missing else line


def sentences_with_evidence(trees: Trees, facts: Sequence[Fact]) -> Counter[str]:
    """Count by event type. A part that a fact leaves wide open counts for none."""
    entities = np.flatnonzero(trees.mention_at >= 0).tolist()
    in_text = set(map(trees.name, entities))
    by_first_two: dict[tuple[str, ...], list[tuple[set[str], set[str]]]] = defaultdict(
        list
    )
    for fact in facts:
        if (names := names_in([fact])) <= in_text:
            parts = (part for part in with_inner_facts([fact]) if is_specific(part))
            types = {name for part in parts for name in part.types}
            by_first_two[tuple(sorted(names)[:2])].append((names, types))
    counts: Counter[str] = Counter()
    for _, nodes in groupby(entities, trees.sentences.item):
        present = set(map(trees.name, nodes))
        keys = (
            key for n in (1, 2) for key in combinations(sorted(present)[:MAX_NAMES], n)
        )
        found = (entry for key in keys for entry in by_first_two.get(key, ()))
        counts.update(
            {name for names, types in found if names <= present for name in types}
        )
    return counts
