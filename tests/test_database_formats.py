import csv
import gzip
import io
import json
import random

import pytest

from spacy_guspee import InputError
from spacy_guspee.curation.known import KnownFacts
from spacy_guspee.database import reading, signor
from spacy_guspee.database.facts import Fact, readings, uncited
from spacy_guspee.database.reading import read_database, survey_database
from spacy_guspee.database.relations import (
    COLOCALIZED,
    GENETIC,
    NOT_PROTEIN,
    TOO_LARGE,
    UNNAMED,
)
from spacy_guspee.database.tables import DATE
from spacy_guspee.events.relations import BINDS, GENERAL, Relation
from spacy_guspee.formats.tables import read_table

from .helpers import EXPRESSION, NEG, POS, ROOT, fact


def mitab_row(
    a,
    b,
    kind='psi-mi:"MI:0915"(physical association)',
    method="-",
    aliases=("-", "-"),
    ids=("x:1", "x:2"),
):
    """a, b: The alternative identifiers."""
    taxa = ["taxid:9606"] * 2
    return [*ids, a, b, *aliases, method, "-", "-", *taxa, kind, "-", "-", "-"]


CASES = ROOT / "tests" / "cases"
UNSIGNED = (NEG, POS, "Regulation")
SIGNOR_HEADER = ["ENTITYA", "TYPEA", "ENTITYB", "TYPEB", "EFFECT", "MECHANISM"]
TABLES = {
    "TRRUST": [["A1", "B1", "Activation", "1;2"], ["A2", "B 2, x", "Unknown", "3"]],
    "SIF": [["A1", "activates", "B1"], ["A2", "in-complex-with", "B 2, x"]],
    "extended SIF": [
        ["PARTICIPANT_A", "INTERACTION_TYPE", "PARTICIPANT_B", "PATHWAY_NAMES"],
        ["A1", "controls-transport-of", "B1", "one;two"],
        ["A2", "in-complex-with", "B2", ""],
        ["PARTICIPANT", "PARTICIPANT_TYPE", "PARTICIPANT_NAME", ""],
        ["A1", "ProteinReference", "A1_HUMAN", ""],
    ],
    "SIGNOR": [
        [*SIGNOR_HEADER, "SENTENCE", "SIGNOR_ID"],
        ["A1", "protein", "B1", "complex", "up-regulates", "", 'a "b",\nc; d', "1"],
        ["A2", "protein", "B2", "protein", "down-regulates", "other", "", "2"],
    ],
    "OmniPath": [
        ["source", "target", "is_directed", "is_stimulation", "is_inhibition"],
        ["A1", "B1", "True", "True", "False"],
        ["A2", "COMPLEX:B2", "0", "0", "0"],
    ],
    "BioGRID": [
        [
            "#BioGRID Interaction ID",
            "Official Symbol Interactor A",
            "Official Symbol Interactor B",
            "Experimental System Type",
        ],
        ["1", "A1", "B1", "physical"],
        ["2", "A2", "B2", "physical"],
        ["3", "A3", "B3", "genetic"],
    ],
    "MITAB": [
        (CASES / "biogrid.mitab.txt").read_text().splitlines()[0].split("\t"),
        mitab_row("entrez gene/locuslink:A1", "entrez gene/locuslink:B1"),
        mitab_row("uniprotkb:P04637", "biogrid:1|entrez gene/locuslink:B2"),
    ],
}


def acts(types, theme, cause="A"):
    types = (types,) if isinstance(types, str) else types
    return Fact(types, (("Cause", cause), ("Theme", theme)))


def on_b(*types):
    return Fact(types, (("Theme", "B"),))


EXPRESSED, PHOSPHORYLATED = on_b(EXPRESSION, "Transcription"), on_b("Phosphorylation")
DEGRADED, MOVED = on_b("Protein_catabolism"), on_b("Localization")
BOUND = fact("Binding", Theme=["A", "B"])


@pytest.fixture
def survey(tmp_path):
    def survey(text, name="download.txt"):
        data = text.encode()
        (tmp_path / name).write_bytes(gzip.compress(data) if ".gz" in name else data)
        return survey_database([tmp_path / name])

    return survey


