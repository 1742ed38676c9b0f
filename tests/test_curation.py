import pickle
import random

import pytest

from spacy_guspee import Identifier
from spacy_guspee.curation import KnownFacts, Tally, find_evidence, tally
from spacy_guspee.curation.evidence import MAX_CONTEXT
from spacy_guspee.curation.outline import Outline
from spacy_guspee.curation.scoring import FITTED
from spacy_guspee.database.facts import Fact
from spacy_guspee.events.flattening import Omission
from spacy_guspee.formats.documents import read_annotated
from spacy_guspee.pipeline.docs import make_doc

from .events_by_hand import BLANK, doc_with, on, simple, stated, tally_of
from .helpers import EXPRESSION, NEG, POS, fact

REG, PHOSPHO = "Regulation", "Phosphorylation"
RAISES = "STAT3 increases-expression-of SOCS3"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "STAT3 activates IL-6-induced SOCS3.",
            ["IL6 activates SOCS3", "STAT3 activates SOCS3"],
        ),
        ("STAT3 siRNA decreased SOCS3 expression.", [RAISES]),
        ("STAT3 knockdown decreased SOCS3 expression.", [RAISES]),
        ("SOCS3 expression was reduced by knockdown of STAT3.", [RAISES]),
        ("Dominant-negative STAT3 blocked SOCS3 expression.", [RAISES]),
        ("The STAT3 inhibitor stattic blocked SOCS3 expression.", [RAISES]),
        ("STAT3-deficient cells showed reduced SOCS3 expression.", [RAISES]),
        ("Overexpression of STAT3 increased SOCS3 expression.", [RAISES]),
        ("Inhibiting STAT3 activates JNK1.", ["STAT3 inhibits MAPK8"]),
        (
            "Loss of PTEN increased Akt phosphorylation.",
            ["PTEN decreases-phosphorylation-of AKT"],
        ),
        (
            "PTEN inhibited Akt phosphorylation.",
            ["PTEN decreases-phosphorylation-of AKT"],
        ),
        ("IL-4 did not cause STAT1 phosphorylation.", []),
        ("IL-4 failed to induce CD23 expression.", []),
        ("JAK2 phosphorylates STAT5.", ["JAK2 increases-phosphorylation-of STAT5"]),
        (
            "IL-6 increased SOCS3 expression in STAT3-deficient cells.",
            ["IL6 increases-expression-of SOCS3"],
        ),
    ],
)
def test_signs_from_the_bundled_events(nlp, text, expected):
    doc = nlp(text)
    doc._.events = doc._.events  # drops the scorer's facts, so that the rules decide
    assert stated(doc) == expected


@pytest.mark.parametrize(
    ("cause", "relation"),
    [
        ("X", "activates"),
        ("Excess X", "activates"),
        ("The CDK inhibitor X", "activates"),
        ("X siRNA", "inhibits"),
        ("X-specific shRNA", "inhibits"),
        ("siRNA against X", "inhibits"),
        ("siX", "inhibits"),
        ("X knock-down", "inhibits"),
        ("siRNA knockdown of X", "inhibits"),
        ("Knockdown of X by siRNA", "inhibits"),
        ("An X-deficient state", "inhibits"),
        ("An X(-/-) state", "inhibits"),
        ("Loss of endogenous X", "inhibits"),
        ("An X inhibitor", "inhibits"),
        ("Inhibiting X", "inhibits"),
        ("Mutant X", "regulates"),
        ("Anti-X", "regulates"),
    ],
)
def test_words_around_the_cause(cause, relation):
    doc = doc_with(f"{cause} activates Z.", on(POS, "activates", "Z", by="X"))
    assert stated(doc) == [f"X {relation} Z"]
    [evidence] = find_evidence(doc, "1").evidence
    labels = {"activates": None, "inhibits": "loss", "regulates": "altered"}
    assert (evidence.cue and evidence.cue.label) == labels[relation]


