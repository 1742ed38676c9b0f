"""Flat facts as evidence: the loss, the scorer that it trains, and what training reports."""

import pickle
import random
from itertools import product

import numpy as np
import pytest
import spacy
import srsly
from spacy.tokens import DocBin
from spacy.training import Example

from spacy_guspee import InputError
from spacy_guspee.database.pairs import Pair
from spacy_guspee.events.relations import BINDS, COMPLEX, GENERAL
from spacy_guspee.events.storage import clear_events
from spacy_guspee.models.pairs.evidence import SURE, Bag, Claims, Evidence
from spacy_guspee.models.pairs.features import pair_features
from spacy_guspee.models.pairs.model import MentionPairs
from spacy_guspee.models.pairs.relations import Relations
from spacy_guspee.models.pairs.settings import PairSettings, PairTraining

from .helpers import VOCAB, parsed, slope, trees_of, with_names

RELATIONS = Relations([COMPLEX, GENERAL, "expression", "acetylation"])
# No verb is in a class of words, or known to the bundled events.
VERBS = {
    "grips": "binds",
    "goads": "activates",
    "stifles": "decreases-acetylation-of",
    "flanks": None,
}


def random_evidence(seed, independence=0.4):
    rng, bags = np.random.default_rng(seed), np.array([0, 0, 0, 1, 2, 2])
    scores, shape = rng.normal(size=(len(bags), len(RELATIONS))), (3, len(RELATIONS))
    evidence = Evidence(
        bags,
        rng.random(shape) < 0.3,
        rng.random(shape),
        np.array([1, 1, 2.5]),
        RELATIONS.marginals(scores),
        RELATIONS,
        PairTraining(independence=independence),
    )
    return evidence, scores


def test_a_pair_s_marginals_equal_enumeration():
    scores = np.random.default_rng(0).normal(size=len(RELATIONS))
    options = [
        [None, *np.flatnonzero(kind == RELATIONS.kinds)]
        for kind in set(RELATIONS.kinds)
    ]
    every = np.array(
        [np.isin(range(len(RELATIONS)), choice) for choice in product(*options)]
    )
    chances = np.exp(every @ scores) / np.exp(every @ scores).sum()
    assert RELATIONS.marginals(scores[None])[0] == pytest.approx(chances @ every)


def test_a_bag_states_a_label_if_any_of_its_pairs_does():
    evidence, scores = random_evidence(0, independence=1)
    own = SURE * RELATIONS.marginals(scores)[:3, RELATIONS.columns[BINDS]]
    worlds = np.array(list(product([0, 1], repeat=3)))
    chances = np.where(worlds, own, 1 - own).prod(axis=1)
    assert evidence.stated[0, RELATIONS.columns[BINDS]] == pytest.approx(
        chances[1:].sum()
    )


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize(
    "rows", [range(6), [1, 5]], ids=["whole bags", "parts of bags"]
)
def test_the_gradients_of_the_evidence_and_of_anchoring(seed, rows):
    (evidence, scores), rows = random_evidence(seed), np.array(rows)
    target, scores = RELATIONS.marginals(scores[rows[::-1]]), scores[rows] - 1
    direction = np.random.default_rng(seed).normal(size=scores.shape)
    for loss in (
        lambda point: evidence.loss(rows, point),
        lambda point: RELATIONS.divergence(point, target, 0.5),
    ):
        expected = slope(lambda point, loss=loss: loss(point)[0], scores, direction)
        assert np.vdot(loss(scores)[1], direction) == pytest.approx(expected, rel=1e-4)


def test_a_citation_says_which_document_states_the_fact():
    claims = Claims([Pair("A", frozenset([COMPLEX]), 0, "B", ("1",))])
    bags = [
        Bag("a", "b", "1"),
        Bag("b", "a", "1"),
        Bag("a", "b", "2"),
        Bag("a", "c", "1"),
    ]
    is_recorded, is_free, _ = (
        flags[:, RELATIONS.columns[BINDS]].tolist()
        for flags in claims.labels(bags, RELATIONS)
    )
    assert is_recorded == [True, True, False, False]
    assert is_free == [False, False, True, False]


@pytest.mark.parametrize(
    "chances, expected",
    [
        ({("expression", 1): 0.6}, ["increases-expression-of"]),
        ({("expression", 1): 0.2, ("expression", -1): 0.2}, ["controls-expression-of"]),
        ({("expression", -1): 0.2, (GENERAL, -1): 0.2}, ["inhibits"]),
        ({("expression", -1): 0.2, (GENERAL, 1): 0.2}, []),
        ({BINDS: 0.5, ("acetylation", -1): 0.5}, ["binds", "decreases-acetylation-of"]),
    ],
)
def test_a_fact_says_as_much_as_reaches_the_threshold(chances, expected):
    marginals = np.array([[chances.get(relation, 0) for relation in RELATIONS.listed]])
    found = RELATIONS.decode(marginals, dict.fromkeys(RELATIONS.kinds, 0.25))
    assert sorted(str(relation) for relation, rows, _ in found if len(rows)) == expected