def table(rows, **dialect):
    text = io.StringIO()
    csv.writer(text, **{"delimiter": "\t", **dialect}).writerows(rows)
    return text.getvalue()


@pytest.mark.parametrize(
    "text, expected",
    [
        ("A\tB\tRepression", [acts(NEG, EXPRESSED)]),
        ("A\tB\tUnknown", [acts(UNSIGNED, EXPRESSED)]),
        ("A activates B", [acts(POS, "B")]),
        ("A\tinhibits\tB\nA\tregulates\tB", [acts(NEG, "B"), acts(UNSIGNED, "B")]),
        ("A\tbinds\tB\nB\tin-complex-with\tA", [BOUND]),
        ("A\tincreases-expression-of\tB", [acts(POS, EXPRESSED)]),
        ("A\tdecreases-degradation-of\tB", [acts(NEG, DEGRADED)]),
        ("A\tincreases-binding-of\tB", [acts(POS, on_b("Binding"))]),
        ("A\tcontrols-transport-of\tB", [acts(UNSIGNED, MOVED)]),
        ("A\tcontrols-phosphorylation-of\tB", [acts(UNSIGNED, PHOSPHORYLATED)]),
    ],
)
def test_trrust_and_sif_rows_are_mapped(survey, text, expected):
    assert set(survey(text).facts) == set(expected)


def test_a_state_change_is_evidence_for_any_event_and_either_sign(survey):
    facts = survey("A\tcontrols-state-change-of\tB").facts
    allowed = {reading for found in facts for reading in readings(found)}
    assert len(facts) == 2
    assert acts(NEG, "b", "a") in allowed
    assert acts(POS, fact("Phosphorylation", Theme="b"), "a") in allowed


def test_only_a_sif_file_lists_several_targets(survey):
    text = "A\tactivates\tB\tC\t0.9\t1e-5\t12345678"
    assert survey(text, "net.sif").facts == [acts(POS, "B"), acts(POS, "C")]
    assert survey(text, "net.tsv").facts == [acts(POS, "B")]


@pytest.mark.parametrize(
    "effect, mechanism, expected",
    [
        (
            "down-regulates activity",
            "phosphorylation",
            [acts(POS, PHOSPHORYLATED), acts(NEG, "B")],
        ),
        (
            "up-regulates",
            "dephosphorylation",
            [acts(NEG, PHOSPHORYLATED), acts(POS, "B")],
        ),
        (
            "down-regulates quantity by destabilization",
            "",
            [acts(POS, DEGRADED), acts(NEG, "B")],
        ),
        (
            "up-regulates quantity by stabilization",
            "",
            [acts(NEG, DEGRADED), acts(POS, "B")],
        ),
        ("up-regulates", "binding", [BOUND, acts(POS, "B")]),
        ("unknown", "binding", [BOUND]),
        ("up-regulates", "relocalization", [acts(UNSIGNED, MOVED), acts(POS, "B")]),
        ("down-regulates", "cleavage", [acts(NEG, "B"), acts(POS, on_b("Cleavage"))]),
        ("unknown", "", [acts(UNSIGNED, "B")]),
        (
            "up-regulates",
            "transcriptional regulation",
            [acts(POS, "B"), acts(POS, EXPRESSED)],
        ),
    ],
)
def test_signor_rows_are_mapped(survey, effect, mechanism, expected):
    row = ["A", "protein", "B", "proteinfamily", effect, mechanism]
    assert set(survey(table([SIGNOR_HEADER, row])).facts) == set(expected)


def test_a_stray_quote_swallows_no_row(survey):
    sentences = ['"It binds', "plain", 'and so on"', '"Quoted" words', '"open']
    rows = [
        f"A{i}\tprotein\tB\tprotein\tup-regulates\t\t{s}\t1"
        for i, s in enumerate(sentences)
    ]
    found = survey("\n".join(["\t".join(TABLES["SIGNOR"][0]), *rows]))
    assert found.facts == [acts(POS, "B", f"A{i}") for i in range(5)]


