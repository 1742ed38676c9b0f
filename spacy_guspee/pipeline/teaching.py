"""Read a training corpus as a stream, and keep only its trees."""

import logging
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import replace
from typing import NamedTuple

from spacy.attrs import ORTH
from spacy.tokens import Doc
from spacy.training import Example

from ..database.prototypes import Prototypes
from ..database.reading import Survey
from ..events.anchors import DocText
from ..events.mentions import read_mentions, with_labels
from ..events.schema import Schema
from ..events.storage import get_events
from ..events.structures import Event, Mention
from ..model.report import describe_files, describe_fit
from ..model.supervision import Supervision, gather_supervision
from ..syntax.trees import Trees, build_trees
from .checks import require_parse
from .names import NameLinker

# Below spaCy's own logger, so that `spacy train --verbose` shows it.
logger = logging.getLogger("spacy.guspee")


class Lesson(NamedTuple):
    trees: Trees
    supervision: Supervision
    fingerprints: set[int]  # of the examples


def prepare_lesson(
    get_examples: Callable[[], Iterable[Example]],
    survey: Survey,
    prototypes: Prototypes,
    *,
    signs: Mapping[str, int],
    labels: set[str],
    spans_key: str | None,
    linker: NameLinker | None,
    earlier: Schema | None,
) -> Lesson:
    """Read the examples twice: the first time says which labels the trees are to hold."""

    def read() -> Iterator[tuple[Example, DocText, list[Mention]]]:
        for example in get_examples():
            source = DocText(_parsed_side(example))
            found = read_mentions(source, spans_key) or read_mentions(
                DocText(example.reference), spans_key
            )
            yield example, source, linker.identify(source, found) if linker else found

    if survey.formats:
        logger.info(describe_files(survey))
    distinct: dict[tuple[str, str], Mention] = {}
    annotations: list[list[Event] | None] = []
    for example, _, found in read():
        for mention in found:
            if (mention.label, mention.name) not in distinct:
                distinct[mention.label, mention.name] = replace(mention, doc=None)
        annotations.append(get_events(example.reference))
    facts = linker.names.ground(survey.facts) if linker else survey.facts
    supervision = gather_supervision(
        list(distinct.values()),
        facts,
        prototypes,
        annotations,
        signs=signs,
        known_labels=labels,
        earlier=earlier,
    )
    labels = labels | {label.lower() for label in supervision.schema.entity_labels}
    fingerprints = set()

    def documents() -> Iterator[tuple[DocText, list[Mention]]]:
        # A reader may shuffle, so the annotations are read again in this order.
        annotations.clear()
        for example, source, found in read():
            fingerprints.add(fingerprint(example))
            annotations.append(get_events(example.reference))
            yield source, [replace(m, doc=None) for m in with_labels(found, labels)]

    trees = build_trees(documents(), keep_docs=False)
    if facts:
        logger.info(describe_fit(trees, facts))
    return Lesson(trees, supervision, fingerprints)


def fingerprint(example: Example) -> int:
    return hash(example.reference.to_array(ORTH).tobytes())


def _parsed_side(example: Example) -> Doc:
    """spaCy's stock reader leaves the predicted Doc bare."""
    doc = (
        example.predicted
        if example.predicted.has_annotation("DEP")
        else example.reference
    )
    require_parse(doc)
    return doc
