"""Training through spaCy's own loop."""

import json
import pickle
import subprocess
import sys
from contextlib import suppress

import numpy as np
import pytest
import spacy
import srsly
from spacy.cli.debug_config import debug_config
from spacy.cli.debug_data import debug_data
from spacy.training import Example
from spacy.util import load_config

from spacy_guspee import Event, Mention, get_mentions
from spacy_guspee.learning.optimizer import AdaGrad
from spacy_guspee.pipeline.corpus import CORPUS, Corpus
from spacy_guspee.pipeline.training import CONFIGS, train_extractor

from .helpers import NEG, POS, PROTOTYPES, SENTENCE, parsed


def weights(nlp):
    return nlp.get_pipe("guspee").model.to_bytes()


def f1(nlp, prepared):
    return nlp.evaluate(Corpus(None, prepared / "devel.spacy")(nlp))["events_f"]


@pytest.mark.parametrize(
    "preset, bar", [("paper", 0.5), ("default", 0.9), ("cnn", 0.9)]
)
def test_spacy_train(prepared, tmp_path, preset, bar):
    paths = {"text": "train.spacy", "database": "database.jsonl", "dev": "devel.spacy"}
    options = [f"--paths.{name}={prepared / file}" for name, file in paths.items()]
    command = ["spacy", "train", CONFIGS / f"{preset}.cfg", "-o", tmp_path, *options]
    subprocess.run([sys.executable, "-m", *command], check=True, capture_output=True)
    reported = srsly.read_json(tmp_path / "model-last" / "meta.json")["performance"][
        "events_f"
    ]
    assert reported == pytest.approx(f1(spacy.load(tmp_path / "model-last"), prepared))
    assert reported > bar


@pytest.mark.parametrize("config", sorted(CONFIGS.glob("*.cfg")), ids=lambda p: p.stem)
def test_spacy_s_checks_accept_every_config(config, prepared, capsys):
    keys = load_config(config)["paths"].keys() & {"annotated", "train", "dev"}
    if config.stem == "paper":
        keys = {"text", "dev"}
    paths = {f"paths.{key}": str(prepared / "train.spacy") for key in keys}
    if "text" in keys:
        paths["paths.prototypes"] = str(PROTOTYPES)
    debug_config(config, overrides=paths)
    assert "Config is valid" in capsys.readouterr().out
    with suppress(SystemExit):  # it calls a corpus of under 100 documents an error
        debug_data(config, config_overrides=paths, silent=False)
    report = capsys.readouterr().out
    assert "Corpus is loadable" in report and "Summary" in report


@pytest.mark.parametrize("preset", ["paper", "default"])
def test_the_bundled_weights_do_not_matter(prepared, preset, monkeypatch):
    inputs = {
        "text": [prepared / "train.spacy"],
        "database": [prepared / "database.jsonl"],
    }
    expected = weights(train_extractor(preset, **inputs))
    monkeypatch.setattr("spacy_guspee.bundle.BUNDLED", prepared / "gone")
    assert weights(train_extractor(preset, **inputs)) == expected


@pytest.mark.parametrize(
    "sources",
    [
        ["annotated"],
        ["text", "prototypes"],
        ["text", "database", "prototypes"],
        ["annotated", "text", "database"],
    ],
    ids="+".join,
)
def test_any_mix_of_supervision_teaches(prepared, sources):
    inputs = {
        "annotated": [prepared / "train.spacy"],
        "text": [prepared / "train.spacy"],
        "database": [prepared / "database.jsonl"],
        "prototypes": PROTOTYPES,
    }
    nlp = train_extractor("default", **{name: inputs[name] for name in sources})
    assert f1(pickle.loads(pickle.dumps(nlp)), prepared) > 0.6


@pytest.mark.parametrize("name", ["guspee", "event_parser"])
def test_updates_follow_spacy_s_contract(prepared, name):
    nlp = spacy.blank("en")
    pipe = nlp.add_pipe(name)
    examples = list(Corpus(None, prepared / "devel.spacy")(nlp))
    pipe.require_weights()  # the bundled ones, which have never seen these

    def loss():
        scores, _ = pipe.model.begin_update(pipe.model_inputs(examples))
        return pipe.get_loss(examples, scores)[0]

    before, stored = loss(), pipe.model.to_bytes()
    assert pipe.update([]) == {name: 0}
    assert pipe.update(examples, losses={name: 1})[name] >= 1 + before - 1e-3
    assert pipe.model.to_bytes() == stored  # without an optimizer, no step
    optimizer = AdaGrad(0.05, 0, 1)
    for _ in range(5):
        nlp.update(examples, sgd=optimizer)
    assert loss() < before / 2


def labelled_in_part(corpus, number):
    """Each sentence has one verb. A corpus annotates only its own."""
    verb, name = [("boosts", POS), ("curbs", NEG)][number % 2]
    doc = parsed(
        f"A{number}x:1:nsubj {verb}:1:ROOT B{number}x:1:dobj",
        [f"A{number}x", f"B{number}x"],
    )
    doc[1].tag_ = "VBZ"
    cause, theme = get_mentions(doc)
    trigger = Mention(verb, doc[1].idx, doc[1].idx + len(verb), name)
    event = Event(name, trigger, (("Theme", theme), ("Cause", cause)))
    doc._.events = [event] * (name == corpus)
    doc.user_data[CORPUS] = corpus
    return Example(doc.copy(), doc)


@pytest.mark.parametrize("name", ["guspee", "event_parser"])
def test_two_corpora_with_different_types_do_not_suppress_each_other(name, tmp_path):
    sizes = {POS: 300, NEG: 40}
    examples = [
        labelled_in_part(c, n) for c, size in sizes.items() for n in range(size)
    ]

    def scores(**options):
        np.random.seed(0)
        pipe = spacy.blank("en").add_pipe(name, config={"threshold": 0.01})
        pipe.initialize(lambda: examples, **options)
        docs = pipe.pipe(labelled_in_part("", n).predicted for n in (1000, 1001))
        return {
            e.type: e.score
            for doc in docs
            for e in doc._.events
            if len(e.arguments) == 2
        }

    found = scores()
    assert found[POS] > 0.7 and found[NEG] > 0.7
    # The control: a schema that says that both corpora label everything.
    (schema := tmp_path / "schema.json").write_text(
        json.dumps({"corpora": {POS: {}, NEG: {}}})
    )
    assert scores(schema_file=schema).get(NEG, 0) < 0.3


def test_the_protein_tagger_learns(prepared):
    nlp = spacy.blank("en")
    nlp.add_pipe("guspee_proteins")
    optimizer = nlp.initialize()
    optimizer.learn_rate = 0.05
    assert get_mentions(nlp(SENTENCE)) == []
    examples = list(Corpus(prepared / "train.spacy", None)(nlp))
    for _ in range(15):
        nlp.update(examples, sgd=optimizer)
    assert (
        nlp.evaluate(Corpus(prepared / "devel.spacy", None)(nlp))["proteins_f"] > 0.95
    )
