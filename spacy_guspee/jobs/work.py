"""What a worker does with a shard, be it this process, a child or a Dask worker."""

import gc
import warnings
from collections.abc import Callable
from contextlib import nullcontext
from dataclasses import dataclass, field
from functools import lru_cache
from threading import Lock
from typing import Any, NamedTuple
from uuid import UUID, uuid4

from spacy.language import Language
from spacy.tokens import Doc
from threadpoolctl import ThreadpoolController

from ..collector import collector_paused
from ..errors import InputError
from ..events.document import Document
from ..events.mentions import PROTEIN
from ..events.structures import Mention
from ..formats.omissions import Omissions
from ..formats.records import PassedOver, Record
from ..pipeline.docs import process
from ..structure.limits import LimitWarning
from .shards import Position, Shard, WholeFile

type Task[T] = Callable[[Doc, Document], T]
Loader = Callable[[], Language]

# A vocab keeps every word that it meets. Past this many strings, a shard's own are
# dropped after it. The first stay, as a memory zone adds none to the tokenizer's cache.
KEPT_STRINGS = 40_000
# Where a result may refer to its Doc, the pipeline is loaded anew instead.
MAX_NEW_STRINGS = 100_000
TRIAL = Document("trial", "IL-2 binds.", [Mention("IL-2", 0, 4, PROTEIN)])
# A Dask worker may have threads, but a pipeline and the warning filters are for one.
_one_at_a_time = Lock()


class Preloaded:
    """A loader whose first pipeline is there already. A worker gets the plain loader."""

    def __init__(self, load: Loader, nlp: Language | None = None) -> None:
        self.load, self.nlp = load, nlp

    def __call__(self) -> Language:
        nlp, self.nlp = self.nlp, None
        return self.load() if nlp is None else nlp

    def __reduce__(self) -> tuple[Any, ...]:
        return Preloaded, (self.load,)


class Problem(NamedTuple):
    message: str
    is_skipped: bool = True  # or else the document has a result, with a warning


@dataclass
class Outcome[T]:
    """What a shard gave. `end` is where the job resumes after it."""

    end: Position | None = None
    results: list[T] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)
    passed_over: Omissions = field(default_factory=Omissions)


@dataclass(frozen=True)
class Work[T]:
    """A job's code. Workers outlive jobs, so each job loads its own pipeline."""

    task: Task[T] = field(compare=False)
    load: Loader = field(compare=False)
    is_plain: bool = False  # no result refers to a Doc
    job: UUID = field(default_factory=uuid4)

    def __call__(self, piece: Shard | WholeFile) -> Outcome[T]:
        outcome: Outcome[T] = Outcome()
        for shard in piece.split() if isinstance(piece, WholeFile) else [piece]:
            with _one_at_a_time:
                if self._run(shard, outcome) > MAX_NEW_STRINGS:
                    forget_pipelines()
                    gc.collect()
        return outcome

    def _run(self, shard: Shard, outcome: Outcome[T]) -> int:
        """Add to the outcome. Return how many strings the vocab has gained so far."""
        nlp, threads, strings_at_start = _loaded(self)
        documents = [
            record.content
            for _, record in shard.records
            if isinstance(record.content, Document)
        ]
        is_full = len(nlp.vocab.strings) - strings_at_start > KEPT_STRINGS
        zone = nlp.memory_zone() if self.is_plain and is_full else nullcontext()
        with threads.limit(limits=1), zone:
            results = self._together(nlp, documents)
            outcome.results += results or ()
            for position, record in shard.records:
                outcome.end = position
                if isinstance(record.content, InputError):
                    outcome.problems.append(Problem(str(record.content)))
                elif isinstance(record.content, PassedOver):
                    outcome.passed_over.add(record.content.reason, record.where)
                elif results is None and isinstance(record.content, Document):
                    self._alone(nlp, name_of(record), record.content, outcome)
        return len(nlp.vocab.strings) - strings_at_start

    @collector_paused()
    def _results(self, nlp: Language, documents: list[Document]) -> list[T]:
        pairs = zip(process(nlp, documents), documents, strict=True)
        return [self.task(doc, document) for (doc, _), document in pairs]

    def _together(self, nlp: Language, documents: list[Document]) -> list[T] | None:
        """Return None on any trouble: a batch does not tell whose it is."""
        with warnings.catch_warnings(action="error", category=LimitWarning):
            try:
                return self._results(nlp, documents)
            except Exception:
                return None

    def _alone(
        self, nlp: Language, name: str, document: Document, outcome: Outcome[T]
    ) -> None:
        with warnings.catch_warnings(
            record=True, action="always", category=LimitWarning
        ) as caught:
            try:
                outcome.results += self._results(nlp, [document])
            except Exception as error:
                cause = error if isinstance(error, InputError) else repr(error)
                outcome.problems.append(Problem(f"{name}: {cause}"))
                return
        if causes := dict.fromkeys(str(warning.message) for warning in caught):
            outcome.problems.append(Problem(f"{name}: {' '.join(causes)}", False))


def name_of(record: Record) -> str:
    if isinstance(record.content, Document):
        return f"{record.where}: document {record.content.id}"
    return record.where


@lru_cache(maxsize=2)
def _loaded(work: Work[Any]) -> tuple[Language, ThreadpoolController, int]:
    nlp = work.load()
    # A pipeline that fails on any text ends the job here, and no document is blamed.
    list(process(nlp, [TRIAL]))
    return nlp, ThreadpoolController(), len(nlp.vocab.strings)


def forget_pipelines() -> None:
    _loaded.cache_clear()
