import pickle
import random
import zlib
from types import SimpleNamespace

import pytest
import spacy
import srsly
from spacy.tokens import Span

import spacy_guspee
from spacy_guspee import Identifier, InputError, Mention, get_mentions, set_mentions
from spacy_guspee.database.facts import names_in
from spacy_guspee.database.reading import read_database
from spacy_guspee.events.structures import name_key
from spacy_guspee.formats.documents import read_annotated
from spacy_guspee.names import read_names
from spacy_guspee.names.index import Index
from spacy_guspee.pipeline.names import attach_names
from spacy_guspee.pipeline.teaching import useful_linker

from .helpers import EXPRESSION, INVENTED, POS, fact, with_names

HGNC = """\
HGNC ID;Approved symbol;Approved name;Status;Alias symbols;Previous symbols;NCBI Gene ID;UniProt ID(supplied by UniProt)
HGNC:1;ZAP1;zinc apple protein 1;Approved;"p99, CAN";OLD1;101;P00001
HGNC:2;ZAP2;zinc apple protein 2;Approved;"p99, ZP";;102;
HGNC:3;YAM;yellow amylase;Approved;"ZP, ZAP1";;103;
HGNC:4;WAS;wasabi sensor;Approved;;;;
HGNC:5;QF1B;quince factor 1 beta;Approved;;;;
HGNC:6;GONE;entry withdrawn;Entry Withdrawn;;;;
HGNC:7;ZAP12;zinc apple protein 12;Approved;;;;
"""  # noqa: E501
FAMPLEX = {
    "entities.csv": "Zap_family\nOrchard\nLonely\n",
    "gene_prefixes.csv": "Pattern,Category,Notes\nh{Gene name},species,\n",
    "grounding_map.csv": "Z-κB,FPLX,Zap_family,,\nappler,UP,P00001,,\nyam,CHEBI,1,,\n",
    "relations.csv": "HGNC,ZAP1,isa,FPLX,Zap_family\nHGNC,ZAP2,isa,FPLX,Zap_family\n"
    "FPLX,Zap_family,partof,FPLX,Orchard\nFPLX,Orchard,isa,FPLX,Zap_family\n",
    "LICENSE.txt": "Free to use.",
}


