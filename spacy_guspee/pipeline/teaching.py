"""Read a training corpus as a stream, and keep only its trees."""

import logging
from collections.abc import Callable, Iterable, Iterator, Mapping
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
from ..learning.report import describe_files, describe_fit
from ..learning.supervision import Supervision, gather_supervision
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
    read: Callable[[], Iterable[tuple[Doc, Doc]]],
    survey: Survey,
    prototypes: Prototypes,
    *,
    signs: Mapping[str, int],
    labels: set[str],
    spans_key: str | None,
    linker: NameLinker | None,
    earlier: Schema | None,
) -> Lesson:
    """read: Yields each parsed Doc with its reference, which may be the same Doc."""
    distinct: dict[tuple[str, str], Mention] = {}  # by label and name
    annotations: list[list[Event] | None] = []
    fingerprints = set()

    def documents(labels: set[str]) -> Iterator[tuple[DocText, list[Mention]]]:
        annotations.clear()
        for doc, reference in read():
            require_parse(doc)
            source = DocText(doc)
            found = read_mentions(source, spans_key, keep_doc=False) or read_mentions(
                DocText(reference), spans_key, keep_doc=False
            )
            found = linker.identify(source, found) if linker else found
            distinct.update(((m.label, m.name), m) for m in found)
            annotations.append(get_events(reference))
            fingerprints.add(fingerprint(reference))
            yield source, with_labels(found, labels)

    if survey.formats:
        logger.info(describe_files(survey))
    trees = build_trees(documents(labels))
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
    # Only the whole corpus tells which other labels mark arguments.
    if more := {label.lower() for label in supervision.schema.entity_labels} - labels:
        trees = build_trees(documents(labels | more))
    if facts and logger.isEnabledFor(logging.INFO):
        own = linker.names.ground(survey.facts, lift=False) if linker else facts
        logger.info(describe_fit(trees, facts, own))
    return Lesson(trees, supervision, fingerprints)


def parsed_sides(examples: Iterable[Example]) -> Iterator[tuple[Doc, Doc]]:
    """spaCy's stock reader leaves the predicted Doc bare."""
    for example in examples:
        is_parsed = example.predicted.has_annotation("DEP")
        yield example.predicted if is_parsed else example.reference, example.reference


def fingerprint(doc: Doc) -> int:
    return hash(doc.to_array(ORTH).tobytes())
