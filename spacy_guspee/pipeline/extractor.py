"""The `guspee` and `event_parser` components, which differ only in their model."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example
from thinc.api import Model

from ..batching import batches_of
from ..collector import collector_paused
from ..errors import InputError
from ..events.anchors import DocText, clear_records, write_records
from ..events.document import Document
from ..events.mentions import has_given_mentions, label_set, read_mentions, with_labels
from ..events.relations import step
from ..events.schema import GENIA_SIGNS, Schema, read_schema
from ..events.scoring import TOTAL, as_annotated, score_events
from ..events.storage import EVENTS, FACTS, get_events
from ..learning.supervision import Supervision
from ..models.modality.model import update_modality
from ..models.pairs.model import PairScorer
from ..syntax.trees import BATCH_NODES, Trees, build_trees
from .checks import host_pipeline, require_mention_source, require_parse
from .corpus import Corpus, as_paths, corpus_of
from .names import find_linker
from .predicting import DETAILS, Prediction, predict_records
from .weights import PipeWithBundledWeights
lazy from ..database.decisions import read_decisions, read_rows, require_aspects
lazy from ..database.prototypes import read_prototypes
lazy from ..database.reading import Survey, survey_database
lazy from ..models.pairs.encoder import Encoder
lazy from ..models.pairs.training import Progress
lazy from .fitting import Lesson, count_triggers, fit_extractor
lazy from .teaching import (
    parsed_sides,
    prepare_lesson,
    training_mentions,
    useful_linker,
)

SAMPLE_DOCS = 10  # that a tok2vec infers its shapes from


class EventExtractor(PipeWithBundledWeights):
    """Reads the parse and the mentions, and writes `Doc._.events` and `Doc._.facts`."""

    def __init__(
        self,
        nlp: Language,
        model: Model[Any, Any],
        name: str,
        *,
        bundled_name: str,
        threshold: float,
        labels: Sequence[str],
        spans_key: str | None,
    ) -> None:
        if not 0 <= threshold <= 1:
            raise InputError(
                f"threshold is a probability, from 0 to 1, not {threshold}."
            )
        super().__init__(nlp.vocab, model, name)
        self.nlp, self.bundled_name = nlp, bundled_name
        self.threshold = threshold
        self.entity_labels = label_set(labels)
        self.spans_key = spans_key
        self._session = _Session()

    @property
    def schema(self) -> Schema:
        self.require_weights()
        return self.model.attrs["schema"]

    @property
    def labels(self) -> tuple[str, ...]:
        """The event types; none until the component has weights."""
        return tuple(self.schema.names) if self.has_weights else ()

    @property
    def argument_labels(self) -> set[str]:
        """The labels of the mentions that take part in events, in lower case."""
        return self.entity_labels | label_set(self.schema.entities)

    @property
    def triggers(self) -> dict[str, dict[str, int]]:
        """For each type, how often each word triggers it in the training text."""
        self.require_weights()
        self._count_triggers()
        return dict(self.cfg.get("triggers", {}))

    @property
    def is_trainable(self) -> bool:
        """The paper's model learns by EM, in `initialize` alone."""
        return "loss" in self.model.attrs

    def predict(self, docs: Iterable[Doc]) -> list[Prediction]:
        batches = batches_of(docs, BATCH_NODES, len)
        return [records for batch in batches for records in self._predict(batch)]

    @collector_paused()
    def _predict(self, docs: list[Doc]) -> list[Prediction]:
        labels = self.argument_labels
        sources = list(map(DocText, docs))
        mentions = [
            with_labels(read_mentions(s, self.spans_key, keep_doc=False), labels)
            for s in sources
        ]
        for source, found in zip(sources, mentions, strict=True):
            require_parse(source.doc)
            if (
                not found
                and source.words
                and not has_given_mentions(source.doc, self.spans_key)
            ):
                require_mention_source(self._host(source.doc), source.doc, labels)
        documents = list(zip(sources, mentions, strict=True))
        return predict_records(self.model, self.threshold, documents)

    def _host(self, doc: Doc) -> Language:
        """A sourced component was made by another pipeline than the one it runs in."""
        if doc.vocab is not self._session.vocab:
            self._session.vocab = doc.vocab
            self.nlp = host_pipeline(self, self.nlp, doc)
        return self.nlp

    def set_annotations(
        self, docs: Iterable[Doc], predictions: list[Prediction]
    ) -> None:
        for doc, (events, facts) in zip(docs, predictions, strict=True):
            write_records(doc, EVENTS, events)
            if facts is None:
                clear_records(doc, FACTS)
            else:
                write_records(doc, FACTS, facts)

    def initialize(
        self,
        get_examples: Callable[[], Iterable[Example]],
        *,
        nlp: Language | None = None,
        corpus: Callable[[Language], Iterable[Example]] | None = None,
        database: Any = None,
        prototypes: Path | None = None,
        schema_file: Path | None = None,
        signs: dict[str, int] | None = None,
        keep_weights: bool = False,
        decisions: Path | None = None,
        encoder: str | None = None,
    ) -> None:
        """Read the schema, the lexicon and the evidence off the whole corpus.

        The model then makes its `passes` over it.

        get_examples: Parsed Docs with mentions. References with events are annotated.
        corpus: A reader to use instead: when spaCy streams, it passes 100 examples.
        database: Files or folders of facts, or their `Survey`.
        prototypes: A JSON file from event type to example trigger words.
        schema_file: Overrides what is read off the corpus.
        signs: The sign (1, -1 or 0) of each regulation type; by default, GENIA's.
        keep_weights: Continue from the component's weights, or else the bundled ones.
        decisions: A table of the facts that a curator accepted or rejected.
        encoder: A BERT's name or folder, to be fine-tuned on the database's pairs.
        """
        if keep_weights and not self.model.attrs.get("can_continue"):
            raise InputError(
                f"The model {self.model.name} always starts from blank weights. "
                "Only the default model can continue."
            )

        host, transformer = nlp or self.nlp, encoder and Encoder.pretrained(encoder)

        decided = read_decisions(Path(decisions)) if decisions else []

        def read(vocab: Any = None) -> Iterable[tuple[Doc, Doc]]:
            if isinstance(corpus, Corpus):
                return ((doc, doc) for doc in corpus.docs(vocab))
            return parsed_sides(corpus(host) if corpus else get_examples())

        if not isinstance(database, Survey):
            database = survey_database(as_paths(database))
        linker = useful_linker(find_linker(host), database, read, self.spans_key)
        if linker:
            canonical = linker.names.canonical
            decided = [
                d._replace(source=canonical(d.source), target=canonical(d.target))
                for d in decided
            ]
        trees, supervision, ids = prepare_lesson(
            read,
            database,
            read_prototypes(Path(prototypes)) if prototypes else {},
            labels=self.entity_labels,
            spans_key=self.spans_key,
            linker=linker,
            signs=GENIA_SIGNS if signs is None else signs,
            declared=read_schema(schema_file),
            earlier=self.schema if keep_weights else Schema(),
        )
        if decisions:
            schema = supervision.schema
            aspects = {step(name, schema.signs).aspect for name in schema.names}
            require_aspects(read_rows(Path(decisions)), aspects)
        if not keep_weights:
            sample = [doc for doc, _ in islice(read(self.vocab), SAMPLE_DOCS)]
            self.model.initialize(X=sample, Y=supervision.schema)
            for name in DETAILS:
                self.model.get_ref(name).initialize()
            self.model.attrs["pairs"] = PairScorer()
        lesson = Lesson(trees, supervision, ids, decided)
        loss, progress = fit_extractor(
            self.model, lesson, self.threshold, keep_weights, transformer
        )
        self._session = _Session(loss, trees, linker, progress, is_counted=False)
        self.mark_weights()

    @property
    def progress(self) -> Progress | None:
        """What flat facts taught the component, if it was just trained on some."""
        return self._session.progress

    def add_gradient(self, examples: list[Example]) -> float:
        """A reference's events teach if it has any.

        Otherwise the database does, if `initialize` had one and saw that text.
        """
        if not self.is_trainable:
            return 0
        inputs = self.model_inputs(examples)
        scores, backprop = self.model.begin_update(inputs)
        loss, d_scores = self.get_loss(examples, scores)
        backprop(d_scores)
        self._session.is_counted = False
        modality = self.model.get_ref("modality")
        return loss + update_modality(modality, inputs[0], self._supervision(examples))

    def model_inputs(self, examples: Iterable[Example]) -> tuple[Trees, list[Doc]]:
        examples, labels = list(examples), self.argument_labels
        documents = (
            training_mentions(doc, reference, self.spans_key, self._session.linker)
            for doc, reference in parsed_sides(examples)
        )
        trees = build_trees((s, with_labels(found, labels)) for s, found in documents)
        return trees, [example.predicted for example in examples]

    def get_loss(self, examples: Iterable[Example], scores: Any) -> tuple[float, Any]:
        """Return the loss and its gradient. scores: From the model's `begin_update`."""
        loss = self._session.loss or self.model.attrs["loss"]
        return loss(scores, self._supervision(examples))

    def _supervision(self, examples: Iterable[Example]) -> Supervision:
        references = [example.reference for example in examples]
        annotations, corpora = map(get_events, references), map(corpus_of, references)
        return Supervision(self.schema, list(annotations), list(corpora))

    def _seal(self) -> None:
        self._count_triggers()
        super()._seal()

    def _count_triggers(self) -> None:
        trees = self._session.trees
        if trees is not None and not self._session.is_counted:
            self.cfg["triggers"] = count_triggers(self.model, trees, self.threshold)
            self._session.is_counted = True

    def _load(self, cfg_json: str | bytes | None, weights: bytes) -> None:
        super()._load(cfg_json, weights)
        self._session = _Session()

    def score(self, examples: Iterable[Example], **kwargs: Any) -> dict[str, Any]:
        pairs = []
        for example in examples:
            if (events := get_events(example.reference)) is not None:
                source = DocText(example.reference)
                gold = Document(
                    "", source.text, read_mentions(source, self.spans_key), events
                )
                pairs.append((gold, get_events(example.predicted) or []))
        if not pairs:
            return dict.fromkeys(
                ["events_p", "events_r", "events_f", "events_per_type"]
            )
        scores = {
            name: {"p": counts.precision, "r": counts.recall, "f": counts.f1}
            for name, counts in score_events(as_annotated(pairs)).items()
        }
        totals = {f"events_{key}": value for key, value in scores.pop(TOTAL).items()}
        return {**totals, "events_per_type": scores}


@dataclass
class _Session:
    """What the component keeps of its corpus and its Docs. A copy leaves it behind."""

    loss: Any = None  # with the database's evidence
    trees: Trees | None = None
    linker: Any = None
    progress: Progress | None = None
    is_counted: bool = True  # whether the triggers' counts are current
    vocab: Any = None  # of the Docs whose pipeline is known

    def __reduce__(self) -> tuple[Any, ...]:
        return _Session, ()