@pytest.fixture
def write(tmp_path):
    def write(text, name="mine.tsv"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_bytes(text.encode())
        return tmp_path / name

    return write


@pytest.fixture
def tables(write, tmp_path):
    for name, text in FAMPLEX.items():
        write(text, f"famplex/{name}")
    return [tmp_path / "famplex", write(HGNC, "hgnc.csv")]


@pytest.fixture
def linker(tables):
    nlp = spacy.blank("en")
    nlp.add_pipe("guspee_names", config={"bundled": False})
    attach_names(nlp, tables)
    return nlp


def symbols(identifiers):
    return " ".join(identifier.name for identifier in identifiers)


def test_names_are_folded_and_ranked(tables):
    expected = {
        **dict.fromkeys(["ZAP1", "Zap-1", "old1", "appler", "CAN"], "ZAP1"),
        **dict.fromkeys(["hZAP1 gene", "human Zap 1", "Zinc apple protein-1"], "ZAP1"),
        **dict.fromkeys(["QF-1β", "QF-1beta", "quince factor-1 β"], "QF1B"),
        **dict.fromkeys(["Z-kappa B", "Zap family"], "Zap_family"),
        **dict.fromkeys(["was", "Can", "GONE", "ZAP1/2", "yam", "", "-"], ""),
        "p99": "ZAP1 ZAP2",
        "WAS": "WAS",
        "YAM": "YAM",
        "Lonely": "Lonely",
    }
    for names in read_names(tables), read_names(tables[::-1]):
        assert {text: symbols(names.lookup(text)) for text in expected} == expected
        assert names.lookup("ZAP1") == (Identifier("HGNC:1", "ZAP1"),)


def test_the_complete_hgnc_layout_is_read(write):
    names = read_names(
        [
            write(
                "hgnc_id\tsymbol\tname\talias_symbol\talias_name\tentrez_id\tuniprot_ids\n"
                'HGNC:1\tZAP1\tzinc apple\t"p99|Z1"\t"crab, sour|pippin"\t101\tP00001|P00002'
            )
        ]
    )
    assert {symbols(names.lookup(t)) for t in ("Z1", "crab, sour", "pippin")} == {
        "ZAP1"
    }
    assert names.gene("P00002") == names.gene("101") == names.gene("HGNC:1") is not None


@pytest.mark.parametrize(
    "start, separator",
    [("", "\t"), ("\ufeffMy names, May\r\n\r\n", ";"), ("Synonym,Symbol\n", ",")],
)
def test_the_users_synonyms_override_all(tables, write, start, separator):
    rows = "p99=ZAP2|ZAP1=-|pip=103|core=HGNC:5|tart=OWN7|duo=YAM|duo=Z-κB|was=none"
    mine = write(start + rows.replace("=", separator).replace("|", "\r\n"))
    names = read_names([mine, *tables])
    expected = {"P-99": "ZAP2", "ZAP1": "", "pip": "YAM", "core": "QF1B", "WAS": "WAS"}
    assert {text: symbols(names.lookup(text)) for text in expected} == expected
    assert set(symbols(names.lookup("duo")).split()) == {"YAM", "Zap_family"}
    assert names.lookup("tart") == names.lookup("own-7") != ()
    later = read_names([write("p99\tYAM", "later.tsv")], names)
    assert symbols(later.lookup("p99")) == "YAM"
    assert symbols(later.lookup("pip")) == "YAM"


@pytest.mark.parametrize(
    "text, message",
    [
        ("A\tB\tActivation\t1", "no known name table"),
        ("a\tA\nb\t", r"tsv:2: expected two cells"),
        ("a, b,A\nc,C", r"tsv:1: expected two cells"),
        ("septin\t2-Sep", r"tsv:1: '2-Sep' looks like"),
        (HGNC.replace("OLD1", "1-Mar"), r"tsv:2: '1-Mar' looks like"),
        (HGNC.replace("HGNC:3", "three"), r"tsv:4: an HGNC row"),
    ],
    ids=lambda value: value[:20],
)
def test_a_bad_table_is_named(write, text, message):
    with pytest.raises(InputError, match=message):
        read_names([write(text)])


def test_facts_get_canonical_names_and_families(tables):
    def induces(cause):
        return fact(POS, Cause=cause, Theme=fact(EXPRESSION, Theme="p99"))

    names = read_names(tables)
    assert names.ground([induces("old-1")], lift=False) == [induces("ZAP1")]
    assert set(names.ground([induces("P00001"), induces("new")])) == set(
        map(induces, ["ZAP1", "Zap_family", "Orchard", "new"])
    )
    assert names.ground([fact("Binding", Theme=["ZAP2", "appler"])]) == [
        fact("Binding", Theme=["ZAP1", "ZAP2"])
    ]


def test_lifting_is_bounded(write):
    relations = (f"HGNC,G{g},isa,FPLX,F{g}_{f}" for g in range(9) for f in range(9))
    names = read_names([write("\n".join(relations))])
    assert len(names.ground([fact("Binding", Theme=[f"G{g}" for g in range(9)])])) == 16


@pytest.mark.parametrize(
    "text, short, expected",
    [
        ("We saw ZP.", "ZP", "ZAP2 YAM"),
        ("ZP rose. Zinc apple protein 2 (ZP) fell.", "ZP", "ZAP2"),
        ("ZA9 (zinc apple protein 1) fell.", "ZA9", ""),
        ("ZA1 (zinc apple protein 1) fell.", "ZA1", "ZAP1"),
        ("The zinc apple peptide (ZP; see below) fell.", "ZP", "ZAP2"),
        ("The zona pellucida (ZP) is thick.", "ZP", ""),
        ("The yeast acid mutase (YAM) fell.", "YAM", ""),
        ("A known enzyme (YAM) fell.", "YAM", "YAM"),
    ],
)
def test_a_definition_settles_a_short_form(linker, text, short, expected):
    doc = linker(with_names(linker.make_doc(text), [short]))
    assert symbols(get_mentions(doc)[0].identifiers) == expected


@pytest.mark.parametrize(
    "given, expected",
    [
        ("103", [("NCBIGene:103", "YAM")]),
        ("102;103", [("NCBIGene:102", "ZAP2"), ("NCBIGene:103", "YAM")]),
        ("HGNC:4", [("HGNC:4", "WAS")]),
        ("999", [("NCBIGene:999", "ZAP1")]),
        ("P00001", [("UP:P00001", "ZAP1")]),
        ("T3", [("HGNC:1", "ZAP1")]),
        ("-", [("HGNC:1", "ZAP1")]),
    ],
)
def test_a_given_identifier_wins_over_the_text(linker, given, expected):
    doc = set_mentions(linker.make_doc("OLD1"), [(0, 4, "Gene", given)])
    [mention] = get_mentions(linker(linker(doc)))
    assert (mention.id, list(mention.identifiers)) == (given, expected)


def test_other_mentions_and_links_are_kept(linker):
    doc = linker.make_doc("YAM ZAP1 WAS")
    doc.ents = [Span(doc, 0, 1, "FOOD"), Span(doc, 1, 2, "GENE", kb_id="Q7")]
    food, gene = get_mentions(linker(doc))
    assert food == Mention("YAM", 0, 3, "FOOD")
    assert gene.identifiers == (Identifier("Q7", "ZAP1"),)
    own = Mention("WAS", 9, 12, "Protein", identifiers=(Identifier("lab:1", "Mine"),))
    assert get_mentions(linker(set_mentions(doc, [own]))) == [own]


def test_a_pipeline_without_a_mention_source_is_still_refused(tables):
    nlp = spacy_guspee.load(exclude=["guspee_proteins"])
    attach_names(nlp, tables[:1])
    attach_names(nlp, tables[1:])
    assert nlp.pipe_names[-2:] == ["guspee_names", "guspee"]
    with pytest.raises(InputError, match="cannot produce a protein mention"):
        nlp("OLD1 binds YAM.")
    doc = nlp(with_names(nlp.make_doc("OLD1 binds appler."), ["OLD1", "appler"]))
    assert {value.name for _, value in doc._.events[0].arguments} == {"ZAP1"}


def test_a_pipeline_remembers_its_names(linker, tmp_path):
    def given():
        return with_names(linker.make_doc("p99"), ["p99"])

    linker.to_disk(tmp_path / "saved")
    copies = [
        spacy.load(tmp_path / "saved"),
        spacy.util.load_model_from_config(linker.config).from_bytes(linker.to_bytes()),
        pickle.loads(pickle.dumps(linker)),
    ]
    docs = [
        *(copy(given()) for copy in copies),
        *linker.pipe([given(), given()], n_process=2),
    ]
    assert [symbols(get_mentions(doc)[0].identifiers) for doc in docs] == [
        "ZAP1 ZAP2"
    ] * 5


def test_a_config_names_the_tables(tables):
    nlp = spacy.blank("en")
    pipe = nlp.add_pipe("guspee_names")
    nlp.config["initialize"]["components"]["guspee_names"] = {
        "names": list(map(str, tables))
    }
    nlp.initialize()
    assert symbols(pipe.names.lookup("appler")) == "ZAP1"


def test_damaged_or_newer_names_are_refused(linker, tmp_path):
    linker.to_disk(tmp_path / "saved")
    file = tmp_path / "saved" / "guspee_names" / "names.bin"
    newer = zlib.compress(srsly.msgpack_dumps({"format": 3}))
    for data, message in (file.read_bytes()[:-9], "damaged"), (newer, "Upgrade"):
        file.write_bytes(data)
        with pytest.raises(InputError, match=rf"names\.bin.*{message}"):
            spacy.load(tmp_path / "saved")


def test_the_invented_database_needs_its_names_to_match_the_invented_text():
    names = read_names([INVENTED / "names.tsv"])
    in_database = names_in(read_database([INVENTED / "trrust.tsv"]))
    texts = [m.text for d in read_annotated([INVENTED / "train"]) for m in d.mentions]
    assert in_database - set(map(name_key, texts))
    assert in_database <= {name_key(names.canonical(text)) for text in texts}


def test_the_real_tables_avoid_the_known_traps(public_data):
    names = read_names(public_data / "pathways" / name for name in ("hgnc", "famplex"))
    expected = {
        "was": "",
        "can": "",
        "CAN": "NUP214",
        "p65": "RELA SYT1 GORASP1",
        "IFN-gamma": "IFNG",
        "NF-kappa B": "NFkappaB",
        "p53": "TP53",
        "TNF": "TNF",
        "p56lck": "LCK",
        "interleukin (IL)-2": "IL2",
    }
    assert {text: symbols(names.lookup(text)) for text in expected} == expected
    assert "NFkappaB" in names.families("RELA")
    assert names.canonical("JUN") == "JUN"


@pytest.mark.parametrize("cell", ["7157", "7157.0", "7,157", "7.157", "7 157"])
def test_a_gene_number_survives_a_spreadsheet(tmp_path, cell):
    (tmp_path / "hgnc.tsv").write_text(
        f"hgnc_id\tsymbol\tentrez_id\n11998\tTP53\t{cell}"
    )
    names = read_names([tmp_path])
    assert names.gene("7157").identifier.name == "TP53"
    assert names.gene("7") is None


def test_a_rounded_gene_number_is_refused(tmp_path):
    (tmp_path / "hgnc.csv").write_text("hgnc_id,symbol,entrez_id\n1,A,1.01E+08")
    with pytest.raises(InputError, match=r"hgnc\.csv:2: .* lost digits"):
        read_names([tmp_path])


def test_a_title_is_no_family(tmp_path):
    (tmp_path / "entities.csv").write_text("FamPlex export\nsep=,\nF_actin\n")
    assert len(read_names([tmp_path]).words) == 1


def test_the_bundled_index_yields_to_a_database_in_the_text_s_own_spellings():
    nlp = spacy.blank("en")
    linker = nlp.add_pipe("guspee_names")
    names = ["IL-2", "interleukin 2", "TCGF", "HER2", "ERBB2"]
    doc = with_names(nlp.make_doc(", ".join(names)), names)
    doc[0].dep_ = "ROOT"

    def is_used(*written):
        survey = SimpleNamespace(facts=[fact(EXPRESSION, Theme=n) for n in written])
        return useful_linker(linker, survey, lambda: [(doc, doc)], None) is linker

    assert not is_used(*names)
    assert is_used("IL-2", "ERBB2")
    assert is_used("IL-2", "TCGF", "CD340", "ERBB2")


def test_an_index_finds_each_record_across_its_blocks():
    rng = random.Random(0)
    keys = ["".join(rng.choices("ab ", k=rng.randint(0, 5))) for _ in range(3000)]
    index = Index().with_records((key, f"{n:04}") for n, key in enumerate(keys))
    assert len(index) == len(keys)
    for key in {*keys, "c", "!"}:
        assert index[key] == [[f"{n:04}"] for n, own in enumerate(keys) if own == key]