@pytest.mark.parametrize("name", TABLES)
def test_a_table_saved_by_a_spreadsheet_gives_the_same_facts(survey, name):
    clean = survey(table(TABLES[name]))
    assert list(clean.formats) == [name] and len(clean.facts) == 2
    rng = random.Random(0)
    for _ in range(60):
        case, margin = rng.choice([str, str.upper, str.lower]), [""] * rng.randrange(2)
        rows = [[*margin, *map(case, row)] for row in TABLES[name]]
        rows.insert(rng.randrange(3), [""] * rng.choice([0, len(rows[0])]))
        rows = [["Pathways, May export"]] * rng.randrange(2) + rows
        text = rng.choice(["", "\ufeff"]) + table(
            rows,
            delimiter=rng.choice("\t,;"),
            lineterminator="\r\n",
            quoting=rng.choice([csv.QUOTE_ALL, csv.QUOTE_MINIMAL]),
        )
        found = survey(text, rng.choice(["x.csv", "x.tsv.gz"])).facts
        assert repr(found).lower() == repr(clean.facts).lower(), text


def test_skipped_rows_are_counted_by_reason(survey):
    rows = [["A", "binds", b] for b in ("B", "Oct-1", "2-Sep", "Mar-01", "2024-03-01")]
    rows += [["CHEBI:1", "chemical-affects", "B"], ["A", "tickles", "B"]]
    found = survey(table(rows))
    assert found.facts == [BOUND, fact("Binding", Theme=["A", "Oct-1"])]
    assert found.formats["SIF"] == reading.Tally(
        1, 7, {DATE: 3, NOT_PROTEIN: 1, "the unknown relation 'tickles'": 1}
    )


def test_a_folder_mixes_formats_and_holds_notes(tmp_path):
    files = {
        "LICENSE.txt": "Free to use.",
        "SOURCE": "A download.",
        "complexes.csv": '"SIGNOR ID";"COMPLEX NAME";"LIST OF ENTITIES"\nC1;X;"P1, P2"',
        "a.txt": "A\tB\tActivation",
        "b.txt": "A\tbinds\tB",
    }
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    found = survey_database([tmp_path])
    assert found.facts == [BOUND, acts(POS, EXPRESSED)]
    assert found.formats["SIGNOR members"].skipped.total() == 1


def binds(a, b):
    return fact("Binding", Theme=sorted([a, b]))


def event_on(name, *types):
    return Fact(types, (("Theme", name),))


def expressed(name):
    return event_on(name, EXPRESSION, "Transcription")


def phosphorylates(enzyme, substrate):
    return acts(POS, event_on(substrate, "Phosphorylation"), enzyme)


@pytest.mark.parametrize(
    "name, expected",
    [
        (
            "signor-no-header.tsv",
            [phosphorylates("MAP2K1", "MAPK1"), acts(POS, "MAPK1", "MAP2K1")],
        ),
        ("indra-inactive-subject.json", [acts(NEG, "AKT1", "PTEN")]),
        ("numeric-targets.sif", [binds("7157", n) for n in ("4193", "1026", "472")]),
        ("extra-column.sif", [acts(POS, "MDM2", "TP53")]),
        ("columns-in-another-order.tsv", [acts(POS, expressed("MDM2"), "TP53")]),
        ("omnipath.tsv", [acts(POS, "STAT3", "JAK2"), acts(POS, "SOCS3", "IL6")]),
        ("biogrid.mitab.txt", [binds("TRAF6", "IRAK1")]),
    ],
)
def test_downloads_give_their_facts(name, expected):
    found = survey_database([CASES / name])
    assert set(map(uncited, found.facts)) == set(expected)
    assert not any(tally.skipped for tally in found.formats.values())


def test_bel_is_refused_by_name():
    with pytest.raises(InputError, match=r"statements\.bel is BEL"):
        read_database([CASES / "statements.bel"])


def test_an_unknown_relation_is_counted():
    tally = survey_database([CASES / "unknown-relation.sif"]).formats["SIF"]
    assert tally == reading.Tally(1, 2, {"the unknown relation 'suppresses'": 1})


@pytest.mark.parametrize(
    "source, relation, target, status",
    [
        ("SOCS1", Relation(GENERAL, -1), "JAK2", "known"),
        ("SOCS1", Relation(GENERAL, 1), "JAK2", "contradicting"),
        ("JAK2", BINDS, "SOCS1", "known"),
        ("JAK2", Relation(GENERAL, 1), "STAT3", "known"),
        ("JAK2", Relation("phosphorylation", 1), "STAT3", "known"),
        ("JAK2", Relation("phosphorylation", -1), "STAT3", "contradicting"),
        ("CASP3", Relation(GENERAL, -1), "PARP1", "known"),
    ],
)
def test_signor_s_effect_and_mechanism_both_count(source, relation, target, status):
    known = KnownFacts(read_database([CASES / "signor-effect.tsv"]))
    assert known.status(source, relation, target) == status


