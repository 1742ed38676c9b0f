"""The `guspee` component."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example, validate_examples
from thinc.api import Model, Optimizer, set_dropout_rate

from ..batching import batches_of
from ..database.decisions import Decision, read_decisions
from ..database.facts import only_pairs
from ..database.pairs import pairs_in
from ..database.prototypes import read_prototypes
from ..database.reading import Survey, survey_database
from ..errors import InputError
from ..events.anchors import DocText, clear_records, write_records
from ..events.document import Document
from ..events.flattening import Flattener, best_facts
from ..events.mentions import has_given_mentions, label_set, read_mentions, with_labels
from ..events.records import Records, event_records, fact_records
from ..events.schema import GENIA_SIGNS, Schema, read_schema
from ..events.scoring import TOTAL, as_annotated, score_events
from ..events.storage import EVENTS, FACTS, get_events
from ..events.structures import Event, TextFact
from ..learning.supervision import Supervision
from ..models.modality.model import fit_modality, update_modality
from ..models.pairs.evidence import Claims
from ..models.pairs.model import PairScorer
from ..models.pairs.training import Progress
from ..models.sites.model import fit_sites
from ..spelling import Folded
from ..syntax.trees import BATCH_NODES, Trees, build_trees
from .checks import host_pipeline, require_mention_source, require_parse
from .corpus import Corpus, as_paths, corpus_of
from .facts import load_encoder, scored_facts
from .names import find_linker
from .teaching import parsed_sides, prepare_lesson, training_mentions, useful_linker
from .weights import PipeWithBundledWeights

Prediction = tuple[Records, Records | None]  # events and facts
SAMPLE_DOCS = 10  # that a tok2vec infers its shapes from
DETAILS = ("modality", "sites")  # the layers that add to assembled events


class EventExtractor(PipeWithBundledWeights):
    """Reads the parse and the mentions, and writes `Doc._.events`."""

    bundled_name = "guspee"

    def __init__(
        self,
        nlp: Language,
        model: Model[Any, Any],
        name: str = "guspee",
        *,
        threshold: float,
        labels: Sequence[str],
        spans_key: str | None,
    ) -> None:
        if not 0 <= threshold <= 1:
            raise InputError(
                f"threshold is a probability, from 0 to 1, not {threshold}."
            )
        super().__init__(nlp.vocab, model, name)
        self.nlp = nlp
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
        trees = build_trees(zip(sources, mentions, strict=True))
        events: list[list[Event]] = [[] for _ in sources]
        facts: list[list[TextFact]] = [[] for _ in sources]
        signs = self.schema.signs
        # Otherwise the Doc reads the same facts off its events, if they are asked for.
        stores_facts = self.model.attrs["pairs"].relations.aspects or any(
            GENIA_SIGNS.get(name) != signs.get(name) for name in self.schema.names
        )
        for documents, batch in trees.parts():
            found_events = self._events(batch, docs[documents])
            for earlier, more in zip(events[documents], found_events, strict=True):
                earlier += more
            if stores_facts:
                own = zip(
                    sources[documents], found_events, mentions[documents], strict=True
                )
                of_events = [
                    Flattener(s.folded, e, signs, s.doc, m).facts for s, e, m in own
                ]
                found_facts = scored_facts(self.model, batch, of_events, self.threshold)
                for stated, new in zip(facts[documents], found_facts, strict=True):
                    stated += new
        return [
            (
                event_records(source.starts, own_events),
                fact_records(source.starts, best_facts(own_facts), own_events)
                if stores_facts
                else None,
            )
            for source, own_events, own_facts in zip(
                sources, events, facts, strict=True
            )
        ]

    def _events(self, trees: Trees, docs: Sequence[Doc] = ()) -> list[list[Event]]:
        table = self.model.predict((trees, docs)).events(self.threshold)
        return table.events(*(self.model.get_ref(n).predict(table) for n in DETAILS))

    def _event_facts(self, trees: Trees) -> list[list[TextFact]]:
        found = zip(trees.texts, self._events(trees), strict=True)
        signs = self.model.attrs["schema"].signs
        return [
            Flattener(Folded(text), e, signs).facts if e else [] for text, e in found
        ]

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

        host, transformer = nlp or self.nlp, encoder and load_encoder(encoder)

        decided = read_decisions(Path(decisions)) if decisions else []

        def read() -> Iterable[tuple[Doc, Doc]]:
            if isinstance(corpus, Corpus):
                return ((doc, doc) for doc in corpus.docs(self.vocab))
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
        if transformer and not (only_pairs(supervision.facts) and self.is_trainable):
            raise InputError(
                "An encoder learns from a database of pairs, and there is none."
            )
        if not keep_weights:
            sample = [doc for doc, _ in islice(read(), SAMPLE_DOCS)]
            self.model.initialize(X=sample, Y=supervision.schema)
            for name in DETAILS:
                self.model.get_ref(name).initialize()
            self.model.attrs["pairs"] = PairScorer()
        self._session = _Session(trees=trees, linker=linker, is_counted=False)
        self._fit(trees, supervision, ids, decided, keep_weights, transformer)
        self.mark_weights()

    def _fit(
        self,
        trees: Trees,
        supervision: Supervision,
        ids: list[str],
        decisions: list[Decision],
        is_trained: bool,
        encoder: Any,
    ) -> None:
        """Flat facts are weak evidence of events, so they teach those only if nothing else does."""
        attrs, session = self.model.attrs, self._session
        is_flat = only_pairs(supervision.facts) and self.is_trainable
        is_annotated = any(supervision.annotations)
        is_apart = is_flat and (is_trained or is_annotated)
        taught = replace(supervision, facts=()) if is_apart else supervision
        if taught.facts or taught.prototypes or is_annotated:
            session.loss = attrs["fit"](self.model, trees, taught)
            fit_modality(self.model.get_ref("modality"), trees, taught)
            fit_sites(self.model.get_ref("sites"), trees, taught)
        if is_flat or decisions:
            signs = GENIA_SIGNS | supervision.schema.signs
            claims = Claims(
                list(pairs_in(supervision.facts if is_flat else (), signs)), decisions
            )
            is_echo = is_flat and not (is_apart or supervision.prototypes)
            event_facts = None if is_echo else self._event_facts
            attrs["pairs"], session.progress = attrs["fit_pairs"](
                attrs["pairs"], trees, ids, claims, event_facts, self.threshold, encoder
            )
            # Too few facts for the scorer may still show a trigger.
            if is_apart and not (session.progress.is_learned or is_annotated):
                session.loss = attrs["fit"](self.model, trees, supervision)

    @property
    def progress(self) -> Progress | None:
        """What flat facts taught the component, if it was just trained on some."""
        return self._session.progress

    def update(
        self,
        examples: Iterable[Example],
        *,
        drop: float = 0.0,
        sgd: Optimizer | None = None,
        losses: dict[str, float] | None = None,
    ) -> dict[str, float]:
        """Add a batch's gradient, and with `sgd` take a step.

        A reference's events teach if it has any. Otherwise the database does, if
        `initialize` had one and saw that text.
        """
        losses = {} if losses is None else losses
        losses.setdefault(self.name, 0.0)
        validate_examples(examples := list(examples), "EventExtractor.update")
        if not (examples and self.is_trainable):
            return losses
        set_dropout_rate(self.model, drop)
        inputs = self.model_inputs(examples)
        scores, backprop = self.model.begin_update(inputs)
        loss, d_scores = self.get_loss(examples, scores)
        backprop(d_scores)
        modality = self.model.get_ref("modality")
        loss += update_modality(modality, inputs[0], self._supervision(examples))
        if sgd:
            self.finish_update(sgd)
        losses[self.name] += loss
        self._session.is_counted = False
        return losses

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
        if trees is None or self._session.is_counted:
            return
        counts: dict[str, Counter[str]] = defaultdict(Counter)
        for _, batch in trees.parts():
            for events in (
                self.model.predict((batch, ())).events(self.threshold).events()
            ):
                for trigger in dict.fromkeys(event.trigger for event in events):
                    counts[trigger.label][Folded(trigger.text).text.lower()] += 1
        self.cfg["triggers"] = {
            name: dict(counts[name].most_common()) for name in sorted(counts)
        }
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
