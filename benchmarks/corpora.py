"""The bundle's recipe: on held-out parts of its corpora, without each, and by seed."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

import srsly
import typer
from spacy.language import Language
from spacy.tokens import Doc, DocBin

import spacy_guspee
from scripts.conventions import converted
from scripts.events import COMMON, CORPORA, EPI, GENIA_2009, PAPERS, RARE, read_corpus
from scripts.fit_events import fit_events
from scripts.sources import corpus_folder
from spacy_guspee.events.document import Document
from spacy_guspee.events.fact_scoring import TYPED, GoldDocument, score_facts
from spacy_guspee.events.relations import SITE, fillers, read_relation
from spacy_guspee.events.scoring import TOTAL, Counts, as_annotated, score_events
from spacy_guspee.events.structures import Event, Mention
from spacy_guspee.formats.documents import read_annotated
from spacy_guspee.pipeline.docs import process

from .experiment import CORPUS, parsed, percent, predict, print_table, scores

FOLDER = CORPUS / "events"
ROWS = {
    "all": [*CORPORA],
    **{
        f"without {left_out}": [name for name in CORPORA if name != left_out]
        for left_out in CORPORA
        if left_out != GENIA_2009
    },
    f"{GENIA_2009} alone": [GENIA_2009],
}
SENTENCE = "BCL stimulates inhibition of RFLAT by IL-10."
OUTER = "Positive_regulation(Theme=Negative_regulation(Theme=RFLAT, Cause=IL-10), Cause=BCL)"
type Pairs = Sequence[tuple[Document, Sequence[Event]]]
app = typer.Typer()


@cache
def held_out(name: str) -> dict[int, Document]:
    """Every fifth abstract of EPI, and every third of the ten full papers, by number."""
    if name == EPI:
        return {n: converted(d) for n, d in enumerate(read_corpus(EPI)) if n % 5 == 0}
    if name != PAPERS:
        return {}
    sections = list(read_annotated([corpus_folder(name) / "original-data" / "train"]))
    papers = sorted({section.id.split("-")[1] for section in sections})[1::3]
    return {n: d for n, d in enumerate(sections) if d.id.split("-")[1] in papers}


def train(names: Iterable[str], preset: str) -> Language:
    with TemporaryDirectory() as scratch:
        paths = [Path(scratch, f"{name}.spacy") for name in names]
        for path in paths:
            docs = enumerate(parsed(f"events/{path.stem}"))
            kept = (doc for n, doc in docs if n not in held_out(path.stem))
            DocBin(docs=kept, store_user_data=True).to_disk(path)
        return fit_events(FOLDER, paths, preset, seed=0)


def answers(nlp: Language, name: str) -> Pairs:
    docs = nlp.pipe(parsed(f"events/{name}")[n].copy() for n in held_out(name))
    return list(zip(held_out(name).values(), (d._.events for d in docs), strict=True))


def modifications(pairs: Pairs, read: Callable[[Event], Event | None]) -> Counts:
    """Score the four common modifications and their reverses, as `read` leaves them."""

    def kept(events: Iterable[Event]) -> list[Event]:
        return [own for e in events if e.type in COMMON + RARE and (own := read(e))]

    sides = ((replace(g, events=kept(g.events or ())), kept(own)) for g, own in pairs)
    return score_events(sides)[TOTAL]


@cache
def regulatome() -> list[tuple[GoldDocument, Doc]]:
    """Return its devel part, tagged and parsed from raw text."""
    rows = srsly.read_jsonl(CORPUS / "regulatome" / "devel" / "gold.jsonl")
    golds = list(map(GoldDocument.from_json, rows))
    docs = spacy_guspee.load(exclude=["guspee"]).pipe(gold.text for gold in golds)
    return list(zip(golds, docs, strict=True))


def facts(nlp: Language) -> Counts:
    """Score the facts that the events alone give."""
    golds, docs = zip(*regulatome(), strict=True)
    statements = {
        gold.id: [
            (fact.source.text, read_relation(fact.relation), fact.target.text)
            for fact in doc._.facts
            if not fact.negated
        ]
        for gold, doc in zip(golds, nlp.pipe(map(Doc.copy, docs)), strict=True)
    }
    return score_facts(golds, statements)[TYPED]


def measure(nlp: Language) -> list[str]:
    epi = answers(nlp, EPI)
    counts = (
        scores(predict(nlp))[TOTAL],
        score_events(as_annotated(answers(nlp, PAPERS)))[TOTAL],
        modifications(epi, lambda e: replace(e, arguments=e.arguments[:1])),
        modifications(epi, lambda e: e),
        modifications(epi, lambda e: e if fillers(e, SITE) else None),
        facts(nlp),
    )
    return percent(*(each.f1 for each in counts))


@app.command()
def corpora(preset: str = "default", ablation: bool = True) -> None:
    """Score on BioNLP'09 devel, on what is held out, and on RegulaTome devel."""
    names = list(ROWS)[: None if ablation else 1]
    print_table(
        ["Trained on", "Devel", "Papers", "EPI", "with Site", "sited only", "Facts"],
        ([name, *measure(train(ROWS[name], preset))] for name in names),
    )


@app.command()
def seeds(count: int = 5) -> None:
    """Score the outer event of the paper's sentence, with nothing held out."""
    names = {SENTENCE.index(name): name for name in ("BCL", "RFLAT", "IL-10")}
    mentions = [Mention(n, at, at + len(n), "Protein") for at, n in names.items()]
    parser = spacy_guspee.load(exclude=["guspee"])
    [(sentence, _)] = process(parser, [Document("", SENTENCE, mentions)])

    def row(seed: int) -> list[object]:
        paths = [FOLDER / f"{name}.spacy" for name in CORPORA]
        nlp = fit_events(FOLDER, paths, "default", seed)
        found = {str(event): event.score for event in nlp(sentence.copy())._.events}
        outer = f"{found[OUTER]:.2f}" if OUTER in found else "missed"
        return [seed, outer, *percent(scores(predict(nlp))[TOTAL].f1)]

    print_table(["Seed", "Outer event", "Devel"], map(row, range(count)))


if __name__ == "__main__":
    app()
