"""The `guspee` component."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

from spacy.attrs import ORTH
from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example
from thinc.api import Model, Optimizer

from ..database.prototypes import read_prototypes
from ..database.reading import read_database
from ..errors import InputError
from ..events.anchors import DocText
from ..events.document import Document
from ..events.mentions import has_given_mentions, read_mentions
from ..events.schema import GENIA_SIGNS, Schema, schema_from_json
from ..events.scoring import TOTAL, score_events
from ..events.storage import get_events, store_events
from ..events.structures import Event, Mention
from ..modality.marking import learn_modality, mark_modality
from ..model.supervision import gather_supervision
from ..model.triggers import count_triggers
from ..syntax.trees import Trees, build_trees
from .checks import require_mention_source, require_parse
from .corpus import as_paths
from .weights import PipeWithBundledWeights

Prediction = tuple[DocText, list[Event]]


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
        self.entity_labels = {label.lower() for label in labels}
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
    def triggers(self) -> dict[str, dict[str, int]]:
        """For each type, how often each word triggers it in the training text."""
        self.require_weights()
        return dict(self.cfg.get("triggers", {}))

    def predict(self, docs: Iterable[Doc]) -> list[Prediction]:
        labels = self._labels_with(self.schema)
        sources = list(map(DocText, docs))
        mentions = [
            _labelled(read_mentions(s, self.spans_key), labels) for s in sources
        ]
        for source, found in zip(sources, mentions, strict=True):
            require_parse(source.doc)
            if (
                not found
                and source.words
                and not has_given_mentions(source.doc, self.spans_key)
            ):
                require_mention_source(self.nlp, source.doc, labels)
        trees = build_trees(sources, mentions)
        events: list[list[Event]] = [[] for _ in sources]
        for batch in map(trees.select, trees.batches()):
            found_events = self.model.predict((batch, self.threshold))
            marked = mark_modality(
                batch, found_events, self.model.attrs.get("modality", ())
            )
            for earlier, more in zip(events, marked, strict=True):
                earlier += more
        return list(zip(sources, events, strict=True))

    def set_annotations(
        self, docs: Iterable[Doc], predictions: list[Prediction]
    ) -> None:
        for doc, (source, events) in zip(docs, predictions, strict=True):
            store_events(source if source.doc is doc else DocText(doc), events)

    def initialize(
        self,
        get_examples: Callable[[], Iterable[Example]],
        *,
        nlp: Language | None = None,
        database: list[Path] | Path | None = None,
        prototypes: Path | None = None,
        signs: dict[str, int] | None = None,
    ) -> None:
        """Start from blank weights, and keep the whole corpus for the passes to come.

        get_examples: Parsed Docs with mentions. References with events are annotated.
        database: Files or folders of facts.
        prototypes: A JSON file from event type to example trigger words.
        signs: The sign (1, -1 or 0) of each regulation type; by default, GENIA's.
        """
        facts = read_database(as_paths(database))
        words = read_prototypes(Path(prototypes)) if prototypes else {}
        examples = list(get_examples())
        sources = [DocText(_parsed_side(example)) for example in examples]
        mentions = [
            read_mentions(source, self.spans_key)
            or read_mentions(DocText(example.reference), self.spans_key)
            for source, example in zip(sources, examples, strict=True)
        ]
        supervision = gather_supervision(
            [mention for found in mentions for mention in found],
            facts,
            words,
            [get_events(example.reference) for example in examples],
            signs=GENIA_SIGNS if signs is None else signs,
            known_labels=self.entity_labels,
        )
        labels = self._labels_with(supervision.schema)
        trees = build_trees(sources, [_labelled(found, labels) for found in mentions])
        self.model.attrs["modality"] = learn_modality(trees, supervision.annotations)
        passes = self.model.attrs["train"](self.model, trees, supervision)
        self._training = _Training(
            self._noting_triggers(passes, trees), set(map(_fingerprint, examples))
        )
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
        if not self._training.corpus.issuperset(map(_fingerprint, examples)):
            raise InputError(
                f"'{self.name}' trains on the corpus that `initialize` saw, and this "
                "example was not in it. Initialize with the whole corpus: in a config, "
                "use `factory`, not `source`, and do not set max_epochs = -1."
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

    def _labels_with(self, schema: Schema) -> set[str]:
        return self.entity_labels | {label.lower() for label in schema.entity_labels}


class _Training:
    """The passes still to make. A pickled or copied component leaves them behind."""

    def __init__(
        self, passes: Iterable[float] = (), corpus: Iterable[int] = ()
    ) -> None:
        self.passes = iter(passes)
        self.corpus = set(corpus)

    def __reduce__(self) -> tuple[Any, ...]:
        return _Training, ()


def _labelled(mentions: list[Mention], labels: set[str]) -> list[Mention]:
    return [mention for mention in mentions if mention.label.lower() in labels]


def _parsed_side(example: Example) -> Doc:
    """spaCy's stock reader leaves the predicted Doc bare."""
    doc = (
        example.predicted
        if example.predicted.has_annotation("DEP")
        else example.reference
    )
    require_parse(doc)
    return doc


def _fingerprint(example: Example) -> int:
    return hash(example.reference.to_array(ORTH).tobytes())
