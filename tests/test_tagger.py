"""The bundled tagger and name index together, and the tagger's training."""

import json
import pickle
import random
from dataclasses import replace

import numpy as np
import pytest
import spacy
from spacy.tokens import DocBin, Span
from spacy.training import Example

import spacy_guspee
from spacy_guspee import InputError, get_mentions, set_mentions
from spacy_guspee.events.document import Document
from spacy_guspee.events.scoring import TOTAL, as_annotated, score_events
from spacy_guspee.kernels._pieces import cut
from spacy_guspee.learning.optimizer import AdaGrad
from spacy_guspee.models.proteins.lexicon import Kind, Lexicon, compile_lexicon
from spacy_guspee.models.proteins.pieces import Pieces
from spacy_guspee.pipeline.names import attach_names
from spacy_guspee.pipeline.proteins import UNLABELLED


@pytest.fixture(scope="module")
def finder():
    return spacy_guspee.load(enable=["guspee_proteins", "guspee_names"])


def readings(doc):
    return " ".join(
        f"{m.text}={'|'.join(name for _, name in m.identifiers)}"
        for m in get_mentions(doc)
    )


@pytest.mark.parametrize(
    "text, expected",
    [
        ("EGF activates ERK1/2.", "EGF=EGF ERK1=MAPK3 2=MAPK1"),
        ("IL-4, -5 and -13 rose.", "IL-4=IL4 -5=IL5 -13=IL13"),
        ("IKKα/β was active.", "IKKα=CHUK β=IKBKB"),
        ("Caspase-3 and 7 are cleaved.", "Caspase-3=CASP3 7=CASP7"),
        ("We gave IL-2 and 4 other cytokines.", "IL-2=IL2"),
        ("Levels of p-AKT and pSTAT3 rose.", "AKT=AKT STAT3=STAT3"),
        ("siPTEN and shMYC had no effect.", "PTEN=PTEN MYC=MYC"),
        ("Pten-/- and Stat3fl/fl cells grew.", "Pten=PTEN Stat3=STAT3"),
        ("hTERT binds GFP-RhoA.", "hTERT=TERT RhoA=RHOA"),
        ("Myc-tagged CDC42 binds PAK1-GFP.", "CDC42=CDC42 PAK1=PAK1"),
        ("BRAF(V600E) and KRASG12D drive growth.", "BRAF=BRAF KRAS=KRAS"),
        ("The PI3K/AKT pathway was active.", "PI3K=PI3K AKT=AKT"),
        ("miR-21-5p represses PTEN.", "miR-21-5p=MIR21 PTEN=PTEN"),
        ("SRC phosphorylates FAK at Y576 (Jun et al., 2010).", "SRC=SRC FAK=PTK2"),
        ("The impact of this set was small in the cat.", ""),
        ("WAS binds CDC42, and was lost.", "WAS=WAS CDC42=CDC42"),
        ("HER2 is ERBB2.", "HER2=ERBB2 ERBB2=ERBB2"),
    ],
)
def test_names_as_people_write_them(finder, text, expected):
    assert readings(finder(text)) == expected


def test_the_three_labels(finder):
    doc = finder("Imatinib and sonrotoclax inhibit NF-κB and ABL1.")
    assert [
        (m.label, [id_ for id_, _ in m.identifiers]) for m in get_mentions(doc)
    ] == [
        ("Chemical", []),
        ("Chemical", []),
        ("Family", ["FPLX:NFkappaB"]),
        ("Protein", ["HGNC:76"]),
    ]


def test_a_name_is_found_throughout_its_own_document(finder):
    alone = "Later, Zorp was gone."
    known = "Overexpression of Zorp protein increased STAT3, and STAT3 binds Zorp. "
    first, second = finder.pipe([known + alone, alone])
    assert [m.text for m in get_mentions(first)].count("Zorp") == 3
    assert get_mentions(second) == []


def grounded(finder, text, name):
    start = text.rindex(name)
    extents = [(start, start + len(name))]
    extents += [(m.start_char, m.end_char) for m in get_mentions(finder(text))]
    doc = finder(set_mentions(finder.make_doc(text), sorted(set(extents))))
    mention = next(m for m in get_mentions(doc) if m.start_char == start)
    return [name for _, name in mention.identifiers], mention.organism


