"""The texts that are timed. Each is a folder or a JSON Lines file."""

import json
import shutil
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

from scripts.sources import corpus_folder, genia_events
from spacy_guspee.events.document import Document
from spacy_guspee.formats.documents import read_documents

from ..experiment import CORPUS

SENTENCE = "IL-4 induces expression of CD23."
PUBMED = CORPUS / "pathways" / "text"


def write_jsonl(documents: Iterable[Document], path: Path) -> Path:
    with path.open("w", encoding="utf8") as file:
        file.writelines(
            json.dumps({"id": d.id, "text": d.text}) + "\n" for d in documents
        )
    return path


def pubmed(folder: Path, count: int) -> Path:
    """An even sample, as the collection is in the order of its sources."""
    documents = list(read_documents([PUBMED]))
    sample = (documents[n * len(documents) // count] for n in range(count))
    return write_jsonl(sample, folder / f"pubmed-{count}.jsonl")


def full_papers() -> Iterable[Document]:
    papers = defaultdict(list)
    for section in read_documents(
        [corpus_folder("bionlp-st-2013-ge") / "original-data" / "train"]
    ):
        papers[section.id.split("-")[1]].append(section.text)
    return (Document(id_, "\n\n".join(texts)) for id_, texts in papers.items())


def four_sizes(folder: Path) -> dict[str, Path]:
    return {
        "one sentence": write_jsonl(
            [Document("1", SENTENCE)], folder / "sentence.jsonl"
        ),
        "150 abstracts": write_jsonl(
            read_documents([genia_events("devel")]), folder / "devel.jsonl"
        ),
        "10 full papers": write_jsonl(full_papers(), folder / "papers.jsonl"),
        "1,400 abstracts": pubmed(folder, 1400),
    }


def all_of_genia(folder: Path, suffixes: tuple[str, ...]) -> Path:
    target = folder / f"genia{''.join(suffixes)}"
    target.mkdir()
    for part in ("train", "devel", "test"):
        for file in genia_events(part).iterdir():
            if file.suffix in suffixes:
                shutil.copyfile(file, target / file.name)
    return target
