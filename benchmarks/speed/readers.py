"""Time the text readers. Run alone, it compares their memory on ten times the input."""

import json
from collections import deque
from collections.abc import Callable
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from textwrap import fill
from typing import NamedTuple
from xml.sax.saxutils import escape

import spacy
from spacy.tokens import DocBin

from spacy_guspee.formats.documents import read_documents

from . import inputs
from .measuring import Job, measure


class Layout(NamedTuple):
    suffix: str
    record: str  # with NUMBER and TEXT to fill in
    encode: Callable[[str], str] = str
    start: str = ""
    end: str = ""
    separator: str = ""


LAYOUTS = {
    "a JSON array": Layout(
        ".json", '{"id": NUMBER, "text": TEXT}', json.dumps, "[", "]", ","
    ),
    "PubMed XML": Layout(
        ".xml",
        "<PubmedArticle><MedlineCitation><PMID>NUMBER</PMID><Article><Abstract><AbstractText>"
        "TEXT</AbstractText></Abstract></Article></MedlineCitation></PubmedArticle>",
        escape,
        "<PubmedArticleSet>",
        "</PubmedArticleSet>",
    ),
    "JATS": Layout(
        ".nxml",
        '<article><front><article-meta><article-id pub-id-type="pmid">NUMBER</article-id>'
        "<abstract><p>TEXT</p></abstract></article-meta></front></article>",
        escape,
        "<pmc-articleset>",
        "</pmc-articleset>",
    ),
    "MEDLINE": Layout(
        ".nbib",
        "PMID- NUMBER\nTI  - Title\nAB  - TEXT\n\n",
        partial(fill, width=82, subsequent_indent=" " * 6),
    ),
    "PubMed's abstract export": Layout(
        ".txt",
        "NUMBER. J Test. 2020;1:1.\n\nTitle\n\nAuthor A.\n\nTEXT\n\nPMID: NUMBER\n\n\n",
        partial(fill, width=80),
    ),
    "RIS": Layout(
        ".ris", "TY  - JOUR\nAN  - NUMBER\nTI  - Title\nAB  - TEXT\nER  - \n\n"
    ),
    "PubTator": Layout(".pubtator", "NUMBER|t|Title\nNUMBER|a|TEXT\n\n"),
    "BioC XML": Layout(
        ".xml",
        "<document><id>NUMBER</id><passage><offset>0</offset><text>TEXT</text></passage>"
        "</document>",
        escape,
        "<collection>",
        "</collection>",
    ),
    "PubTator 3's BioC JSON": Layout(
        ".json",
        '{"pmid": NUMBER, "passages": [{"offset": 0, "text": TEXT}]}',
        json.dumps,
        '{"PubTator3": [',
        "]}",
        ",",
    ),
}


def reading(source: Path, scratch: Path) -> Callable[[], object]:
    return lambda: deque(read_documents([source]), 0)


def read_layout(layout: Layout, source: Path, scratch: Path) -> Callable[[], object]:
    """Write one document at a time, as the peak memory includes getting ready."""
    path = scratch / f"text{layout.suffix}"
    with path.open("w", encoding="utf8") as file:
        for number, document in enumerate(read_documents([source]), 1):
            text = layout.encode(" ".join(document.text.split()))
            record = layout.record.replace("NUMBER", str(number)).replace("TEXT", text)
            file.write((layout.separator if number > 1 else layout.start) + record)
        file.write(layout.end)
    return reading(path, scratch)


def read_text_files(source: Path, scratch: Path) -> Callable[[], object]:
    for document in read_documents([source]):
        (scratch / f"{document.id}.txt").write_text(document.text, "utf8")
    return reading(scratch, scratch)


JOBS: dict[str, Job] = {
    name: partial(read_layout, layout) for name, layout in LAYOUTS.items()
}


def _docbin(source: Path) -> Path:
    docs = spacy.blank("en").pipe(d.text for d in read_documents([source]))
    DocBin(docs=docs).to_disk(path := source.with_suffix(".spacy"))
    return path


def main() -> None:
    with TemporaryDirectory() as folder:
        sources = [inputs.pubmed(Path(folder), count) for count in (1400, 14_000)]
        jobs = {"JSON Lines": reading, ".txt files": read_text_files, **JOBS}
        rows = {name: (job, sources) for name, job in jobs.items()}
        rows["a DocBin"] = reading, list(map(_docbin, sources))
        print("| Reader | MB, 1,400 abstracts | MB, 14,000 | Ratio | Seconds, 14,000 |")
        print("| --- | --- | --- | --- | --- |")
        for name, (job, paths) in rows.items():
            (_, small, _), (seconds, large, _) = (measure(job, path) for path in paths)
            print(
                f"| {name} | {small} | {large} | {large / small:.2f} | {seconds:.1f} |"
            )


if __name__ == "__main__":
    main()
