"""A damaged model is refused as it loads, and loading one runs no pickle."""

import io
import json
import pickle
import random
import shutil
from pathlib import Path

import numpy as np
import pytest
import spacy
import srsly

from spacy_guspee import InputError
from spacy_guspee.bundle import BUNDLED
from spacy_guspee.pipeline.loading import load_pipeline
from spacy_guspee.pipeline.training import train_extractor
from spacy_guspee.pipeline.weights import checksum

from .helpers import SENTENCE, with_names

PAPER = {"model": {"@architectures": "guspee.PaperModel.v1"}}
DAMAGED = r"'(guspee|guspee_proteins|event_parser)' is damaged.*train the component"


@pytest.fixture(
    scope="module", params=["guspee", "paper", "event_parser", "guspee_proteins"]
)
def saved(request, prepared):
    """A component that is ready to load, and the contents of its files."""
    nlp = spacy.blank("en")
    if request.param == "paper":
        pipe = nlp.add_pipe("guspee", config=PAPER)
        inputs = {"database": [prepared / "database.jsonl"]}
        trained = train_extractor("paper", [prepared / "train.spacy"], **inputs)
        parts = trained.get_pipe("guspee").to_bytes()
    else:
        pipe = nlp.add_pipe(request.param)
        parts = pipe.to_bytes()
    parts = srsly.msgpack_loads(parts)
    return pipe, {"cfg": parts["cfg"].encode(), "model": parts["model"]}


def resealed(files, message):
    """Return a component's bytes with another model, and a checksum that fits it."""
    cfg, weights = json.loads(files["cfg"]), srsly.msgpack_dumps(message)
    cfg["checksum"] = checksum(cfg, weights)
    return srsly.msgpack_dumps({"cfg": json.dumps(cfg), "model": weights})


def damaged(rng, content):
    yield from (None, b"", content[: len(content) // 2], content[:-1])
    for _ in range(8):
        flipped = bytearray(content)
        flipped[rng.randrange(len(content))] ^= 1 << rng.randrange(8)
        yield bytes(flipped)


@pytest.mark.parametrize("name", ["cfg", "model"])
def test_a_missing_cut_or_flipped_file_is_refused(saved, tmp_path, name):
    pipe, files = saved
    for file, content in files.items():
        (tmp_path / file).write_bytes(content)
    pipe.from_disk(tmp_path, exclude=["vocab"])
    for content in damaged(random.Random(0), files[name]):
        (tmp_path / name).unlink(missing_ok=True)
        if content is not None:
            (tmp_path / name).write_bytes(content)
        with pytest.raises(InputError, match=f"{DAMAGED}|Upgrade"):
            pipe.from_disk(tmp_path, exclude=["vocab"])
    assert pipe.model.to_bytes() == files["model"] and pipe.has_weights


def test_damaged_bytes_are_refused(saved):
    pipe, _ = saved
    for content in damaged(random.Random(0), pipe.to_bytes(exclude=["vocab"])):
        with pytest.raises(InputError, match=f"{DAMAGED}|Upgrade"):
            pipe.from_bytes(content)


def test_weights_of_a_wrong_shape_or_type_are_refused(saved):
    pipe, files = saved
    message = srsly.msgpack_loads(files["model"])
    pipe.from_bytes(resealed(files, message))
    places = [(params, name) for params in message["params"] for name in params]
    assert places
    for params, name in places:
        whole = params[name]
        for params[name] in (None, whole[:-1], whole[None], whole > 0, whole * np.nan):
            with pytest.raises(InputError, match=DAMAGED):
                pipe.from_bytes(resealed(files, message))
        params[name] = whole


@pytest.mark.parametrize(
    "name, change",
    [
        ("lexicon", lambda old: [old[0][:-1], old[1]]),
        ("lexicon", lambda old: [old[0][::-1], old[1]]),
        ("lexicon", lambda old: [old[0], old[1][:, :-1]]),
        ("lexicon", lambda old: [old[0], old[1] * np.nan]),
        ("schema", lambda old: old.to_json()[:-1]),
        ("schema", lambda old: old._replace(types=old.types[1:])),
    ],
)
def test_tables_that_do_not_fit_the_weights_are_refused(name, change):
    pipe = spacy.blank("en").add_pipe("guspee")
    pipe.require_weights()
    pipe.model.attrs[name] = change(pipe.model.attrs.get(name))
    with pytest.raises(InputError, match=DAMAGED):
        spacy.blank("en").add_pipe("guspee").from_bytes(pipe.to_bytes())


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
@pytest.mark.parametrize("scale", [0, 30, 1e37])
def test_any_finite_weights_give_a_result_or_an_exception(nlp, saved, scale):
    pipe, files = saved
    rng, message = np.random.default_rng(0), srsly.msgpack_loads(files["model"])
    for params in message["params"]:
        for name, old in params.items():
            params[name] = (rng.uniform(-9, 9, old.shape) * scale).astype(old.dtype)
    pipe.from_bytes(resealed(files, message))
    doc = nlp(with_names(nlp.make_doc(SENTENCE)))
    if pipe.name == "guspee_proteins":
        doc.user_data.clear()
    try:
        assert len(pipe.predict([doc])) == 1
    except ValueError as error:
        assert scale > 30 and "score" in str(error)


class Trap:
    """Leaves a file if it is unpickled."""

    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return Path.touch, (self.path,)


@pytest.mark.parametrize(
    "dtype", [{b"type": "|O", b"kind": b"O"}, {b"type": [["a", "|O"]], b"kind": b"V"}]
)
def test_an_array_of_objects_is_not_unpickled(saved, tmp_path, dtype):
    pipe, files = saved
    data = pickle.dumps(Trap(tmp_path / "ran"))
    array = {b"nd": True, b"shape": [-1], b"data": data.ljust(800), **dtype}
    for part, value in ("params", array), ("attrs", srsly.msgpack_dumps(array)):
        message = srsly.msgpack_loads(files["model"])
        message[part][-1]["W"] = value
        with pytest.raises(InputError, match="OBJECT array"):
            pipe.from_bytes(resealed(files, message))
    assert not (tmp_path / "ran").exists()
    pickle.loads(data)
    assert (tmp_path / "ran").exists()


@pytest.fixture
def folder(tmp_path):
    return shutil.copytree(BUNDLED, tmp_path / "model")


def test_pickled_vectors_are_not_loaded(folder, tmp_path):
    vectors = io.BytesIO()
    np.save(vectors, np.array([Trap(tmp_path / "ran")]))
    (folder / "vocab" / "vectors").write_bytes(vectors.getvalue())
    with pytest.raises(InputError, match="allow_pickle"):
        load_pipeline(str(folder))
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize(
    "name, is_missing",
    [
        ("config.cfg", True),
        ("meta.json", False),
        ("tagger/cfg", True),
        ("lemmatizer/trees", True),
        ("parser/model", False),
        ("parser/moves", True),
        ("guspee/model", False),
    ],
)
def test_the_commands_get_one_message_for_a_damaged_pipeline(folder, name, is_missing):
    file = folder / name
    file.write_bytes(file.read_bytes()[:100])
    if is_missing:
        file.unlink()
    with pytest.raises(InputError, match=r"damaged or incomplete.* again") as raised:
        load_pipeline(str(folder))
    assert str(folder) in str(raised.value) and "\n" not in str(raised.value)


def test_a_missing_pipeline_is_named(tmp_path):
    with pytest.raises(InputError, match=r"no pipeline .*gone.*`guspee train`"):
        load_pipeline(str(tmp_path / "gone"))