def test_no_signed_row_of_signor_loses_its_sign(public_data):
    signed = 0
    for path in (public_data / "pathways" / "signor").glob("*.?sv"):
        table = read_table(path, [("SIGNOR", signor.LAYOUT)])
        for row in table.rows if table else ():
            a, _, b, _, effect, *_ = row[1]
            [facts] = signor.read_signor([row])
            if "regulates" in effect and facts != NOT_PROTEIN:
                sign, known = 1 if effect.startswith("up") else -1, KnownFacts(facts)
                assert known.status(a, Relation(GENERAL, sign), b) == "known"
                assert known.status(a, Relation(GENERAL, -sign), b) == "contradicting"
                signed += 1
    assert signed == 152


@pytest.mark.parametrize(
    "header, row, expected",
    [
        ("source interaction target evidence", "A activates B X", [acts(POS, "B")]),
        ("Target,Relation,Source", "B,inhibits,A", [acts(NEG, "B")]),
        ("node2,type,node1", "B,inhibits,A", [acts(NEG, "B")]),
        ("source,target,regulator,effect", "X,B,A,-1", [acts(NEG, "B")]),
        ("source,target,effect", "A,B,activation", [acts(POS, "B")]),
        ("source,target,interaction,sign", "A,B,binds,+", [BOUND, acts(POS, "B")]),
        ("source,target,type", "A,B,Repression", [acts(NEG, EXPRESSED)]),
        ("source,target,mor", "A,B,−1.0", [acts(NEG, EXPRESSED)]),
        ("source,target,mode", "A,B,binding", [BOUND]),
        ("target,source,mor", "B,A,1", [acts(POS, EXPRESSED)]),
        ("PMID,Effect,Target gene,TF", "1,Unknown,B,A", [acts(UNSIGNED, EXPRESSED)]),
    ],
)
def test_a_header_decides_the_columns(survey, header, row, expected):
    assert set(map(uncited, survey(f"{header}\n{row}", "net.sif").facts)) == set(
        expected
    )


@pytest.mark.parametrize(
    "row, expected",
    [
        ("P1,P2,A,B,1,0,1", [acts(NEG, "B")]),
        ("P1,P2,A,B,TRUE,TRUE,TRUE", [acts(NEG, "B"), acts(POS, "B")]),
        ("P1,P2,A,B,True,False,False", [acts(UNSIGNED, "B")]),
        ("P1,P2,B,A,0,0,0", [BOUND]),
        ("P1,P2,A,B,1,1,0,transcriptional", [acts(POS, EXPRESSED)]),
        ("COMPLEX:P1_P3,P2,A_C,B,1,1,0", [acts(POS, "B"), acts(POS, "B", "C")]),
        ("P1,P2,C4B_2,,1,1,0", [acts(POS, "P2", "C4B_2")]),
        ("2244,P2,ASPIRIN,B,1,0,1", NOT_PROTEIN),
    ],
)
def test_omnipath_s_interactions_are_mapped(survey, row, expected):
    header = "source,target,source_genesymbol,target_genesymbol,is_directed,"
    found = survey(f"{header}is_stimulation,is_inhibition,type\n{row}\nP8,P9,Y,Z,0,0,0")
    skipped = list(found.formats["OmniPath"].skipped)
    assert set(found.facts) - {binds("Y", "Z")} | set(skipped) == (
        {expected} if isinstance(expected, str) else set(expected)
    )


def test_omnipath_s_enzymes_and_complexes_are_mapped(survey):
    rows = [f"P1,P2,A,B,S,{kind}" for kind in ("dephosphorylation", "oxidation")]
    header = "enzyme,substrate,enzyme_genesymbol,substrate_genesymbol,residue_type,modification"
    found = survey("\n".join([header, *rows]))
    assert found.facts == [acts(NEG, PHOSPHORYLATED)]
    assert found.formats["OmniPath"].skipped == {"no event type for oxidation": 1}
    found = survey("name\tcomponents\tcomponents_genesymbols\nX\tP1_P2_P3\tA_B_C")
    assert found.facts == [BOUND, binds("A", "C"), binds("B", "C")]


