"""Modifications and their sites: in the bundle, in training, and in the corpora's conversion."""

import re
from dataclasses import replace

import pytest
import spacy

import spacy_guspee
from scripts.conventions import converted
from scripts.enzymes import statements
from scripts.events import CORPORA, read_corpus
from scripts.sources import held_out_pmids
from spacy_guspee import Event, Mention, get_mentions
from spacy_guspee.events.document import Document
from spacy_guspee.events.relations import SITE, fillers
from spacy_guspee.events.scoring import TOTAL, as_annotated, score_events
from spacy_guspee.formats.standoff import read_standoff
from spacy_guspee.models.sites.candidates import SiteSettings, site_lists
from spacy_guspee.pipeline.docs import process
from spacy_guspee.pipeline.training import train_extractor

from .helpers import NEG, POS, described, save_parses, trees_of

SITED = "PP2A dephosphorylates AKT1 at Thr308 and Ser473."


@pytest.fixture(scope="module")
def parser():
    return spacy_guspee.load(exclude=["guspee"])


@pytest.fixture(scope="module", params=["guspee", "event_parser"])
def extractor(request):
    return spacy.blank("en").add_pipe(request.param)


def span(text, word, label="Protein"):
    return Mention(word, text.index(word), text.index(word) + len(word), label)


def with_proteins(parser, text, *names):
    document = Document("", text, [span(text, name) for name in names])
    [(doc, _)] = process(parser, [document])
    return doc


@pytest.mark.parametrize(
    ("verb", "event_type"),
    [
        ("phosphorylates", "Phosphorylation"),
        ("deubiquitinates", "Deubiquitination"),
        ("polyubiquitylates", "Ubiquitination"),
        ("deacetylates", "Deacetylation"),
        ("methylates", "Methylation"),
        ("desumoylates", "Desumoylation"),
        ("cleaves", "Cleavage"),
        ("degrades", "Protein_catabolism"),
    ],
)
def test_an_enzyme_is_the_cause_of_a_regulation(parser, extractor, verb, event_type):
    doc = extractor(with_proteins(parser, f"USP7 {verb} MDM2.", "USP7", "MDM2"))
    inner = f"{event_type}(Theme=MDM2)"
    assert set(described(doc)) == {inner, f"{POS}(Theme={inner}, Cause=USP7)"}


@pytest.mark.parametrize("is_given", [False, True])
def test_each_site_gives_an_event_and_is_no_mention(parser, extractor, is_given):
    doc = with_proteins(parser, SITED, "PP2A", "AKT1") if is_given else parser(SITED)
    inner = [f"Dephosphorylation(Theme=AKT1, Site={s})" for s in ("Thr308", "Ser473")]
    outer = [f"{POS}(Theme={event}, Cause=PP2A)" for event in inner]
    assert set(described(extractor(doc))) == {*inner, *outer}
    assert [mention.text for mention in get_mentions(doc)] == ["PP2A", "AKT1"]
    for site in (site for event in doc._.events for site in fillers(event, SITE)):
        assert SITED[site.start_char : site.end_char] == site.text


def test_a_chemical_acts_and_a_family_is_modified(nlp):
    assert described(nlp("Rapamycin inhibits phosphorylation of ERK."))[0] == (
        f"{NEG}(Theme=Phosphorylation(Theme=ERK), Cause=Rapamycin)"
    )


@pytest.mark.parametrize(
    ("text", "names", "expected"),
    [
        ("STAT3 has Y705/S727.", ["STAT3"], [["Y705", "S727"]]),
        ("H3 has lysines 9, 14 and 18.", ["H3"], [["lysines 9", "14", "18"]]),
        ("AKT1 has Ser\u2011473 and\npT308.", ["AKT1"], [["Ser\u2011473"], ["T308"]]),
        ("H3K4me3 rose.", ["H3K4me3"], [["K4"]]),
        ("The p70 S6 kinase binds P300.", ["p70 S6 kinase", "P300"], []),
        ("TRAF6 has K63-linked chains.", ["TRAF6"], []),
        ("SRC has tyrosine, 5 times.", ["SRC"], [["tyrosine"]]),
    ],
)
def test_site_candidates(parser, text, names, expected):
    trees = trees_of([with_proteins(parser, text, *names)])
    lists = site_lists(trees, 0, SiteSettings())
    assert [[site.text for site in sites] for sites in lists] == expected