@pytest.mark.parametrize(
    "text, name, genes, organism",
    [
        ("We measured tissue factor (TF). Then TF rose.", "TF", ["F3"], None),
        ("NF-κB is a dimer. IκBα binds p65.", "p65", ["RELA"], None),
        ("SYT1 is at the synapse, where p65 binds calcium.", "p65", ["SYT1"], None),
        ("Mice lack Trp53.", "Trp53", ["TP53"], "mouse"),
        ("In mice, Ccl2 rose.", "Ccl2", ["CCL2"], "mouse"),
        (
            "In Saccharomyces cerevisiae, Hog1 is on. It induces GPD1.",
            "GPD1",
            [],
            "yeast",
        ),
        ("In Arabidopsis, HY5 binds COP1.", "COP1", [], "plant"),
        ("In Escherichia coli, Fis binds CRP.", "CRP", [], "bacterium"),
        ("Human RAD51 resembles yeast Rad52.", "Rad52", [], "yeast"),
        ("Yeast Rad52 resembles human RAD51.", "RAD51", ["RAD51"], "human"),
        ("A yeast two-hybrid screen found MDM2.", "MDM2", ["MDM2"], None),
        ("We expressed in E. coli a part of MDM2.", "MDM2", ["MDM2"], None),
        ("Escherichia coli LPS induces TNF.", "TNF", ["TNF"], None),
    ],
)
def test_the_document_settles_a_name(finder, text, name, genes, organism):
    assert grounded(finder, text, name) == (genes, organism)


def test_an_unsettled_name_stays_ambiguous(finder):
    first, *others = grounded(finder, "IκBα binds p65.", "p65")[0]
    assert first == "RELA" and "SYT1" in others


def test_the_organism_is_stored(finder):
    stored = DocBin(docs=[finder("Mice lack Trp53.")], store_user_data=True).to_bytes()
    [doc] = DocBin().from_bytes(stored).get_docs(spacy.blank("en").vocab)
    assert [m.organism for m in get_mentions(doc)] == ["mouse"]


def test_the_user_s_tables_come_before_the_bundled_ones(save):
    nlp = spacy_guspee.load(
        exclude=["guspee_proteins"], config={"components.guspee.spans_key": "own"}
    )
    attach_names(nlp, save("mine.tsv", "HER2\tEGFR\n"))
    doc = nlp.make_doc("HER2 binds p53.")
    doc.spans["own"] = [Span(doc, 0, 1, "Gene"), Span(doc, 2, 3, "Gene")]
    assert readings(nlp(doc)) == "HER2=EGFR p53=TP53"


@pytest.mark.parametrize(
    "text, expected",
    [
        ("Imatinib inhibits ABL1.", [("Imatinib", "inhibits", "ABL1")]),
        (
            "NF-κB induces IL6 expression.",
            [("NFkappaB", "increases-expression-of", "IL6")],
        ),
        ("TNF activates NF-κB.", [("TNF", "activates", "NFkappaB")]),
    ],
)
def test_families_and_chemicals_take_part(nlp, text, expected):
    assert [
        (f.source.name, f.relation, f.target.name) for f in nlp(text)._.facts
    ] == expected


def test_a_chemical_is_not_expressed(nlp):
    def types(label):
        doc = nlp.make_doc("IL-4 induces expression of XYZ.")
        events = nlp(set_mentions(doc, [(0, 4), (27, 30, label)]))._.events
        return {e.type for e in events if str(e).endswith("(Theme=XYZ)")}

    assert "Gene_expression" in types("Complex")
    assert "Gene_expression" not in types("SIMPLE_CHEMICAL")


def test_a_corpus_without_chemicals_does_not_count_them(nlp):
    text = "Imatinib inhibits ABL1."
    proteins = nlp(set_mentions(nlp.make_doc(text), [(18, 22)]))
    gold = Document("", text, get_mentions(proteins), proteins._.events)
    tagged = nlp(text)
    pairs = [(gold, tagged._.events)]
    assert score_events(pairs)[TOTAL].f1 == 0
    assert score_events(as_annotated(pairs))[TOTAL].f1 == 1
    pairs = [(replace(gold, mentions=get_mentions(tagged)), tagged._.events)]
    assert score_events(as_annotated(pairs))[TOTAL].f1 == 0


