"""Time each interface in yardsticks: en_core_web_sm without `ner`, on the same text."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from time import process_time

import spacy

import spacy_guspee
from spacy_guspee.cli.extract import extract
from spacy_guspee.pipeline.docs import BATCH_SIZE, process

from .experiment import CORPUS, gold, parsed, print_table


def seconds(job: Callable[[], object]) -> float:
    start = process_time()
    job()
    return process_time() - start


def main() -> None:
    documents = [replace(document, events=None) for document in gold("devel")]
    texts, docs = [document.text for document in documents], parsed("devel")
    web, nlp = spacy.load("en_core_web_sm", exclude=["ner"]), spacy_guspee.load()
    yardstick = seconds(lambda: list(web.pipe(texts, batch_size=BATCH_SIZE)))
    with TemporaryDirectory() as scratch:
        jobs: dict[str, Callable[[], object]] = {
            "`guspee` alone, on parsed Docs": lambda: [
                d._.events for d in nlp.get_pipe("guspee").pipe(docs)
            ],
            "`guspee_proteins` alone, with the tokenizer": lambda: list(
                nlp.get_pipe("guspee_proteins").pipe(map(nlp.make_doc, texts))
            ),
            "`nlp.pipe`, raw text": lambda: list(nlp.pipe(texts)),
            "`nlp.pipe`, proteins given": lambda: list(process(nlp, documents)),
            "`nlp(text)`, one abstract a call": lambda: list(map(nlp, texts)),
            "`guspee extract`, proteins given, with loading": lambda: extract(
                [CORPUS / "genia" / "devel"], Path(scratch, "out.jsonl")
            ),
        }
        rows = [[name, f"{yardstick / seconds(job):.1f}"] for name, job in jobs.items()]
    print(
        f"The yardstick: {sum(len(text.split()) for text in texts) / yardstick:,.0f} words a second"
    )
    print_table(["Interface", "Yardsticks"], rows)


if __name__ == "__main__":
    main()
