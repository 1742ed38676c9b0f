"""The `guspee` component."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example
from thinc.api import Model, Optimizer

from ..batching import batches_of
from ..database.prototypes import read_prototypes
from ..database.reading import Survey, survey_database
from ..errors import InputError
from ..events._records import event_records
from ..events.anchors import DocText, Records, write_records
from ..events.document import Document
from ..events.mentions import has_given_mentions, label_set, read_mentions, with_labels
from ..events.schema import GENIA_SIGNS, Schema, schema_from_json
from ..events.scoring import TOTAL, score_events
from ..events.storage import EVENTS, get_events
from ..events.structures import Event
from ..learning.triggers import count_triggers
from ..models.modality.marking import learn_modality, mark_modality
from ..models.modality.settings import ModalitySettings
from ..syntax.trees import BATCH_NODES, Trees, build_trees
from .checks import require_mention_source, require_parse
from .corpus import Corpus, as_paths
from .names import find_linker
from .teaching import fingerprint, parsed_sides, prepare_lesson
from .weights import PipeWithBundledWeights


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
        model.attrs.setdefault("modality_settings", ModalitySettings())
        self.nlp = nlp
        self.threshold = threshold
        self.entity_labels = label_set(labels)
        self.spans_key = spans_key
        self._training = _Training()

    @property
    def schema(self) -> Schema:
        self.require_weights()
        return schema_from_json(self.model.attrs["schema"])

    @property
    def labels(self) -> tuple[str, ...]:
        """The event types; none until the component has weights."""
        return tuple(self.schema.names) if self.has_weights else ()

    @property
    def argument_labels(self) -> set[str]:
        """The labels of the mentions that take part in events, in lower case."""
        return self.entity_labels | label_set(self.schema.entity_labels)

    @property
    def triggers(self) -> dict[str, dict[str, int]]:
        """For each type, how often each word triggers it in the training text."""
        self.require_weights()
        return dict(self.cfg.get("triggers", {}))

    def predict(self, docs: Iterable[Doc]) -> list[Records]:
        batches = batches_of(docs, BATCH_NODES, len)
        return [records for batch in batches for records in self._predict(batch)]

    def _predict(self, docs: list[Doc]) -> list[Records]:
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
                require_mention_source(self.nlp, source.doc, labels)
        trees = build_trees(zip(sources, mentions, strict=True))
        events: list[list[Event]] = [[] for _ in sources]
        for documents, batch in trees.parts():
            found_events = self.model.predict((batch, self.threshold))
            marked = mark_modality(
                batch,
                found_events,
                self.model.attrs.get("modality", ()),
                self.model.attrs["modality_settings"],
            )
            for earlier, more in zip(events[documents], marked, strict=True):
                earlier += more
        return list(map(event_records, sources, events))

    def set_annotations(self, docs: Iterable[Doc], predictions: list[Records]) -> None:
        for doc, records in zip(docs, predictions, strict=True):
            write_records(doc, EVENTS, records)

    def initialize(
        self,
        get_examples: Callable[[], Iterable[Example]],
        *,
        nlp: Language | None = None,
        corpus: Callable[[Language], Iterable[Example]] | None = None,
        database: Any = None,
        prototypes: Path | None = None,
        signs: dict[str, int] | None = None,
        keep_weights: bool = False,
    ) -> None:
        """Read the whole corpus for the passes to come, and start from blank weights.

        get_examples: Parsed Docs with mentions. References with events are annotated.
        corpus: A reader to use instead: when spaCy streams, it passes 100 examples.
        database: Files or folders of facts, or their `Survey`.
        prototypes: A JSON file from event type to example trigger words.
        signs: The sign (1, -1 or 0) of each regulation type; by default, GENIA's.
        keep_weights: Continue from the component's weights, or else the bundled ones.
        """
        if keep_weights and not self.model.attrs.get("can_continue"):
            raise InputError(
                f"The model {self.model.name} always starts from blank weights. "
                "Only the default model can continue."
            )

        def read() -> Iterable[tuple[Doc, Doc]]:
            if isinstance(corpus, Corpus):
                return ((doc, doc) for doc in corpus.docs(self.vocab))
            return parsed_sides(corpus(self.nlp) if corpus else get_examples())

        trees, supervision, fingerprints = prepare_lesson(
            read,
            database
            if isinstance(database, Survey)
            else survey_database(as_paths(database)),
            read_prototypes(Path(prototypes)) if prototypes else {},
            signs=GENIA_SIGNS if signs is None else signs,
            labels=self.entity_labels,
            spans_key=self.spans_key,
            linker=find_linker(self.nlp),
            earlier=self.schema if keep_weights else None,
        )
        modality = learn_modality(
            trees, supervision.annotations, self.model.attrs["modality_settings"]
        )
        if modality or not keep_weights:
            self.model.attrs["modality"] = modality
        passes = self.model.attrs["train"](self.model, trees, supervision)
        self._training = _Training(self._noting_triggers(passes, trees), fingerprints)
        self.mark_weights()

    def _noting_triggers(
        self, passes: Iterator[float], trees: Trees
    ) -> Iterator[float]:
        for number, loss in enumerate(passes, 1):
            if number == self.model.attrs["passes"]:
                self.cfg["triggers"] = count_triggers(self.model, trees, self.threshold)
            yield loss

    def update(
        self,
        examples: Iterable[Example],
        *,
        drop: float = 0.0,
        sgd: Optimizer | None = None,
        losses: dict[str, float] | None = None,
    ) -> dict[str, float]:
        """Make one pass over the corpus that `initialize` saw, whatever the batch.

        A fact's evidence spans the corpus, so a batch alone cannot be learned from.
        Once the model's passes are spent, this does nothing.
        """
        if not self._training.corpus.issuperset(
            fingerprint(e.reference) for e in examples
        ):
            raise InputError(
                f"'{self.name}' trains on the corpus that `initialize` saw, and this "
                "example was not in it. Initialize with the whole corpus: in a config, "
                "use `factory`, not `source`, and give `initialize` the `corpus`."
            )
        losses = {} if losses is None else losses
        losses[self.name] = losses.get(self.name, 0.0) + next(
            self._training.passes, 0.0
        )
        return losses

    def finish_update(self, sgd: Optimizer) -> None:
        """Each model has its own optimizer, which `update` has already run."""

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
            for name, counts in score_events(pairs).items()
        }
        totals = {f"events_{key}": value for key, value in scores.pop(TOTAL).items()}
        return {**totals, "events_per_type": scores}


class _Training:
    """The passes still to make. A pickled or copied component leaves them behind."""

    def __init__(
        self, passes: Iterable[float] = (), corpus: Iterable[int] = ()
    ) -> None:
        self.passes = iter(passes)
        self.corpus = set(corpus)

    def __reduce__(self) -> tuple[Any, ...]:
        return _Training, ()