def test_curate_matches_a_database_through_the_bundled_index(guspee, save, tmp_path):
    texts = [
        "ERBB2 activates STAT3.",
        "BRAF(V600E) activates MEK1.",
        "p53 induces expression of MDM2.",
        "In yeast, Cdc28 inhibits Sic1.",
    ]
    save("in.jsonl", "\n".join(json.dumps({"text": text}) for text in texts))
    facts = [
        ("HER2", "activates", "APRF"),
        ("673", "activates", "MAP2K1"),
        ("7157", "increases-expression-of", "4193"),
        ("Cdc28", "inhibits", "Sic1"),
    ]
    keys = "source", "relation", "target"
    save(
        "db.jsonl",
        "\n".join(json.dumps(dict(zip(keys, f, strict=True))) for f in facts),
    )
    summary = guspee("curate", "in.jsonl", "-o", "out", "--database", "db.jsonl")
    assert "4 known, 0 new" in summary
    assert "HGNC:3430" in (tmp_path / "out" / "facts.tsv").read_text()


def test_a_file_with_only_chemicals_still_gets_its_genes(guspee, save, tmp_path):
    save(
        "in.pubtator",
        "1|t|Foo inhibits expression of TNF.\n1\t0\t3\tFoo\tChemical\tD1\n",
    )
    guspee("extract", "in.pubtator", "-o", "out.jsonl")
    [fact] = json.loads((tmp_path / "out.jsonl").read_text())["facts"]
    assert (fact["source"]["id"], fact["target"]["text"]) == ("D1", "TNF")


def test_listed_names_match_however_they_are_cut():
    lexicon = compile_lexicon(
        {"interleukin 1 beta": Kind.FULL_NAME, "IL1": Kind.FAMILY}, {}
    )
    lexicon = pickle.loads(pickle.dumps(Lexicon.from_bytes(lexicon.to_bytes())))
    pieces = Pieces(["An IL-1b, hIL1 or IL. 1", "IL", "1"], lexicon)
    matched = np.flatnonzero(pieces["match"])
    assert [(pieces.words[i], pieces["match"][i] >> 6) for i in matched] == [
        *((word, Kind.FULL_NAME) for word in ("IL", "-", "1b")),
        ("hIL1", Kind.FAMILY),
    ]


def test_any_text_gives_disjoint_mentions(finder):
    rng = random.Random(0)
    parts = [
        "IL-4",
        "ERK1",
        "/",
        "2",
        ", ",
        "-5",
        " and ",
        "si",
        "PTEN",
        "p-",
        "GFP-",
        "(",
        ")",
        "V600E",
        "miR-21",
        "β",
        "\n",
        " ",
        "-",
        "é",
        "_",
        " et al",
        "yeast ",
        "fl/fl",
        "İ",
    ]
    texts = ["".join(rng.choices(parts, k=rng.randrange(14))) for _ in range(1500)]
    for text, doc in zip(texts, finder.pipe(texts), strict=True):
        assert "".join(cut(text)[0]) == "".join(text.split())
        edges = [n for m in get_mentions(doc) for n in (m.start_char, m.end_char)]
        assert edges == sorted(edges), text


def trained(unlabelled):
    """One corpus marks the drug, and a larger one does not."""
    nlp = spacy.blank("en")
    nlp.add_pipe("guspee_proteins")
    marked, silent = (nlp.make_doc("Zorbex blocks Quux7.") for _ in range(2))
    set_mentions(marked, [(0, 6, "Chemical"), (14, 19, "Protein|Family")])
    set_mentions(silent, [(14, 19, "Gene")]).user_data[UNLABELLED] = unlabelled
    examples = [Example(nlp.make_doc(d.text), d) for d in [marked, *[silent] * 4]]
    nlp.initialize(lambda: examples)
    optimizer = AdaGrad(0.1, 0, 1)
    for _ in range(8):
        nlp.update(examples, sgd=optimizer)
    return [(m.text, m.label) for m in get_mentions(nlp(marked.text))]


def test_a_corpus_teaches_only_the_labels_that_it_marks():
    assert trained(["Chemical"]) == [("Zorbex", "Chemical"), ("Quux7", "Protein")]
    assert trained([]) == [("Quux7", "Protein")]


@pytest.mark.parametrize(
    "change", [{"labels": ("Protein",)}, {"templates": ("word+9",)}]
)
def test_settings_that_do_not_fit_the_weights_are_refused(change):
    stored, pipe = (spacy.blank("en").add_pipe("guspee_proteins") for _ in range(2))
    stored.require_weights()
    stored.model.attrs["settings"] = replace(stored.model.attrs["settings"], **change)
    with pytest.raises(InputError, match="damaged"):
        pipe.from_bytes(stored.to_bytes())
