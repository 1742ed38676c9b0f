"""Read a training corpus as a stream, and keep only its trees."""

import logging
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from spacy.tokens import Doc
from spacy.training import Example

from ..database.facts import written_names
from ..database.prototypes import Prototypes
from ..database.reading import Survey
from ..events.anchors import DocText
from ..events.mentions import label_set, read_mentions, with_labels
from ..events.storage import get_events
from ..events.structures import Event, Mention, name_key
from ..formats.docbin import id_of
from ..learning.optimizer import logger
from ..learning.report import describe_files, describe_fit
from ..learning.supervision import Supervision, gather_supervision
from ..syntax.trees import Trees, build_trees
from .checks import require_parse
from .corpus import corpus_of
from .names import NameLinker

MOST = 0.9  # of a database's names


def prepare_lesson(
    read: Callable[[], Iterable[tuple[Doc, Doc]]],
    survey: Survey,
    prototypes: Prototypes,
    *,
    labels: set[str],
    spans_key: str | None,
    linker: NameLinker | None,
    **schemas: Any,
) -> tuple[Trees, Supervision, list[str]]:
    """read: Yields each parsed Doc with its reference, which may be the same Doc.

    schemas: For `gather_supervision`.
    RETURNS: Last, the documents' ids, which a database may cite.
    """
    distinct: dict[tuple[str, str], Mention] = {}  # by label and name
    annotations: list[list[Event] | None] = []
    corpora: list[str] = []
    ids: list[str] = []
    readings: Counter[tuple[str, str]] = Counter()  # of a mention's text, as a name

    def documents(labels: set[str]) -> Iterator[tuple[DocText, list[Mention]]]:
        del annotations[:], corpora[:], ids[:]
        for doc, reference in read():
            source, found = training_mentions(doc, reference, spans_key, linker)
            distinct.update(((m.label, m.name), m) for m in found)
            readings.update((m.text, m.name) for m in found)
            annotations.append(get_events(reference))
            corpora.append(corpus_of(reference))
            ids.append(id_of(reference) or "")
            yield source, with_labels(found, labels)

    if survey.formats:
        logger.info(describe_files(survey))
    trees = build_trees(documents(labels))
    usual = {name_key(text): name for (text, name), _ in readings.most_common()[::-1]}
    facts = linker.names.ground(survey.facts, usual=usual) if linker else survey.facts
    supervision = gather_supervision(
        list(distinct.values()),
        facts,
        prototypes,
        annotations,
        corpora,
        known_labels=labels,
        **schemas,
    )
    # Only the whole corpus tells which other labels mark arguments.
    more = label_set(supervision.schema.entities) - labels
    if any(label.lower() in more for label, _ in distinct):
        trees = build_trees(documents(labels | more))
    if facts and logger.isEnabledFor(logging.INFO):
        own = linker.names.ground(survey.facts, False, usual) if linker else facts
        logger.info(describe_fit(trees, facts, own))
    return trees, supervision, ids


def useful_linker(
    linker: NameLinker | None,
    survey: Survey,
    read: Callable[[], Iterable[tuple[Doc, Doc]]],
    spans_key: str | None,
) -> NameLinker | None:
    """Leave the bundled index out if the database spells its names as this text does.

    Such a database has one gene under several names, each of which points to the
    sentences that use it. To merge them would lose that evidence.
    """
    if linker is None or linker.names.tables:
        return linker
    written = {name_key(name): name for name in written_names(survey.facts)}
    genes = {name_key(linker.names.canonical(name)) for name in written.values()}
    if len(genes) >= MOST * len(written):
        return linker
    mentions = (training_mentions(*pair, spans_key, None)[1] for pair in read())
    in_text = {name_key(mention.text) for own in mentions for mention in own}
    return None if len(written.keys() & in_text) > MOST * len(written) else linker


def training_mentions(
    doc: Doc, reference: Doc, spans_key: str | None, linker: NameLinker | None
) -> tuple[DocText, list[Mention]]:
    require_parse(doc)
    source = DocText(doc)
    found = read_mentions(source, spans_key, keep_doc=False) or read_mentions(
        DocText(reference), spans_key, keep_doc=False
    )
    return source, linker.identify(source, found) if linker else found


def parsed_sides(examples: Iterable[Example]) -> Iterator[tuple[Doc, Doc]]:
    """spaCy's stock reader leaves the predicted Doc bare."""
    for example in examples:
        is_parsed = example.predicted.has_annotation("DEP")
        yield example.predicted if is_parsed else example.reference, example.reference
