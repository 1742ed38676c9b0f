"""Train on PID and TRRUST: events on BioNLP'09 devel, and facts on RegulaTome devel."""

from time import process_time

import spacy_guspee
from spacy_guspee.database.reading import Survey, read_database
from spacy_guspee.events.fact_scoring import TYPED
from spacy_guspee.events.scoring import TOTAL
from spacy_guspee.formats.documents import read_documents
from spacy_guspee.names import read_names
from spacy_guspee.pipeline.training import train_extractor

from .experiment import CORPUS, PROTOTYPES, TEXT, percent, predict, print_table, scores
from .facts import counted, read, shuffled, training_text

FOLDER = CORPUS / "pathways"


def main() -> None:
    names = read_names([FOLDER / "names"])
    facts = names.ground(read_database([FOLDER / "databases"]), lift=False)
    abstracts = (
        {"id": d.id, "text": d.text} for d in read_documents([FOLDER / "text"])
    )
    texts = [TEXT, training_text("pubmed", abstracts)]
    bundled = spacy_guspee.load().get_pipe("guspee")
    setups = {
        "PID + TRRUST, continuing from the bundled weights": (
            facts,
            {"start": bundled},
        ),
        "PID + TRRUST + prototypes": (facts, {"prototypes": PROTOTYPES}),
        "the same, with the databases' names shuffled": (
            shuffled(facts, 0),
            {"prototypes": PROTOTYPES},
        ),
        "PID + TRRUST alone": (facts, {}),
    }

    def row(name: str) -> list[object]:
        own, options = setups[name]
        start = process_time()
        nlp = train_extractor(
            "default", texts, database=Survey(own, {}), names=names, **options
        )
        seconds = round(process_time() - start)
        events, typed = scores(predict(nlp))[TOTAL], counted(read(nlp))[TYPED]
        return [
            name,
            *percent(events.recall, events.precision, events.f1, typed.f1),
            seconds,
        ]

    print_table(
        ["Supervision", "Recall", "Precision", "F1", "Facts", "Seconds"],
        map(row, setups),
    )


if __name__ == "__main__":
    main()