def test_standoff_marks_sites_in_the_events_file_alone(guspee, tmp_path):
    (tmp_path / "1.txt").write_text(SITED)
    guspee("extract", "1.txt", "--format", "standoff", "-o", "out")
    entities, events = (tmp_path / "out" / f"1.{suffix}" for suffix in ("a1", "a2"))
    assert "Thr308" not in entities.read_text()
    assert re.search(r"^T\d+\tEntity 30 36\tThr308$", events.read_text(), re.M)
    found = read_standoff(tmp_path / "1.txt", events, sites=True).events
    sites = {site.text for event in found for site in fillers(event, SITE)}
    assert sites == {"Thr308", "Ser473"}


def test_sites_and_further_types_count_only_where_the_gold_data_has_some(nlp):
    text = "We saw phosphorylation of AKT1 at Ser473. We saw ubiquitination of MDM2."
    trigger, theme = span(text, "phosphorylation"), span(text, "AKT1")
    found = nlp(text)._.events

    def precision(*arguments):
        event = Event("Phosphorylation", trigger, (("Theme", theme), *arguments))
        gold = Document("", text, [theme], [event])
        return score_events(as_annotated([(gold, found)]))[TOTAL].precision

    assert len(found) == 2
    assert precision() == precision((SITE, span(text, "Ser473", SITE))) == 1
    assert precision((SITE, span(text, "We", SITE))) == 0


def test_a_blank_model_learns_sites_from_annotations(parser, tmp_path):
    documents = [d for d in statements() if d.events[0].type == "Acetylation"]
    save_parses(parser, documents * 3, tmp_path / "train.spacy")
    trained = train_extractor("default", annotated=[tmp_path / "train.spacy"])
    trained.to_disk(tmp_path / "model")
    doc = with_proteins(parser, "EP300 acetylates TP53 at Lys382.", "EP300", "TP53")
    found = described(spacy.load(tmp_path / "model")(doc))
    assert "Acetylation(Theme=TP53, Site=Lys382)" in found


def conversion(text, event_type, word, outer=None, **roles):
    """Convert one event, and maybe another on its trigger. Names are their own labels."""
    arguments = tuple((role, span(text, name, name)) for role, name in roles.items())
    event = Event(event_type, span(text, word, event_type), arguments)
    around = replace(event, type=outer, arguments=(("Theme", event),))
    events = [event, around] if outer else [event]
    document = Document("", text, [value for _, value in arguments], events)
    return sorted(map(str, converted(document).events))


def test_the_corpora_are_converted_to_one_convention():
    text = "Complex dephosphorylates Protein in Cell with Simple_chemical"
    word, inner = "dephosphorylates", "Dephosphorylation(Theme=Protein)"
    assert conversion(
        text, "Dephosphorylation", word, Theme="Protein", Cause="Complex"
    ) == [inner, f"{POS}(Theme={inner}, Cause=Complex)"]
    assert conversion(text, "Phosphorylation", word, NEG, Theme="Protein") == [inner]
    assert conversion(text, "Inactivation", "with", Theme="Protein", Cause="Cell") == [
        f"{NEG}(Theme=Protein)"
    ]
    assert not conversion(text, "Localization", "in", Theme="Simple_chemical")
    assert not conversion(text, "Cell_death", "in", POS, Theme="Cell")


def test_no_corpus_brings_a_paper_that_is_for_reporting(public_data):
    name = "bionlp-st-2011-epi"
    assert name in CORPORA
    files = (public_data / name / "original-data" / "train").glob("*.txt")
    listed = {path.stem.removeprefix("PMID-") for path in files}
    read = {document.id.removeprefix("PMID-") for document in read_corpus(name)}
    assert listed & held_out_pmids()
    assert read == listed - held_out_pmids()