@pytest.mark.parametrize("head, label", [(1, "advcl"), (2, "advcl"), (2, "acl")])
def test_what_a_means_serves_does_not_turn_its_sign(head, label):
    def sign(verb):
        start = "A:1:nsubj inhibits:1:ROOT growth:1:dobj by:4:mark"
        doc = parsed(f"{start} {verb}:{head}:{label} B:4:dobj", ["A", "B"])
        pairs = MentionPairs(trees_of([doc]), PairSettings())
        return pair_features(pairs.words)[1][0, 0]

    assert (sign("activating"), sign("repressing")) == (1, -1)


def clause(source, verb, target):
    doc = parsed(f"{source}:1:nsubj {verb}:1:ROOT {target}:1:dobj", [source, target])
    doc[1].tag_ = "VBZ"
    return doc


def invented(count, share=1.0, shuffled=False):
    """Return sentences, and a database that records a share of what they state."""
    rng, docs, facts = random.Random(0), [], []
    for number in range(count):
        verb = rng.choice([*VERBS, *["flanks"] * 4])
        docs.append(clause(source := f"S{number}x", verb, target := f"T{number}x"))
        if shuffled:
            verb = rng.choice([*VERBS, *["flanks"] * 4])
        if VERBS[verb] and rng.random() < share:
            facts.append({"source": source, "relation": VERBS[verb], "target": target})
    return docs, facts


def trained(folder, docs, facts, **options):
    np.random.seed(0)
    srsly.write_jsonl(folder / "facts.jsonl", facts)
    nlp = spacy.blank("en", vocab=VOCAB)
    examples = [Example(doc, doc) for doc in docs]
    nlp.add_pipe("guspee").initialize(
        lambda: examples, database=folder / "facts.jsonl", **options
    )
    return nlp


def readings(nlp):
    docs = nlp.pipe(clause("A", verb, "B") for verb in VERBS)
    return [list(map(str, doc._.facts)) for doc in docs]


RIGHT = [[f"A {relation} B"] if relation else [] for relation in VERBS.values()]


@pytest.mark.parametrize("count, share", [(600, 1), (3000, 0.15)])
def test_a_blank_model_learns_at_any_coverage(tmp_path, count, share):
    nlp = trained(tmp_path, *invented(count, share))
    assert readings(nlp) == RIGHT
    progress = nlp.get_pipe("guspee").progress
    assert progress.recall_before == 0 and progress.recall_after > 0.5
    assert progress.coverage == pytest.approx(share, abs=0.12)
    assert progress.triggers["binds"] == ["grips"]


@pytest.fixture(scope="module")
def known(nlp):
    """Parse a sentence that the bundled events read."""

    def parse(source, verb, target):
        doc = nlp(
            with_names(nlp.make_doc(f"{source} {verb} {target}."), [source, target])
        )
        clear_events(doc)
        return doc

    return parse


@pytest.fixture(scope="module")
def adapted(tmp_path_factory, known):
    """The text also has known verbs, of which the database lacks one altogether."""
    docs, facts = invented(600)
    for number, verb in enumerate(["inhibits", "binds", "activates"] * 20):
        docs.append(known(source := f"ZQK{number}", verb, target := f"ZQL{number}"))
        facts += [{"source": source, "relation": verb, "target": target}] * (
            verb != "inhibits"
        )
    return trained(tmp_path_factory.mktemp("adapted"), docs, facts, keep_weights=True)


def test_continuing_learns_new_words_and_forgets_nothing(adapted, known):
    assert readings(adapted) == RIGHT
    bundled = spacy.blank("en").add_pipe("guspee")
    for verb in ("inhibits", "activates"):
        before, after = (pipe(known("IL2", verb, "TNF")) for pipe in (bundled, adapted))
        assert before._.events == after._.events
        assert (
            list(map(str, after._.facts))
            == list(map(str, before._.facts))
            == [f"IL2 {verb} TNF"]
        )
    [fact] = after._.facts
    assert fact.event == after._.events[0] and fact.source.span.text == "IL2"


def test_a_fact_without_an_event_can_be_denied(adapted):
    [fact] = adapted(parsed("A:2:nsubj not:2:neg grips:2:ROOT B:2:dobj", "AB"))._.facts
    assert (fact.event, fact.trigger.text, fact.negated) == (None, "grips", True)


def test_an_aspect_that_the_sentence_leaves_open_is_not_stated(tmp_path):
    docs, facts = invented(600)
    facts = [
        f | {"relation": "increases-expression-of"}
        for f in facts
        if f["relation"] == "activates"
    ]
    nlp = trained(tmp_path, docs, facts)
    named = parsed("A:1:nsubj goads:1:ROOT B:1:dobj mRNA:2:dep", "AB")
    named[1].tag_ = "VBZ"
    found = [
        str(fact)
        for doc in (clause("A", "goads", "B"), named)
        for fact in nlp(doc)._.facts
    ]
    assert found == ["A activates B", "A increases-expression-of B"]