def test_biogrid_s_rows_are_mapped(survey):
    header = [*TABLES["BioGRID"][0], "Experimental System", "Modification"]
    rows = [
        ["1", "A", "B", "physical", "Biochemical Activity", "Phosphorylation"],
        ["2", "A", "C", "genetic", "Dosage Rescue", "-"],
        ["3", "A", "D", "physical", "Co-localization", "-"],
        ["4", "A", "-", "physical", "Two-hybrid", "-"],
    ]
    found = survey(table([header, *rows]))
    assert found.facts == [BOUND, acts(POS, PHOSPHORYLATED)]
    assert list(found.formats["BioGRID"].skipped) == [GENETIC, COLOCALIZED, UNNAMED]


@pytest.mark.parametrize("has_header", [True, False])
def test_mitab_rows_are_mapped(survey, has_header):
    gene = "entrez gene/locuslink:{}".format
    intact = "psi-mi:a_human(display_long)|uniprotkb:X(gene name synonym)|uniprotkb:A(gene name)"
    rows = [
        mitab_row(
            "uniprotkb:Q1",
            f"{gene(7)}|{gene('B')}|{gene('YB1')}",
            aliases=(intact, gene("X(gene name synonym)")),
        ),
        mitab_row(
            "-",
            "-",
            'psi-mi:"MI:0217"(phosphorylation reaction)',
            ids=("uniprotkb:P04637", gene(4193)),
        ),
        mitab_row(
            gene("A"),
            gene("C"),
            'psi-mi:"MI:2370"(synthetic lethality (sensu biogrid))',
        ),
        mitab_row(
            gene("A"), gene("D"), method='psi-mi:"MI:0254"(genetic interference)'
        ),
        mitab_row(gene("A"), gene("E"), 'psi-mi:"MI:0403"(colocalization)'),
        mitab_row(gene("A"), "-", ids=("x:1", 'chebi:"CHEBI:15422"')),
        mitab_row(gene("A"), "-", ids=("x:1", "-")),
        [*mitab_row(gene("A"), gene("F")), *["-"] * 20, "true"],
    ]
    header = [*TABLES["MITAB"][0], *["Other"] * 20, "Negative"]
    found = survey("\n".join(map("\t".join, [header] * has_header + rows)))
    assert found.facts == [BOUND, binds("NCBIGene:4193", "P04637")]
    assert found.formats["MITAB"].skipped == {
        GENETIC: 2,
        COLOCALIZED: 1,
        NOT_PROTEIN: 1,
        UNNAMED: 1,
        "an interaction that was shown not to occur": 1,
    }


@pytest.mark.parametrize(
    "kind, mechanism, expected",
    [
        ('psi-mi:"MI:0217"(phosphorylation reaction)', "-", acts(POS, PHOSPHORYLATED)),
        ('psi-mi:"MI:0915"(physical association)', "-", BOUND),
        ("-", 'psi-mi:"MI:2247"(transcriptional regulation)', acts(NEG, EXPRESSED)),
    ],
)
def test_mitab_s_causal_statement_keeps_its_sign(survey, kind, mechanism, expected):
    row = mitab_row("x:A(gene name)", "x:B(gene name)", kind)
    row += [*["-"] * 29, mechanism, 'psi-mi:"MI:2240"(down-regulates)']
    assert set(survey("\t".join(row)).facts) == {acts(NEG, "B"), expected}


def test_indra_s_rarer_statements_are_mapped(survey):
    bound = {
        **agent("A"),
        "bound_conditions": [{"agent": agent("B"), "is_bound": True}],
    }
    statements = [
        {"type": "GtpActivation", "subj": agent("A"), "obj": agent("B")},
        {"type": "Transphosphorylation", "enz": bound},
    ]
    found = survey("\ufeff" + json.dumps(statements), "x.json.gz")
    assert set(found.facts) == {acts(POS, "B"), acts(POS, PHOSPHORYLATED)}


