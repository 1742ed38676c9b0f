import os
import pickle
import subprocess
import sys

import pytest
import spacy
from spacy.tokens import Span

import spacy_guspee
from spacy_guspee import InputError, get_mentions

from .helpers import (
    EXPRESSION,
    NAMES,
    NESTED,
    POS,
    SENTENCE,
    described,
    parsed,
    with_names,
)

PATTERNS = [{"label": "PROTEIN", "pattern": name} for name in NAMES]


def test_the_paper_s_sentence_with_its_proteins_given(nlp):
    doc = nlp(with_names(nlp.make_doc(SENTENCE)))
    assert described(doc) == NESTED
    assert all(0 < event.score <= 1 for event in doc._.events)


def test_raw_text(nlp):
    doc = nlp("IL-4 induces expression of CD23. STAT1 is phosphorylated.")
    assert described(doc) == [
        f"{POS}(Theme={EXPRESSION}(Theme=CD23), Cause=IL-4)",
        f"{EXPRESSION}(Theme=CD23)",
        "Phosphorylation(Theme=STAT1)",
    ]
    assert (doc[1].lemma_, doc[1].tag_, doc[0].dep_) == ("induce", "VBZ", "nsubj")


@pytest.mark.parametrize(
    "text, count",
    [
        ("It binds, e.g. IL-2 (Fig. 3). p53 is lost. Cells died.", 3),
        ("A title without a stop\nThe abstract of E. coli follows.", 2),
        ("A line that wraps before\nIL-2 and goes on.\n\nheading\r\n\r\nMore", 3),
    ],
)
def test_sentences(nlp, text, count):
    assert len(list(nlp(text).sents)) == count


def test_empty_documents_and_those_without_proteins_are_ordinary(nlp):
    texts = ["", " \n", "The weather was fine.", "IL-2"]
    assert [doc._.events for doc in nlp.pipe(texts)] == [[], [], [], []]
    assert [nlp(text)._.events for text in texts] == [[], [], [], []]


def test_batches_and_processes_change_nothing(nlp):
    texts = ["IL-4 induces expression of CD23.", "Nothing.", "TRAF2 binds to CD40."] * 3
    expected = [nlp(text)._.events for text in texts]
    assert sum(map(len, expected)) == 9
    assert [doc._.events for doc in nlp.pipe(texts)] == expected
    assert [
        doc._.events for doc in nlp.pipe(texts, n_process=2, batch_size=2)
    ] == expected


def test_behind_en_core_web_sm_with_entities(web_model):
    nlp = web_model(exclude=["ner"])
    nlp.add_pipe("entity_ruler").add_patterns(PATTERNS)
    nlp.add_pipe("guspee")
    assert nlp("The weather was fine.")._.events == []
    assert described(nlp("BCL stimulates the inhibition of RFLAT by IL-10.")) == NESTED


def test_behind_en_core_web_sm_with_the_protein_tagger(web_model):
    nlp = web_model()
    nlp.add_pipe("guspee")
    with pytest.raises(InputError, match="guspee_proteins"):
        nlp("STAT1 was phosphorylated.")
    nlp.add_pipe("guspee_proteins", first=True)
    assert described(nlp("STAT1 was phosphorylated.")) == [
        "Phosphorylation(Theme=STAT1)"
    ]


def test_behind_scispacy_s_tokenizer():
    if not os.environ.get("CI"):
        pytest.importorskip("scispacy")
    from scispacy.custom_tokenizer import combined_rule_tokenizer

    nlp = spacy_guspee.load()
    nlp.tokenizer = combined_rule_tokenizer(nlp)
    doc = nlp("We observed IL-4-induced expression of CD23.")
    assert "IL-4-induced" in [token.text for token in doc]
    assert described(doc)[0] == f"{POS}(Theme={EXPRESSION}(Theme=CD23), Cause=IL-4)"


def test_a_doc_without_a_parse_is_refused():
    nlp = spacy.blank("en")
    nlp.add_pipe("guspee")
    with pytest.raises(InputError, match=r"no dependency parse.*after a parser"):
        nlp(with_names(nlp.make_doc(SENTENCE)))


def test_a_pipeline_without_entities_is_refused():
    with pytest.raises(
        InputError, match=r"cannot produce a protein mention.*guspee_proteins"
    ):
        spacy_guspee.load(exclude=["guspee_proteins"])(SENTENCE)


def test_mentions_come_from_set_mentions_then_the_span_group_then_ents():
    doc = parsed(
        "expression:0:ROOT of:2:case A:0:nmod B:2:conj C:2:conj D:2:conj"
    ).copy()
    doc.user_data.clear()
    extractor = spacy.blank("en").add_pipe("guspee", config={"spans_key": "genes"})

    def themes():
        return [event.arguments[0][1].text for event in extractor(doc)._.events]

    doc.ents = [Span(doc, 2, 3, "GENE_OR_GENE_PRODUCT"), Span(doc, 5, 6, "ENTITY")]
    assert themes() == ["A"]
    doc.spans["genes"] = [Span(doc, 3, 4, "protein")]
    assert themes() == ["B"]
    with_names(doc, "C")
    assert themes() == ["C"]