CHAINS = {
    "A inhibits the induction of B expression.": (
        on(NEG, "inhibits", on(POS, "induction", on(EXPRESSION, "expr", "B")), by="A"),
        ["A decreases-expression-of B"],
    ),
    "A blocks the repression of B.": (
        on(NEG, "blocks", on(NEG, "repression", "B"), by="A"),
        ["A activates B"],
    ),
    "A affects the repression of B.": (
        on(REG, "affects", on(NEG, "repression", "B"), by="A"),
        ["A regulates B"],
    ),
    "X activates Y-induced Z.": (
        on(POS, "activates", on(POS, "induced", "Z", by="Y"), by="X"),
        ["X activates Z", "Y activates Z"],
    ),
    "X activates Y-induced apoptosis.": (on(POS, "activates", "Y", by="X"), []),
    "X stimulates Y-deficient cells.": (on(POS, "stimulates", "Y", by="X"), []),
    "X inhibits Y-induced Z.": (
        on(NEG, "inhibits", on(POS, "induced", "Z", by="Y"), by="X"),
        ["X inhibits Z"],
    ),
    "Inhibition of Y-induced Z.": (on(POS, "induced", "Z", by="Y"), ["Y activates Z"]),
    "X inhibition of Z.": (on(NEG, "inhibition", "Z", by="X"), ["X inhibits Z"]),
    "Inhibition of X and Z.": (on(NEG, "Inhibition", "Z", by="X"), []),
    "A blocks binding of C to B.": (
        on(NEG, "blocks", on("Binding", "binding", "C", "B"), by="A"),
        ["A decreases-binding-of B", "A decreases-binding-of C"],
    ),
    "Binding of Y to X inhibits Z.": (
        on(NEG, "inhibits", "Z", by=on("Binding", "Binding", "Y", "X")),
        ["X binds Y", "X inhibits Z", "Y inhibits Z"],
    ),
    "Loss of X activates Z.": (
        on(POS, "activates", "Z", by=on(NEG, "Loss", "X")),
        ["X inhibits Z"],
    ),
    "X siRNA knockdown activates Z.": (
        on(POS, "activates", "Z", by=on(NEG, "knockdown", "X")),
        ["X inhibits Z"],
    ),
    "Expression of X shRNA activates Z.": (
        on(POS, "activates", "Z", by=on(EXPRESSION, "Expression", "X")),
        ["X inhibits Z"],
    ),
    "Degradation of X activates Z.": (
        on(POS, "activates", "Z", by=on("Protein_catabolism", "Degradation", "X")),
        ["X inhibits Z"],
    ),
    "Phosphorylation of X activates Z.": (
        on(POS, "activates", "Z", by=on(PHOSPHO, "Phosphorylation", "X")),
        ["X regulates Z"],
    ),
    "A did not cause B phosphorylation.": (
        on(POS, "cause", on(PHOSPHO, "phospho", "B"), by="A", negated=True),
        [],
    ),
    "X did not alter Y-induced Z.": (
        on(REG, "alter", on(POS, "induced", "Z", by="Y"), by="X", negated=True),
        [],
    ),
    "A caused no B expression.": (
        on(POS, "caused", on(EXPRESSION, "expr", "B", negated=True), by="A"),
        [],
    ),
    "A dephosphorylates B.": (
        on("Dephosphorylation", "dephosphorylates", "B", by="A"),
        ["A decreases-phosphorylation-of B"],
    ),
    "A promotes B sumoylation.": (
        on(POS, "promotes", on("Sumoylation", "sumoylation", "B"), by="A"),
        ["A increases-sumoylation-of B"],
    ),
}


@pytest.mark.parametrize("text", CHAINS)
def test_chains(text):
    event, expected = CHAINS[text]
    assert stated(doc_with(text, event)) == expected


def test_an_inner_event_stands_if_it_is_also_outside_the_inhibition():
    text, binding = "A blocks and D aids B binding to C.", ("Binding", "binding", *"BC")
    blocked = on(NEG, "blocks", on(*binding), by="A")
    aided = on(POS, "aids", on(*binding), by="D")
    assert tally_of(doc_with(text, blocked)).omitted == {Omission.in_inhibition: 1}
    assert "B binds C" in stated(doc_with(text, blocked, aided))


def test_signs_come_from_the_schema():
    doc = doc_with("A curbs B.", on("Curbing", "curbs", "B", by="A"))
    [evidence] = find_evidence(doc, "1", {"Curbing": -1}).evidence
    assert str(evidence.relation) == "inhibits"


def test_one_row_leads_back_to_its_sentences():
    text = "Cells were washed.\n IL-2 induces Fos expression. They died."
    event = on(POS, "induces", on(EXPRESSION, "expression", "Fos"), by="IL-2")
    docs = [simple("il2", "FOS", score=0.5), doc_with(text, event)]
    [row] = tally_of(*docs, ids=["weak", "strong"]).rows()
    best = row.evidence[0]
    assert (row.papers, row.documents) == (2, ["strong", "weak"])
    assert (best.document, best.start_char, best.end_char) == ("strong", 20, 48)
    assert best.sentence == text[20:48] == "IL-2 induces Fos expression."
    assert pickle.loads(pickle.dumps(row)) == row
    assert best.source.doc is best.event.trigger.doc is None


