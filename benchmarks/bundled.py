"""The bundled pipeline on devel: as shipped, from raw text, and behind another parser."""

from dataclasses import replace

import spacy

import spacy_guspee
from spacy_guspee.events.scoring import TOTAL
from spacy_guspee.pipeline.docs import process
from spacy_guspee.pipeline.loading import Recipe, load_for_extraction

from .experiment import gold, percent, print_table, scores


def main() -> None:
    given = [replace(document, events=None) for document in gold("devel")]
    raw = [replace(document, mentions=None) for document in given]
    web = spacy.load("en_core_web_sm", exclude=["ner"])
    web.add_pipe("guspee")
    rows = []
    for name, nlp, documents in (
        ("bundled parser, proteins given", spacy_guspee.load(), given),
        (
            "the same, as `guspee extract` skips sentences",
            load_for_extraction(Recipe()),
            given,
        ),
        ("en_core_web_sm's parser, proteins given", web, given),
        ("bundled parser and protein tagger", spacy_guspee.load(), raw),
    ):
        counts = scores(doc for doc, _ in process(nlp, documents))[TOTAL]
        rows.append([name, *percent(counts.recall, counts.precision, counts.f1)])
    print_table(["Pipeline", "Recall", "Precision", "F1"], rows)


if __name__ == "__main__":
    main()