def test_the_protein_tagger_keeps_given_mentions(nlp):
    doc = nlp(with_names(nlp.make_doc("IL-2 and STAT1"), ["STAT1"]))
    assert [mention.text for mention in get_mentions(doc)] == ["STAT1"]
    assert [mention.text for mention in get_mentions(nlp(doc.text))] == [
        "IL-2",
        "STAT1",
    ]


def test_the_protein_tagger_keeps_protein_entities(nlp):
    doc = nlp.make_doc("IL-2 and STAT1")
    doc.ents = [Span(doc, 0, 1, "PROTEIN")]
    assert [mention.text for mention in get_mentions(nlp(doc))] == ["IL-2"]


def test_a_higher_threshold_keeps_fewer_events(nlp):
    lower = min(
        event.score for event in nlp(with_names(nlp.make_doc(SENTENCE)))._.events
    )
    strict = spacy_guspee.load(config={"components.guspee.threshold": lower + 1e-4})
    assert len(strict(with_names(strict.make_doc(SENTENCE)))._.events) < 2


@pytest.fixture(scope="module")
def assembled():
    """A pipeline whose new components were neither initialized nor loaded."""
    nlp = spacy_guspee.load(exclude=["guspee", "guspee_proteins"])
    nlp.add_pipe("guspee_proteins", first=True)
    nlp.add_pipe("guspee")
    return nlp


def test_a_pipeline_survives_pickle(assembled):
    nlp = pickle.loads(pickle.dumps(assembled))
    assert described(nlp(with_names(nlp.make_doc(SENTENCE)))) == NESTED


def test_a_saved_pipeline_needs_no_bundled_file(assembled, tmp_path, monkeypatch):
    assembled.to_disk(tmp_path)
    monkeypatch.setattr("spacy_guspee.bundle.BUNDLED", tmp_path / "gone")
    nlp = spacy.load(tmp_path)
    assert described(nlp(with_names(nlp.make_doc(SENTENCE)))) == NESTED
    with pytest.raises(InputError, match="bundled ones are missing"):
        spacy.blank("en").add_pipe("guspee").to_bytes()


def test_a_packaged_pipeline_runs_without_an_import(assembled, tmp_path):
    assembled.to_disk(tmp_path / "saved")
    command = [
        "package",
        tmp_path / "saved",
        tmp_path,
        "--name",
        "demo",
        "--build",
        "none",
    ]
    subprocess.run(
        [sys.executable, "-m", "spacy", *command], check=True, capture_output=True
    )
    [package] = tmp_path.glob("en_demo-*")
    assert "spacy-guspee" in (package / "meta.json").read_text().replace("_", "-")
    script = (
        "import en_demo; print(*en_demo.load()('STAT1 was phosphorylated.')._.events)"
    )
    (package / "en_demo" / "meta.json").write_text((package / "meta.json").read_text())
    output = subprocess.check_output(
        [sys.executable, "-c", script], cwd=package, text=True
    )
    assert output == "Phosphorylation(Theme=STAT1)\n"


def test_weights_of_a_newer_format_are_refused(assembled, tmp_path):
    assembled.get_pipe("guspee").to_disk(tmp_path)
    (tmp_path / "cfg").write_text('{"format": 99}')
    with pytest.raises(InputError, match="Upgrade"):
        spacy.blank("en").add_pipe("guspee").from_disk(tmp_path)


def test_the_paper_s_model_does_not_take_the_bundled_weights():
    config = {"model": {"@architectures": "guspee.PaperModel.v1"}}
    with pytest.raises(InputError, match="Train the component"):
        spacy.blank("en").add_pipe("guspee", config=config)(parsed("A:0:ROOT", "A"))


def test_a_sourced_component_checks_the_pipeline_that_it_runs_in(web_model):
    alone = spacy.blank("en")
    alone.add_pipe("guspee")
    able = web_model(exclude=["ner"])
    able.add_pipe("entity_ruler").add_patterns([{"label": "GENE", "pattern": "TNF"}])
    able.add_pipe("guspee", source=alone)
    assert able("Nothing happens.")._.events == []
    unable = web_model()
    unable.add_pipe("guspee", source=spacy_guspee.load())
    with pytest.raises(InputError, match="its entity labels are CARDINAL"):
        unable("Nothing happens.")


@pytest.mark.parametrize("name", ["guspee", "event_parser", "guspee_proteins"])
@pytest.mark.parametrize("part", ["model", "cfg", "vocab"])
def test_a_part_may_be_excluded_from_serialization(name, part, tmp_path):
    saved = spacy.blank("en").add_pipe(name)
    saved.to_disk(tmp_path, exclude=[part])
    loaded = [spacy.blank("en").add_pipe(name) for _ in range(3)]
    loaded[0].from_disk(tmp_path, exclude=[part])
    loaded[1].from_bytes(saved.to_bytes(exclude=[part]), exclude=[part])
    loaded[2].from_bytes(saved.to_bytes(), exclude=[part])
    for pipe in loaded:
        assert pipe.has_weights == (part != "model")
        assert (pipe.model.to_bytes() == saved.model.to_bytes()) == pipe.has_weights
