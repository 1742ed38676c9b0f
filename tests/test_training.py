"""Training through spaCy's own loop."""

import pickle
import subprocess
import sys

import pytest
import spacy
import srsly

from spacy_guspee import InputError, get_mentions
from spacy_guspee.pipeline.corpus import Corpus
from spacy_guspee.pipeline.training import CONFIGS, train_extractor

from .helpers import PROTOTYPES, SENTENCE


def weights(nlp):
    return nlp.get_pipe("guspee").model.to_bytes()


def f1(nlp, prepared):
    return nlp.evaluate(Corpus(None, prepared / "devel.spacy")(nlp))["events_f"]


@pytest.mark.parametrize("preset, bar", [("paper", 0.5), ("default", 0.9)])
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


@pytest.mark.parametrize("preset", ["paper", "default"])
def test_neither_the_batch_size_nor_the_bundled_weights_matter(
    prepared, preset, monkeypatch
):
    inputs = {
        "text": [prepared / "train.spacy"],
        "database": [prepared / "database.jsonl"],
    }
    expected = weights(train_extractor(preset, **inputs))
    monkeypatch.setattr("spacy_guspee.bundle.BUNDLED", prepared / "gone")
    overrides = {"training.batcher.size": 4, "training.max_steps": 30}
    assert weights(train_extractor(preset, **inputs, overrides=overrides)) == expected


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


def test_an_example_that_initialize_did_not_see_is_refused(prepared):
    nlp = spacy.blank("en")
    extractor = nlp.add_pipe("guspee")
    seen, *others = Corpus(None, prepared / "train.spacy")(nlp)
    extractor.initialize(lambda: [seen])
    assert nlp.update([seen])["guspee"] > 0
    with pytest.raises(InputError, match="whole corpus"):
        nlp.update(others)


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