def test_facts_survive_storage_and_go_with_their_events(adapted, known, tmp_path):
    adapted.to_disk(tmp_path)
    for copy in (spacy.load(tmp_path), pickle.loads(pickle.dumps(adapted))):
        assert readings(copy) == RIGHT
    docs = [
        adapted(clause("A", "grips", "B")),
        adapted(known("IL2", "inhibits", "TNF")),
    ]
    stored = DocBin(docs=docs, store_user_data=True).to_bytes()
    loaded = list(DocBin(store_user_data=True).from_bytes(stored).get_docs(VOCAB))
    assert [doc._.facts for doc in loaded] == [doc._.facts for doc in docs]
    joined = spacy.tokens.Doc.from_docs(loaded)
    assert list(map(str, joined._.facts)) == ["A binds B", "IL2 inhibits TNF"]
    joined._.events = []
    assert joined._.facts == []
    assert clause("A", "grips", "B")._.facts is None


def test_a_damaged_scorer_is_refused(adapted):
    pipe = pickle.loads(pickle.dumps(adapted)).get_pipe("guspee")
    linear = pipe.model.attrs["pairs"].linear
    linear.set_param("W", linear.get_param("W")[1:])
    with pytest.raises(InputError, match="damaged"):
        spacy.blank("en").add_pipe("guspee").from_bytes(pipe.to_bytes())


def save_corpus(docs, facts):
    DocBin(docs=docs, store_user_data=True).to_disk("text.spacy")
    srsly.write_jsonl("facts.jsonl", facts)
    return "--text", "text.spacy", "--database", "facts.jsonl"


def test_training_says_whether_it_worked(guspee):
    guspee("train", "-o", "model", "--continue", *save_corpus(*invented(600)))
    assert "have their two names in one sentence" in guspee.stderr
    assert (
        "% before, and 100% after" in guspee.stderr and "binds: grips" in guspee.stderr
    )
    inputs = save_corpus(*invented(1500, shuffled=True))
    guspee("train", "-o", "noise", "--continue", *inputs)
    assert (
        "no better than by chance" in guspee.stderr
        and "guspee citations" in guspee.stderr
    )


def test_decisions_alone_teach(guspee, known, tmp_path):
    verdicts = {"inhibits": "rejected", "activates": "accepted"}
    cases = [(f"ZQK{n}", verb, f"ZQL{n}") for n, verb in enumerate([*verdicts] * 40)]
    rows = [(*case, verdicts[case[1]]) for case in cases]
    lines = map("\t".join, [("source", "relation", "target", "decision"), *rows])
    (tmp_path / "decisions.tsv").write_text("\n".join(lines))
    inputs = save_corpus([known(*case) for case in cases], [])[:2]
    guspee("train", "-o", "model", *inputs, "--decisions", "decisions.tsv")
    assert "80 decisions" in guspee.stderr
    pipe = spacy.load("model").get_pipe("guspee")
    found = (
        pipe(known("IL2", verb, "TNF"))._.facts
        for verb in (*verdicts, "phosphorylates")
    )
    assert [list(map(str, own)) for own in found] == [
        [],
        ["IL2 activates TNF"],
        ["IL2 increases-phosphorylation-of TNF"],
    ]


def test_a_misspelt_aspect_among_decisions_is_refused(guspee, tmp_path):
    rows = "source,relation,target,decision\nA,increases-expresion-of,B,accepted"
    (tmp_path / "decisions.csv").write_text(rows)
    inputs = save_corpus([clause("A", "goads", "B")], [])[:2]
    message = guspee(
        "train", "-o", "m", *inputs, "--decisions", "decisions.csv", fails=True
    )
    assert "decisions.csv:2" in message and "not a relation" in message


def test_an_encoder_learns_and_is_saved_whole(tmp_path):
    pytest.importorskip("torch")
    from transformers import BertConfig, BertModel, BertTokenizer

    words = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "protein", *VERBS]
    sizes = {"hidden_size": 16, "intermediate_size": 16, "num_attention_heads": 1}
    folder = tmp_path / "bert"
    BertModel(
        BertConfig(vocab_size=len(words), num_hidden_layers=1, **sizes)
    ).save_pretrained(folder)
    BertTokenizer(vocab={word: n for n, word in enumerate(words)}).save_pretrained(
        folder
    )
    nlp = trained(tmp_path, *invented(3000), encoder=str(folder))
    nlp.to_disk(tmp_path / "model")
    folder.rename(tmp_path / "gone")
    loaded = spacy.load(tmp_path / "model")
    assert readings(loaded) == RIGHT
    scorer = loaded.get_pipe("guspee").model.attrs["pairs"]
    trees = trees_of([clause("A", verb, "B") for verb in VERBS])
    paths = MentionPairs(trees, scorer.settings).paths
    alone = scorer.encoder.predict(trees, paths, scorer.relations)[::2].argmax(axis=1)
    assert [str(scorer.relations.listed[n]) for n in alone[:3]] == list(VERBS.values())[
        :3
    ]
    with pytest.raises(InputError, match="Cannot load the encoder"):
        trained(tmp_path, *invented(10), encoder=str(tmp_path / "model"))