def agent(name, **db_refs):
    return {"name": name, "db_refs": db_refs}


@pytest.mark.parametrize("layout", ["array", "indented", "lines", "wrapped", "service"])
def test_indra_statements_are_mapped(survey, layout):
    a, b, drug = agent("A", HGNC="1"), agent("B"), agent("drug", CHEBI="CHEBI:1")
    denied = [{"epistemics": {"negated": True}}]
    statements = [
        {"type": "Inhibition", "subj": a, "obj": b},
        {"type": "IncreaseAmount", "subj": a, "obj": b},
        {"type": "Dephosphorylation", "enz": a, "sub": b},
        {"type": "Phosphorylation", "sub": b},
        {"type": "Translocation", "agent": b},
        {"type": "Complex", "members": [b, drug, a]},
        {"type": "Complex", "members": [a] * 100},
        {"type": "Activation", "subj": drug, "obj": b},
        {"type": "Activation", "subj": a, "obj": b, "evidence": denied},
    ]
    found = survey(
        {
            "array": json.dumps(statements),
            "indented": json.dumps(statements, indent=1),
            "service": json.dumps({"statements": statements}),
            "lines": "\n".join(map(json.dumps, statements)),
            "wrapped": "\n".join(json.dumps({"statement": s}) for s in statements),
        }[layout]
    )
    regulations = acts(NEG, "B"), acts(POS, EXPRESSED), acts(NEG, PHOSPHORYLATED)
    assert set(found.facts) == {*regulations, PHOSPHORYLATED, MOVED, BOUND}
    assert set(found.formats["INDRA"].skipped) == {
        TOO_LARGE,
        NOT_PROTEIN,
        "only negated evidence",
    }


def element(kind, id_, **properties):
    children = [
        f'<bp:{key} rdf:resource="{value}"/>'
        if value[0] == "#"
        else f"<bp:{key}>{value}</bp:{key}>"
        for key, values in properties.items()
        for value in values.split()
    ]
    return f'<bp:{kind} rdf:ID="{id_}">{"".join(children)}</bp:{kind}>'


def biopax(*elements, doctype=""):
    return (
        f'<?xml version="1.0"?>{doctype}<rdf:RDF '
        'xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" '
        'xmlns:bp="http://www.biopax.org/release/biopax-level3.owl#">'
        f"{''.join(elements)}</rdf:RDF>"
    )


PARTICIPANTS = [
    element("SequenceModificationVocabulary", "term", term="O-phospho-L-serine"),
    element("ModificationFeature", "phospho", modificationType="#term"),
    element("CellularLocationVocabulary", "nucleus", term="nucleus"),
    element("Protein", "a", name="A"),
    element("Protein", "b", name="B"),
    element("Protein", "pb", name="B", feature="#phospho"),
    element("Protein", "nb", name="B", cellularLocation="#nucleus"),
    element("Complex", "ab", component="#a #b #ab"),
]


@pytest.mark.parametrize(
    "kind, sides, control, expected",
    [
        ("TemplateReaction", {"product": "#b"}, "INHIBITION", [acts(NEG, EXPRESSED)]),
        (
            "BiochemicalReaction",
            {"left": "#b", "right": "#pb"},
            "ACTIVATION",
            [acts(POS, PHOSPHORYLATED)],
        ),
        (
            "BiochemicalReaction",
            {"left": "#pb", "right": "#b"},
            "ACTIVATION",
            [acts(NEG, PHOSPHORYLATED)],
        ),
        ("Transport", {"left": "#b", "right": "#nb"}, "", [acts(UNSIGNED, MOVED)]),
        ("Degradation", {"left": "#b"}, "ACTIVATION", [acts(POS, DEGRADED)]),
        (
            "ComplexAssembly",
            {"left": "#b #a", "right": "#ab"},
            "ACTIVATION",
            [BOUND, acts(POS, BOUND)],
        ),
        (
            "ComplexAssembly",
            {"left": "#ab", "right": "#a #b"},
            "ACTIVATION",
            [BOUND, acts(NEG, BOUND)],
        ),
    ],
)
def test_biopax_controls_are_mapped(survey, capsys, kind, sides, control, expected):
    text = biopax(
        *PARTICIPANTS,
        element(kind, "step", **sides),
        element(
            "Control", "c", controller="#a", controlled="#step", controlType=control
        ),
    )
    assert survey(text, "x.owl.gz").facts == expected
    assert capsys.readouterr() == ("", "")


