"""`spacy train` beside `guspee train`, on every fourth train abstract, held out."""

from pathlib import Path
from tempfile import TemporaryDirectory
from time import process_time

import spacy
from spacy.cli.train import train
from spacy.language import Language
from spacy.tokens import DocBin

from spacy_guspee.database.facts import fact_of
from spacy_guspee.database.jsonl import write_database
from spacy_guspee.events.scoring import TOTAL, score_events
from spacy_guspee.pipeline.training import CONFIGS, train_extractor

from .experiment import gold, parsed, percent, print_table, train_split


def by_guspee(preset: str, paths: dict[str, Path], scratch: Path) -> Language:
    return train_extractor(preset, **{name: [path] for name, path in paths.items()})


def by_spacy(preset: str, paths: dict[str, Path], scratch: Path) -> Language:
    overrides = {f"paths.{name}": str(path) for name, path in paths.items()}
    train(CONFIGS / f"{preset}.cfg", scratch / "out", overrides=overrides)
    return spacy.load(scratch / "out" / "model-last")


def main() -> None:
    (seen_gold, held_gold), (seen, held) = map(
        train_split, (gold("annotated"), parsed("annotated"))
    )
    rows = []
    with TemporaryDirectory() as name:
        scratch = Path(name)
        docs, database = scratch / "train.spacy", scratch / "database.jsonl"
        DocBin(docs=seen, store_user_data=True).to_disk(docs)
        write_database((fact_of(e) for d in seen_gold for e in d.events), database)
        distant, annotated = {"text": docs, "database": database}, {"annotated": docs}
        for trainer, preset, paths in (
            (by_guspee, "default", distant),
            (by_spacy, "default", distant),
            (by_guspee, "default", annotated),
            (by_spacy, "default", annotated),
            (by_spacy, "cnn", annotated),
        ):
            start = process_time()
            nlp = trainer(preset, paths, scratch)
            seconds = f"{process_time() - start:.0f}"
            found = (doc._.events for doc in nlp.pipe(doc.copy() for doc in held))
            f1 = score_events(zip(held_gold, found, strict=True))[TOTAL].f1
            rows.append([trainer.__name__, preset, [*paths][-1], *percent(f1), seconds])
    print_table(["Trainer", "Config", "Supervision", "F1", "CPU seconds"], rows)


if __name__ == "__main__":
    main()
