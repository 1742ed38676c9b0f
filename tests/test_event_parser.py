"""The event parser as a component, and through the commands."""

import json
import pickle
import subprocess
import sys

import pytest
import spacy

import spacy_guspee
from spacy_guspee import InputError, set_mentions
from spacy_guspee.events.document import Document
from spacy_guspee.events.structures import Event, Mention
from spacy_guspee.pipeline.corpus import Corpus
from spacy_guspee.pipeline.training import copy_pipe, train_extractor

from .helpers import (
    EXPRESSION,
    INVENTED,
    NESTED,
    POS,
    SENTENCE,
    described,
    save_parses,
    with_names,
)

TEXT = "VOK1 induces BOT7 production in resting cells."
EVENTS = [
    f"{POS}(Theme={EXPRESSION}(Theme=BOT7), Cause=VOK1)",
    f"{EXPRESSION}(Theme=BOT7)",
]


def train(path, **settings):
    prefix = "components.event_parser.model"
    overrides = {f"{prefix}.{name}": value for name, value in settings.items()}
    return train_extractor("event_parser", annotated=[path], overrides=overrides)


def f1(nlp, path):
    return nlp.evaluate(Corpus(None, path)(nlp))["events_f"]


def read(nlp, text=TEXT, names=("VOK1", "BOT7")):
    return nlp(with_names(nlp.make_doc(text), names))


@pytest.fixture(scope="module")
def parser():
    return spacy_guspee.load(exclude=["guspee"])


@pytest.fixture(scope="module")
def trained(prepared):
    nlp = spacy_guspee.load(exclude=["guspee"])
    copy_pipe("event_parser", train(prepared / "train.spacy"), nlp)
    return nlp


def test_the_bundled_weights_work_at_once(nlp):
    assert "event_parser" not in nlp.pipe_names
    other = spacy_guspee.load(exclude=["guspee"])
    other.add_pipe("event_parser")
    assert described(other(with_names(other.make_doc(SENTENCE)))) == NESTED


def test_nested_events_with_scores(trained):
    doc = read(trained)
    assert described(doc) == EVENTS
    outer, inner = doc._.events
    assert 0.5 < outer.score <= inner.score <= 1


@pytest.mark.parametrize(
    "settings",
    [
        {"decoders": ["1P", "2P", "1N", "2N"], "cross_sentence": True},
        {"decoders": ["2P"], "k": 1, "guided": False, "shared_arguments": False},
    ],
)
def test_other_settings_learn_too(prepared, settings):
    nlp = train(prepared / "train.spacy", **settings)
    assert f1(nlp, prepared / "devel.spacy") > 0.8


def test_a_database_alone_teaches(prepared):
    nlp = train_extractor(
        "event_parser",
        text=[prepared / "train.spacy"],
        database=[prepared / "database.jsonl"],
    )
    assert f1(nlp, prepared / "devel.spacy") > 0.85


def themes_before_their_sentence(count):
    for number in range(count):
        name, other = f"ZAP{number}", f"QEL{number}"
        text = f"We studied {name}. Its expression was seen in {other} cells."
        theme, bystander, trigger = (
            Mention(word, text.index(word), text.index(word) + len(word), label)
            for word, label in [
                (name, "Protein"),
                (other, "Protein"),
                ("expression", EXPRESSION),
            ]
        )
        event = Event(EXPRESSION, trigger, (("Theme", theme),))
        yield Document(name, text, [theme, bystander], [event])


@pytest.mark.parametrize("cross_sentence", [False, True])
def test_an_argument_in_an_earlier_sentence(parser, tmp_path, cross_sentence):
    path = tmp_path / "far.spacy"
    save_parses(parser, themes_before_their_sentence(30), path)
    assert f1(train(path, cross_sentence=cross_sentence), path) == cross_sentence


def test_too_few_events_are_refused(parser, tmp_path):
    save_parses(parser, themes_before_their_sentence(2), tmp_path / "few.spacy")
    with pytest.raises(InputError, match="at least 5 sentences"):
        train(tmp_path / "few.spacy")


@pytest.mark.parametrize("settings", [{"decoders": ["3P"]}, {"decoders": []}, {"k": 0}])
def test_bad_settings_are_refused(settings):
    with pytest.raises(InputError, match=next(iter(settings))):
        spacy.blank("en").add_pipe("event_parser", config={"model": settings})


@pytest.mark.parametrize(
    "text, names",
    [("", []), ("VOK1", ["VOK1"]), ("Production is slow.", []), ("We saw X1.", ["X1"])],
)
def test_text_without_events_is_ordinary(trained, text, names):
    assert described(read(trained, text, names)) == []


def test_batches_change_nothing(trained):
    texts = (INVENTED / "devel" / "devel-1.txt").read_text().splitlines()
    alone = [described(trained(text)) for text in texts]
    assert any(alone)
    assert list(map(described, trained.pipe(texts))) == alone


def test_a_list_too_long_to_search_keeps_its_events(trained):
    names = [f"ZAP{number}" for number in range(100, 400)]
    words = ["production", *(word for name in names for word in ("of", name))]
    doc = spacy.tokens.Doc(
        trained.vocab,
        words=words,
        heads=[0, 2, 0, *(head for i in range(4, len(words), 2) for head in (i, 2))],
        deps=["ROOT", "case", "nmod", *["case", "conj"] * (len(names) - 1)],
        tags=["NN", *["IN", "NN"] * len(names)],
    )
    set_mentions(
        doc, [(token.idx, token.idx + len(token)) for token in list(doc)[2::2]]
    )
    found = described(trained.get_pipe("event_parser")(doc))
    assert found == [f"{EXPRESSION}(Theme={name})" for name in names]


def test_saving_and_pickling(trained, tmp_path, monkeypatch):
    monkeypatch.setattr("spacy_guspee.bundle.BUNDLED", tmp_path / "gone")
    trained.to_disk(tmp_path / "model")
    expected = [(str(e), e.score) for e in read(trained)._.events]
    for copy in (spacy.load(tmp_path / "model"), pickle.loads(pickle.dumps(trained))):
        assert [(str(e), e.score) for e in read(copy)._.events] == expected


def test_the_commands(tmp_path):
    def run(*arguments):
        command = [sys.executable, "-m", "spacy_guspee", *map(str, arguments)]
        return subprocess.check_output(command, cwd=tmp_path, input=TEXT.encode())

    run(
        "train",
        "-o",
        "m",
        "--preset",
        "event_parser",
        "--annotated",
        INVENTED / "train",
    )
    pipeline = spacy.load(tmp_path / "m").pipe_names
    assert pipeline[-1] == "event_parser" and "guspee" not in pipeline
    own, chosen, other = (
        json.loads(run("extract", "-", "--model", "m", *options))["events"]
        for options in ([], ["--extractor", "event_parser"], ["--extractor", "guspee"])
    )
    assert [event["type"] for event in own] == [POS, EXPRESSION]
    assert own == chosen != other