def test_biopax_loads_no_external_entity(survey, tmp_path):
    (tmp_path / "other.txt").write_text("PRIVATE")
    doctype = f'<!DOCTYPE r [<!ENTITY x SYSTEM "{(tmp_path / "other.txt").as_uri()}">]>'
    step = element("ComplexAssembly", "s", left="#a #x", right="#ax")
    parts = (
        element("Protein", "x", name="&x;"),
        element("Complex", "ax", component="#a #x"),
    )
    with pytest.raises(InputError, match="entities are never loaded"):
        survey(biopax(*PARTICIPANTS, *parts, step, doctype=doctype))


def test_biopax_names_its_extra(survey, monkeypatch):
    monkeypatch.setattr(reading, "find_spec", lambda name: None)
    with pytest.raises(InputError, match=r"spacy-guspee\[biopax\]"):
        survey(biopax(*PARTICIPANTS))


@pytest.mark.parametrize(
    "text, message",
    [
        ("", "is empty"),
        ("Some words.", "no known database format"),
        ("A\tB\tActivation\nA\tB\tActivaton", r"txt:2: a TRRUST row"),
        ("A\tbinds\tB\nA\tbinds\t", r"txt:2: a SIF row"),
        (table([SIGNOR_HEADER]), "no rows"),
        (table([SIGNOR_HEADER, ["A", "protein", "B"]]), r"txt:2: a SIGNOR row"),
        ("A\tneighbor-of\tB", "every row was skipped: neighbours"),
        (
            '[{"type": "Activation", "subj": {"name": "A"}}]',
            "statement 1: not an INDRA",
        ),
        ('[{"type": "Activation", "subj": {"name": "A"', r"txt:1: not valid JSON"),
        ('[{"type": "Binding"}]', "txt, statement 1: the event has no argument"),
        ("[ ]", r"download\.txt gives no fact, as it has no rows"),
        ("p(HGNC:A) increases r(HGNC:B)", "txt is BEL"),
        (table([*TABLES["OmniPath"], ["A", "B", "1", "1"]]), "txt:4: expected 1, 0"),
        (table([*TABLES["BioGRID"], ["4", "A", "B", "phys"]]), "txt:5: a BioGRID row"),
        (table([*TABLES["MITAB"], ["x:1", "x:2", "-"]]), "txt:4: a MITAB row"),
        ("<html><p></html>", "not valid XML"),
        ("<html/>", "not BioPAX level 3"),
        (biopax(element("Teapot", "t")), "not valid BioPAX"),
    ],
    ids=lambda value: value[:20],
)
def test_a_bad_database_is_named(survey, text, message):
    with pytest.raises(InputError, match=message):
        survey(text)


@pytest.mark.parametrize(
    "folder, name, files, rows, skipped",
    [
        ("trrust", "TRRUST", 1, 9396, 4),
        ("pid-sif", "extended SIF", 207, 29911, 1064),
        ("signor", "SIGNOR", 5, 193, 36),
        ("biogrid", "BioGRID", 1, 50, 26),
        ("indra", "INDRA", 1, 2000, 0),
        ("biopax-small", "BioPAX", 1, 8, 2),
    ],
)
def test_real_downloads_are_read_whole(public_data, folder, name, files, rows, skipped):
    tally = survey_database([public_data / "pathways" / folder]).formats[name]
    assert (tally.files, tally.rows, tally.skipped.total()) == (files, rows, skipped)


@pytest.mark.parametrize("name, advice", [("x.tab3.zip", "Unpack"), ("x.xlsx", "CSV")])
def test_a_packed_table_is_refused_with_advice(survey, name, advice):
    with pytest.raises(InputError, match=f"{name} is a .*{advice}"):
        survey("PK", name)


@pytest.mark.parametrize("layout", ["{}", "[{}]"])
def test_the_own_format_is_told_by_content(tmp_path, layout):
    event = '{"type": "Phosphorylation", "Theme": "B"}'
    (tmp_path / "x.txt").write_text(layout.format(event))
    assert read_database([tmp_path]) == [PHOSPHORYLATED]