def test_a_text_without_full_stops_is_clipped():
    text = f"{'word ' * 2000}A activates B{' word' * 2000}"
    doc = doc_with(text, on(POS, "activates", "B", by="A"))
    [evidence] = find_evidence(doc, "1").evidence
    assert len(evidence.sentence) <= 2 * MAX_CONTEXT + len("A activates B")
    assert text[evidence.start_char : evidence.end_char] == evidence.sentence


def test_what_raises_and_lowers_a_score():
    def score(*docs, ids=None):
        rows = tally_of(*docs, ids=ids).rows()
        return next(row.text_score for row in rows if row.relation.sign > 0)

    fair = simple(score=0.6)
    event = on(POS, "raised", on(EXPRESSION, "levels", "B"), by="A", score=0.6)
    reworded = doc_with("A raised B levels.", event)
    assert score(fair) == score(fair, fair, fair, ids="111")
    assert score(fair) < score(fair, reworded, ids="11") < score(fair, reworded) < 1
    assert score(fair) < score(simple(score=0.9))
    assert 0 < score(simple(score=0.6, speculated=True)) < score(fair)
    for doubt in simple(negated=True, score=0.6), simple(verb="represses", score=0.6):
        assert score(fair, doubt) < score(fair)
        assert score(fair, doubt, doubt) < score(fair, doubt) < score(fair, fair, doubt)


def test_denials_and_the_opposite_sign_are_shown():
    docs = [simple(), simple(), simple(negated=True), simple(verb="represses")]
    raising, lowering = sorted(tally_of(*docs).rows(), key=lambda row: -row.papers)
    assert (raising.papers, raising.papers_against, raising.papers_opposite) == (
        2,
        1,
        1,
    )
    assert [evidence.document for evidence in raising.against] == ["3"]
    assert (lowering.papers_against, lowering.papers_opposite) == (0, 2)


def test_speculation_reaches_inner_events():
    inner = on(POS, "induced", "Z", by="Y")
    outer = on(POS, "aid", inner, by="X", speculated=True)
    rows = tally_of(doc_with("X may aid Y-induced Z.", outer)).rows()
    assert [row.speculated for row in rows] == [True, True]
    [row] = tally_of(simple(speculated=True), simple(score=0.3)).rows()
    assert not row.speculated


def test_the_order_of_documents_does_not_matter():
    rng = random.Random(0)
    findings = [
        find_evidence(
            simple(
                rng.choice(["A", "IL-2", "IL2"]),
                verb=rng.choice(["induces", "represses"]),
                score=rng.random(),
                negated=rng.random() < 0.2,
                speculated=rng.random() < 0.2,
            ),
            str(rng.randrange(20)),
        )
        for _ in range(80)
    ]
    forward, backward = Tally(), Tally()
    for first, last in zip(findings, reversed(findings), strict=True):
        forward.add(first)
        backward.add(last)
    assert len(forward.rows()) == 4
    assert forward.rows() == backward.rows()


