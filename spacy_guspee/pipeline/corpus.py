"""The reader for `spacy train`: DocBins that keep their parse, mentions and events."""

from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

from spacy.language import Language
from spacy.tokens import Doc, DocBin
from spacy.training import Example
from spacy.vocab import Vocab

from ..errors import InputError
from ..events.anchors import has_records
from ..events.storage import EVENTS, clear_events
from ..formats.folders import find_files

Paths = Iterable[Path | str] | Path | str | None
CORPUS = "guspee_corpus"  # in `user_data`


def corpus_of(doc: Doc) -> str:
    """Name the annotated corpus that a Doc is from, which decides what it labels."""
    return doc.user_data.get(CORPUS, "")


def as_paths(paths: Paths) -> list[Path]:
    return (
        [Path(paths)] if isinstance(paths, str | Path) else list(map(Path, paths or ()))
    )


class Corpus:
    """text: DocBins whose events, if any, go unread. annotated: DocBins with events.

    Each path of `annotated` is a corpus. A mapping gives each corpus's paths by its name.
    """

    def __init__(self, text: Paths, annotated: Paths | Mapping[str, Paths]) -> None:
        self.text = as_paths(text)
        self.annotated = (
            annotated
            if isinstance(annotated, Mapping)
            else {path.as_posix(): path for path in as_paths(annotated)}
        )

    def __call__(self, nlp: Language) -> Iterator[Example]:
        for doc in self.docs(nlp.vocab):
            predicted = doc.copy()
            clear_events(predicted)
            yield Example(predicted, doc)

    def docs(self, vocab: Vocab | None = None) -> Iterator[Doc]:
        """Yield the references alone, which is several times as fast.

        vocab: It keeps every word. Without one, words have no lexical attributes.
        """
        for _, doc in read_docbins(self.text, vocab):
            clear_events(doc)
            yield doc
        for name, paths in self.annotated.items():
            for path, doc in read_docbins(as_paths(paths), vocab):
                if not has_records(doc, EVENTS):
                    raise InputError(
                        f"{path} holds a Doc without events. Give it as text, or write it "
                        "with `guspee parse --annotated`."
                    )
                doc.user_data.setdefault(CORPUS, name)
                yield doc


def read_docbins(
    paths: Iterable[Path], vocab: Vocab | None
) -> Iterator[tuple[Path, Doc]]:
    for path in paths:
        for file in find_files(path, [".spacy"]):
            try:
                docs = DocBin(store_user_data=True).from_disk(file)
            except ValueError:
                raise InputError(
                    f"{file} is not a DocBin. Write one with `guspee parse`."
                ) from None
            for doc in docs.get_docs(Vocab() if vocab is None else vocab):
                yield file, doc
