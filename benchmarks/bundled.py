"""The bundled pipeline on devel: as shipped, from raw text, and behind another parser."""

from dataclasses import replace

import spacy

import spacy_guspee
from spacy_guspee.events.scoring import TOTAL, as_annotated, score_events
from spacy_guspee.pipeline.docs import process
from spacy_guspee.pipeline.loading import Recipe, load_for_extraction

from .experiment import gold, percent, print_table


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
        ("bundled parser and tagger", spacy_guspee.load(), raw),
    ):
        found = (doc._.events for doc, _ in process(nlp, documents))
        pairs = list(zip(gold("devel"), found, strict=True))
        readings = {name: as_annotated(pairs)}
        if documents is raw:
            readings["the same, with all that GENIA does not mark counted as wrong"] = (
                pairs
            )
        for label, own in readings.items():
            counts = score_events(own)[TOTAL]
            rows.append([label, *percent(counts.recall, counts.precision, counts.f1)])
    print_table(["Pipeline", "Recall", "Precision", "F1"], rows)


if __name__ == "__main__":
    main()
