"""Files that an earlier release wrote still open.

Never write the fixtures again: a new format gets new ones beside them. All were
trained on assets/invented/train. `pipelines-1` has one pipeline for each component and
preset, the configs, 89 parsed sentences, and the output that each pipeline then gave.
"""

import json
import shutil
import tarfile
from dataclasses import replace

import pytest
import spacy
from spacy.tokens import DocBin

from spacy_guspee import Identifier, get_mentions, set_mentions
from spacy_guspee.models.conditional.settings import ConditionalSettings
from spacy_guspee.models.event_parser.settings import ParserSettings
from spacy_guspee.models.modality.settings import ModalitySettings
from spacy_guspee.pipeline.corpus import read_docbins

from .helpers import EXPRESSION, NEG, POS, ROOT, described

FIXTURES = ROOT / "tests" / "fixtures"
EXTRACTORS = ["default", "paper", "event_parser"]
BAR7, DGN5 = Identifier("HGNC.SYMBOL:BAR7A", "BAR7A"), Identifier("HGNC:99001", "DGN5")
EVENTS = [
    [
        f"{NEG}(Theme=Phosphorylation(Theme=DGN5), Cause=BAR7)",
        "Phosphorylation(Theme=DGN5)",
    ],
    ["not Binding(Theme=BAR7, Theme=DGN5)"],
    [
        f"maybe {POS}(Theme={EXPRESSION}(Theme=KAT1), Cause=DGN5)",
        f"{EXPRESSION}(Theme=KAT1)",
    ],
    [],
]
TRIGGERS = [["inhibits", "phosphorylation"], ["bind"], ["induce", "expression"], []]
IDENTIFIERS = [[(BAR7,), (DGN5,)], [(BAR7,), (DGN5,)], [(DGN5,), ()], []]


@pytest.fixture
def docs():
    stored = DocBin(store_user_data=True).from_disk(FIXTURES / "events-1.spacy")
    return list(stored.get_docs(spacy.blank("en").vocab))


def assert_whole(docs):
    assert list(map(described, docs)) == EVENTS
    assert [[e.trigger.span.text for e in doc._.events] for doc in docs] == TRIGGERS
    assert [[m.identifiers for m in get_mentions(doc)] for doc in docs] == IDENTIFIERS
    assert dict(docs[0]._.events[0].arguments)["Cause"].identifiers == (BAR7,)
    assert all(0.5 < event.score <= 1 for doc in docs for event in doc._.events)


def test_events_of_format_1(docs):
    assert_whole(docs)


def test_a_pipeline_of_format_1(docs, tmp_path):
    shutil.unpack_archive(FIXTURES / "pipeline-1.zip", tmp_path)
    nlp = spacy.load(tmp_path)
    assert nlp.pipe_names == ["guspee_names", "guspee"]
    assert "binds" in nlp.get_pipe("guspee").triggers["Binding"]
    for doc in docs:
        extents = [(m.start_char, m.end_char) for m in get_mentions(doc)]
        doc.user_data.clear()
        set_mentions(doc, extents)
    assert_whole(list(nlp.pipe(docs)))


@pytest.fixture(scope="module")
def stored(tmp_path_factory):
    folder = tmp_path_factory.mktemp("stored")
    with tarfile.open(FIXTURES / "pipelines-1.tar.xz") as archive:
        archive.extractall(folder, filter="data")
    return folder


def output(name, nlp, stored):
    docs = [doc for _, doc in read_docbins([stored / "parsed.spacy"], nlp.vocab)]
    if name == "proteins":
        found = map(get_mentions, nlp.pipe(doc.text for doc in docs))
        return [[[m.start_char, m.text] for m in mentions] for mentions in found]
    if name == "names":
        return [
            [[m.text, *map(list, m.identifiers)] for m in mentions if m.identifiers]
            for mentions in map(get_mentions, nlp.pipe(docs))
        ]
    return [
        sorted([e.trigger.start_char, str(e), round(e.score, 4)] for e in doc._.events)
        for doc in nlp.pipe(docs)
    ]


def expected(name, stored):
    return [
        [
            [pytest.approx(v, abs=1e-3) if isinstance(v, float) else v for v in item]
            for item in items
        ]
        for items in json.loads((stored / "expected.json").read_text())[name]
    ]


@pytest.mark.parametrize("name", [*EXTRACTORS, "proteins", "names"])
def test_each_component_of_format_1_gives_its_own_output(name, stored, tmp_path):
    nlp = spacy.load(stored / name)
    assert output(name, nlp, stored) == expected(name, stored)
    nlp.to_disk(tmp_path)
    assert output(name, spacy.load(tmp_path), stored) == expected(name, stored)


@pytest.mark.parametrize("name", EXTRACTORS)
def test_new_defaults_leave_a_stored_model_alone(name, stored, tmp_path, monkeypatch):
    spacy.load(stored / name).to_disk(tmp_path)
    for kind in (ConditionalSettings, ModalitySettings, ParserSettings):
        defaults = kind.__init__.__defaults__
        changed = [v + 0.5 if isinstance(v, float) else v for v in defaults]
        monkeypatch.setattr(kind.__init__, "__defaults__", tuple(changed))
    assert ConditionalSettings().path_weight == 1.2
    for folder in (stored / name, tmp_path):
        assert output(name, spacy.load(folder), stored) == expected(name, stored)


@pytest.mark.parametrize(
    "change", [{"path_weight": 0.75}, {"not_deverbal": -3.5}, {"past_a_trigger": -2.5}]
)
def test_the_fixtures_show_a_small_change_of_a_setting(change, stored):
    nlp = spacy.load(stored / "default")
    attrs = nlp.get_pipe("guspee").model.attrs
    attrs["settings"] = replace(attrs["settings"], **change)
    assert output("default", nlp, stored) != expected("default", stored)
