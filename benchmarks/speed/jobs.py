"""What is timed. Each function gets ready, and returns the work."""

import io
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import spacy
from spacy.language import Language
from spacy.tokens import Doc

import spacy_guspee
from spacy_guspee import get_mentions
from spacy_guspee.cli.curate import curate
from spacy_guspee.cli.extract import extract
from spacy_guspee.cli.parse import parse
from spacy_guspee.cli.train import train
from spacy_guspee.curation import Tally, find_evidence
from spacy_guspee.curation.indra import write_statements
from spacy_guspee.curation.page import write_page
from spacy_guspee.curation.tables import write_sif, write_tsv
from spacy_guspee.database.reading import read_database
from spacy_guspee.formats.documents import read_documents
from spacy_guspee.formats.jsonl import format_jsonl
from spacy_guspee.formats.standoff import format_standoff
from spacy_guspee.names import read_names
from spacy_guspee.pipeline.corpus import read_docbins

from ..experiment import CORPUS
from . import inputs, readers
from .measuring import Job

Work = Callable[[], object]
NAMES, DATABASES = CORPUS / "pathways" / "names", CORPUS / "pathways" / "databases"


def drain(items: Iterable[object]) -> None:
    deque(items, 0)


def texts(source: Path) -> Iterator[str]:
    return (document.text for document in read_documents([source]))


def parses_of(source: Path) -> Path:
    return source.with_suffix(".spacy")


def parsed(nlp: Language, source: Path) -> list[Doc]:
    return [doc for _, doc in read_docbins([parses_of(source)], nlp.vocab)]


def warm(nlp: Language) -> Language:
    nlp(inputs.SENTENCE)
    return nlp


def yardstick(source: Path, scratch: Path) -> Work:
    nlp, all_texts = (
        warm(spacy.load("en_core_web_sm", exclude=["ner"])),
        list(texts(source)),
    )
    return lambda: drain(nlp.pipe(all_texts, batch_size=32))


def component(name: str, source: Path, scratch: Path) -> Work:
    nlp = spacy_guspee.load(exclude=["guspee"])
    pipe: Any = nlp.add_pipe(name)
    docs = parsed(warm(nlp), source)
    return lambda: drain(doc._.events for doc in pipe.pipe(docs))


def proteins(source: Path, scratch: Path) -> Work:
    nlp = warm(spacy_guspee.load())
    pipe: Any = nlp.get_pipe("guspee_proteins")
    return lambda: drain(pipe.pipe(map(nlp.make_doc, texts(source))))


def names(source: Path, scratch: Path) -> Work:
    nlp = warm(spacy_guspee.load())
    return partial(drain, map(nlp.get_pipe("guspee_names"), parsed(nlp, source)))


def one_by_one(source: Path, scratch: Path) -> Work:
    return partial(drain, map(warm(spacy_guspee.load()), texts(source)))


def piped(source: Path, scratch: Path) -> Work:
    return partial(drain, warm(spacy_guspee.load()).pipe(texts(source)))


def run_parse(source: Path, scratch: Path) -> Work:
    return partial(parse, [source], parses_of(source), overwrite=True)


def run_parse_to_folder(source: Path, scratch: Path) -> Work:
    return partial(parse, [source], scratch / "parses")


def run_extract(source: Path, scratch: Path) -> Work:
    return partial(extract, [source], scratch / "events.jsonl")


def run_curate(source: Path, scratch: Path) -> Work:
    return partial(curate, [source], scratch, [DATABASES], [NAMES])


def run_train(options: dict[str, Any], source: Path, scratch: Path) -> Work:
    kind = "annotated" if options.get("annotated") else "text"
    return partial(train, scratch / "model", **{**options, kind: [source]}, n_process=1)


def read_facts(source: Path, scratch: Path) -> Work:
    return partial(read_database, [source])


def read_tables(source: Path, scratch: Path) -> Work:
    return partial(read_names, [source])


def read_docbin(source: Path, scratch: Path) -> Work:
    return readers.reading(parses_of(source), scratch)


def writer(write: Callable[[list[Doc]], object], source: Path, scratch: Path) -> Work:
    nlp = spacy_guspee.load()
    pipe: Any = nlp.get_pipe("guspee")
    return partial(write, list(pipe.pipe(parsed(nlp, source))))


def write_jsonl(docs: list[Doc]) -> None:
    drain(
        format_jsonl("", doc._.events, get_mentions(doc), doc._.facts) for doc in docs
    )


def write_standoff(docs: list[Doc]) -> None:
    drain(format_standoff(spacy_guspee.get_mentions(doc), doc._.events) for doc in docs)


def draw(docs: list[Doc]) -> None:
    drain(str(spacy_guspee.render(doc)) for doc in docs)


def write_curation(docs: list[Doc]) -> None:
    tally = Tally()
    for number, doc in enumerate(docs):
        tally.add(find_evidence(doc, str(number)))
    rows = tally.rows()
    for write in (write_tsv, write_sif, write_statements):
        write(rows, io.StringIO())
    write_page(rows, tally.documents, io.StringIO())


# `guspee parse` is first: later jobs read its output.
INTERFACES: dict[str, Job] = {
    "`guspee parse`": run_parse,
    "`guspee parse`, into a folder": run_parse_to_folder,
    "`guspee extract`": run_extract,
    "`guspee curate`, with PID, TRRUST and names": run_curate,
    "`nlp.pipe`": piped,
    "`nlp(text)`": one_by_one,
    "`guspee` component, events read": partial(component, "guspee"),
    "`event_parser` component, events read": partial(component, "event_parser"),
    "`guspee_proteins`, with the tokenizer": proteins,
    "`guspee_names`": names,
    "reading JSON Lines": readers.reading,
    "reading .txt files": readers.read_text_files,
    **{f"reading {name}": job for name, job in readers.JOBS.items()},
    "reading a DocBin": read_docbin,
    "writing JSON Lines": partial(writer, write_jsonl),
    "writing standoff": partial(writer, write_standoff),
    "writing the four curation files": partial(writer, write_curation),
    "`render`": partial(writer, draw),
}
