import csv
import gzip
import io
import json
import random

import pytest

from spacy_guspee import InputError
from spacy_guspee.database import reading
from spacy_guspee.database.facts import Fact, readings
from spacy_guspee.database.reading import DATE, read_database, survey_database
from spacy_guspee.database.relations import NOT_PROTEIN, TOO_LARGE

from .helpers import EXPRESSION, NEG, POS, fact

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
        ["A2", "protein", "B2", "protein", "down-regulates", "binding", "", "2"],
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
        ("A\tB\tRepression\t1", [acts(NEG, EXPRESSED)]),
        ("A\tB\tUnknown\t1", [acts(UNSIGNED, EXPRESSED)]),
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
    text = "A\tactivates\tB\tC\t0.9"
    assert survey(text, "net.sif").facts == [acts(POS, "B"), acts(POS, "C")]
    assert survey(text, "net.tsv").facts == [acts(POS, "B")]


@pytest.mark.parametrize(
    "effect, mechanism, expected",
    [
        ("down-regulates activity", "phosphorylation", [acts(POS, PHOSPHORYLATED)]),
        ("up-regulates", "dephosphorylation", [acts(NEG, PHOSPHORYLATED)]),
        ("down-regulates quantity by destabilization", "", [acts(POS, DEGRADED)]),
        ("up-regulates quantity by stabilization", "", [acts(NEG, DEGRADED)]),
        ("up-regulates", "binding", [BOUND]),
        ("down-regulates", "cleavage", [acts(NEG, "B")]),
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
        "a.txt": "A\tB\tActivation\t1",
        "b.txt": "A\tbinds\tB",
    }
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    found = survey_database([tmp_path])
    assert found.facts == [BOUND, acts(POS, EXPRESSED)]
    assert found.formats["SIGNOR members"].skipped.total() == 1


def agent(name, **db_refs):
    return {"name": name, "db_refs": db_refs}


@pytest.mark.parametrize("layout", ["array", "indented", "lines", "wrapped"])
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
        ("indra", "INDRA", 1, 2000, 44),
        ("biopax-small", "BioPAX", 1, 8, 2),
    ],
)
def test_real_downloads_are_read_whole(public_data, folder, name, files, rows, skipped):
    tally = survey_database([public_data / "pathways" / folder]).formats[name]
    assert (tally.files, tally.rows, tally.skipped.total()) == (files, rows, skipped)


def test_the_own_format_is_told_by_content(tmp_path):
    (tmp_path / "x.txt").write_text('{"type": "Phosphorylation", "Theme": "B"}')
    assert read_database([tmp_path]) == [PHOSPHORYLATED]