def test_a_row_has_all_its_papers_and_its_best_three_sentences():
    [row] = tally_of(*[simple()] * 120, ids=[str(i // 2) for i in range(120)]).rows()
    assert (row.papers, len(row.documents), len(row.evidence)) == (60, 60, 3)


def test_partners_shared_in_the_database_raise_the_odds(monkeypatch):
    monkeypatch.setattr(tally, "FITTED", FITTED._replace(partners=0.5))
    links = [fact("Binding", Theme=[a, b]) for a in "AB" for b in ("C", "D", a)]
    found = tally_of(simple(score=0.5), simple("X", "Y", score=0.51))
    assert [row.source.name for row in found.rows()] == ["X", "A"]
    near, far = found.rows(
        KnownFacts([*links, *(fact(POS, Cause=a, Theme="E") for a in "ABX")])
    )
    odds = [score / (1 - score) for score in (near.score, near.text_score)]
    assert (near.shared_partners, far.shared_partners) == (3, 0)
    assert odds[0] / odds[1] == pytest.approx(4**0.5)
    assert far.score == far.text_score


def test_an_unambiguous_mention_settles_a_name():
    rela, gorasp = Identifier("HGNC:9955", "RELA"), Identifier("HGNC:16769", "GORASP1")
    vague = simple("p65", identifiers={"p65": [rela, gorasp]})
    [row] = tally_of(vague).rows(KnownFacts([fact("Binding", Theme=["B", "GORASP1"])]))
    assert [mention.text for mention in row.ambiguous] == ["p65"]
    assert (row.status, row.database) == ("new", ["B binds GORASP1"])
    [row] = tally_of(vague, simple("RelA", identifiers={"RelA": [rela]})).rows()
    assert (row.source.name, row.papers, row.ambiguous) == ("RELA", 2, [])


def controls(types, inner=("Transcription", EXPRESSION), source="a", target="b"):
    theme = Fact(inner, (("Theme", target),)) if inner else target
    return Fact(tuple(types), (("Cause", source), ("Theme", theme)))


UNSIGNED = controls([POS, NEG, REG])


@pytest.mark.parametrize(
    ("facts", "status", "database"),
    [
        ([], "new", []),
        ([controls([POS])], "known", ["a increases-expression-of b"]),
        ([controls([NEG])], "contradicting", ["a decreases-expression-of b"]),
        ([UNSIGNED], "known", ["a controls-expression-of b"]),
        ([controls([REG])], "known", ["a controls-expression-of b"]),
        ([controls([POS]), controls([NEG])], "known", None),
        ([controls([NEG]), UNSIGNED], "contradicting", None),
        ([controls([NEG], None)], "new", ["a inhibits b"]),
        ([controls([NEG], (PHOSPHO,))], "new", ["a decreases-phosphorylation-of b"]),
        ([controls([NEG], (PHOSPHO, EXPRESSION))], "new", ["a regulates b"]),
        ([controls([POS, NEG], (PHOSPHO, EXPRESSION))], "known", ["a regulates b"]),
        (
            [controls([POS], source="b", target="a")],
            "new",
            ["b increases-expression-of a"],
        ),
        ([fact("Binding", Theme=["b", "a"])], "new", ["a binds b"]),
    ],
)
def test_status_of_an_increase_in_expression(facts, status, database):
    [row] = tally_of(simple()).rows(KnownFacts(facts))
    assert row.status == status
    assert database is None or row.database == database


def test_status_of_binding_and_of_general_effects():
    known = KnownFacts([fact("Binding", Theme=["a", "B"]), controls([POS], target="c")])
    docs = [
        doc_with("B binds A.", on("Binding", "binds", "B", "A")),
        doc_with("A activates C.", on(POS, "activates", "C", by="A")),
        doc_with("A alters C.", on(REG, "alters", "C", by="A")),
        doc_with("A inhibits C.", on(NEG, "inhibits", "C", by="A")),
        doc_with("A alters B.", on(REG, "alters", "B", by="A")),
    ]
    statuses = [tally_of(doc).rows(known)[0].status for doc in docs]
    assert statuses == ["known", "known", "known", "new", "new"]


@pytest.mark.parametrize(
    ("source", "target", "status", "novelty"),
    [
        ("PTEN", "AKT", "contradicting", ""),
        ("AKT", "MDM2", "known", ""),
        ("MDM2", "AKT", "new", "new relation"),
        ("AKT2", "MDM2", "new", "new pair"),
        ("AKT", "AKT2", "new", "new pair"),
    ],
)
def test_a_family_is_judged_by_its_members(nlp, source, target, status, novelty):
    facts = [
        controls([NEG], source="PTEN", target="AKT1"),
        controls([POS], source="AKT1", target="MDM2"),
        controls([POS], source="AKT1", target="AKT2"),
    ]
    known = KnownFacts(facts, names=nlp.get_pipe("guspee_names").names)
    [row] = tally_of(simple(source, target)).rows(known)
    assert (row.status, row.novelty) == (status, novelty)


@pytest.mark.parametrize(
    "parts",
    [
        [
            ("title", "A recently found kinase binds B.", False),
            ("abstract", "A binds C.", True),
            ("abstract", "Here we show that A binds B.", False),
            ("abstract", "It binds D, as was previously reported.", True),
            ("abstract", "The two then move to the nucleus and stay there.", False),
        ],
        [
            ("abstract", "A binds B.", False),
            ("introduction", "A binds C.", True),
            ("introduction", "In this study, A is shown to bind B.", False),
            ("results", "A bound a previously unknown partner.", False),
            ("discussion", "A binds D [3, 4].", True),
        ],
    ],
)
def test_a_paper_s_own_findings_are_told_from_its_background(parts):
    text = "\n".join(sentence for _, sentence, _ in parts)
    sections = [(name, text.index(s), text.index(s) + len(s)) for name, s, _ in parts]
    outline = Outline(text, sections)
    found = [(outline.section(a), outline.is_background(a, b)) for _, a, b in sections]
    assert found == [(name, is_background) for name, _, is_background in parts]


def test_the_pathway_curation_schema(public_data):
    folder = next((public_data / "bionlp-st-2013-pc").rglob("*.a2")).parent
    documents = list(read_annotated([folder]))[:60]
    rows = tally_of(*(make_doc(BLANK, document) for document in documents)).rows()
    relations = {str(row.relation) for row in rows}
    assert {"activates", "binds", "increases-phosphorylation-of"} <= relations
    assert "increases-activation-of" not in relations
