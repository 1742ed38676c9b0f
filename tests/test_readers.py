import gzip
import json
import random
import re
import zlib
from itertools import islice

import pytest
import spacy
import srsly
from spacy.tokens import DocBin

from spacy_guspee import Identifier, InputError, set_mentions
from spacy_guspee.events.document import Document
from spacy_guspee.formats import docbin_stream, docbin_writing
from spacy_guspee.formats.documents import read_annotated, read_documents
from spacy_guspee.formats.readers import read_records
from spacy_guspee.formats.standoff import standoff_files

from . import texts
from .exports import EXPORTS, JATS
from .texts import ANN, ANNOTATED, MENTIONS, SECOND, TEXT, article, article_set


def fields(document):
    return [
        (m.text, m.start_char, m.end_char, m.label, m.id) for m in document.mentions
    ]


def ids_or_errors(path):
    return [getattr(content, "id", str(content)) for _, content in read_records(path)]


@pytest.mark.parametrize("name", ANNOTATED)
@pytest.mark.parametrize("form", ["clean", "windows", "gzipped", "renamed"])
def test_every_format_gives_the_same_documents(save, tmp_path, name, form):
    content = ANNOTATED[name]
    if form == "windows":
        name = f"My v1.2 {name.upper()}"
        content = "\ufeff" + content.replace("\n", "\r\n")
    name = {"gzipped": f"{name}.GZ", "renamed": "download"}.get(form, name)
    path = save(name, content)
    first, second = read_documents([path if form == "renamed" else tmp_path])
    assert (first.id, first.text, fields(first)) == ("11", TEXT, MENTIONS)
    assert (second.id, second.text.strip(), second.mentions) == ("12", SECOND, [])


def test_pubmed_records_of_every_kind(save):
    book = "<PubmedBookArticle><BookDocument><PMID>{}</PMID><Book><BookTitle>Book"
    book += "</BookTitle></Book>{}</BookDocument></PubmedBookArticle>"
    content = article_set(
        article(
            1, "Ca<sup>2+</sup> &amp; &#946;", "One <b>b<i>i</i></b>.", "Two\n  2."
        ),
        article(2, "Only a title."),
        book.format(3, "<Abstract><AbstractText>All.</AbstractText></Abstract>"),
        book.format(4, "<ArticleTitle>Chapter</ArticleTitle>"),
        "<DeleteCitation><PMID>5</PMID></DeleteCitation>",
    )
    documents = read_documents([save("pubmed.xml.gz", content)])
    assert [(d.id, d.text, d.mentions) for d in documents] == [
        ("1", "Ca2+ & β\nOne bi.\nTwo 2.", None),
        ("2", "Only a title.", None),
        ("3", "Book\nAll.", None),
        ("4", "Chapter", None),
    ]


def test_a_cut_download_gives_its_documents_and_then_an_error(save):
    content = article_set(*(article(n, f"Title {n}.") for n in range(3000)))
    packed = gzip.compress(content.encode())
    path = save("cut", packed[: len(packed) // 2])
    path = path.rename(path.with_suffix(".xml.gz"))
    *ids, error = ids_or_errors(path)
    assert len(ids) > 1000 and ids == list(map(str, range(len(ids))))
    assert "Cannot read" in error
    assert [d.id for d in islice(read_documents([path]), 2)] == ["0", "1"]


@pytest.mark.parametrize(
    "doctype",
    [
        '[<!ENTITY x SYSTEM "{folder}/outside.txt">]',
        'SYSTEM "{folder}/outside.dtd"',
        '[<!ENTITY % p SYSTEM "{folder}/outside.dtd"> %p;]',
    ],
)
def test_xml_loads_no_external_entity(save, tmp_path, doctype):
    save("outside.txt", "OUTSIDE")
    save("outside.dtd", '<!ENTITY x "OUTSIDE">')
    doctype = f"<!DOCTYPE PubmedArticleSet {doctype.format(folder=tmp_path)}>"
    content = article_set(article(1, "&x;"), article(2, "Fine."), doctype=doctype)
    error, id_ = ids_or_errors(save("a.xml", content))
    assert "a.xml:3: the record uses the entity &x;" in error
    assert id_ == "2"


def test_only_a_file_without_any_annotation_is_left_to_the_tagger(save):
    bare = "1|t|IL-2 binds.\n1|a|\n2|t|No abstract line.\n"
    assert [d.mentions for d in read_documents([save("a.txt", bare)])] == [None, None]
    documents = list(read_documents([save("b.txt", bare + texts.PUBTATOR)]))
    assert [len(document.mentions) for document in documents] == [0, 0, 4, 0]


def test_bioc_offsets_with_gaps_parts_and_bytes(save):
    passages = [
        texts.bioc_passage(0, "ββ IL-2", [("IL-2", 5, 9, "Gene", None)]),
        texts.bioc_passage(20, "IL-4 or -5", [("IL -5", 20, 22, "Gene", None)]),
    ]
    passages[1]["annotations"][0]["locations"].append({"offset": 28, "length": 2})
    [document] = read_documents(
        [save("a.json", json.dumps({"id": 1, "passages": passages}))]
    )
    assert [m[:3] for m in fields(document)] == [("IL-2", 3, 7), ("IL-4 or -5", 20, 30)]


def test_brat_gives_events_only_when_asked(save, tmp_path):
    save("a.txt", TEXT)
    save("a.ann", ANN)
    [plain], [annotated] = read_documents([tmp_path]), read_annotated([tmp_path])
    assert plain.events is None
    assert plain.mentions == annotated.mentions
    assert [m.id for m in plain.mentions] == ["T1", "T3"]
    assert plain.mentions[0].identifiers == (Identifier("HGNC:6001", "IL2"),)
    assert list(map(str, annotated.events)) == ["not Binding(Theme=IL-2, Theme=STAT1)"]
    save("a.ann", "")
    assert next(read_documents([tmp_path])).mentions is None


def test_docbins_give_ids_and_mentions(save):
    docs = list(spacy.blank("en").pipe([TEXT, "IL-2 binds.", "Ann binds."]))
    set_mentions(docs[0], [mention[1:] for mention in MENTIONS]).user_data["id"] = 11
    docs[1].ents = [docs[1].char_span(0, 4, "PROTEIN", kb_id="3558")]
    docs[2].ents = [docs[2].char_span(0, 3, "PERSON")]
    content = DocBin(docs=docs, store_user_data=True).to_bytes()
    first, second, third = read_documents([save("a.spacy", content)])
    assert (first.id, first.text, fields(first)) == ("11", TEXT, MENTIONS)
    assert (second.id, fields(second)) == (
        "a.spacy#2",
        [("IL-2", 0, 4, "PROTEIN", "3558")],
    )
    assert third.mentions is None


def test_joined_docbins_are_the_one_that_spacy_would_write(nlp, tmp_path, monkeypatch):
    monkeypatch.setattr(docbin_writing, "BINS_AT_ONCE", 2)
    monkeypatch.setattr(docbin_stream, "TOKENS_AT_ONCE", 8)
    texts = ["IL-1β binds.", "", TEXT, "Ä \0 \U0001f9ec", TEXT]
    docs, path = list(nlp.pipe(texts)), tmp_path / "a.spacy"
    docs[0].cats, docs[0].spans["own"] = {"kept": 1.0}, [docs[0][:1]]

    def packed(docs):
        return DocBin(docs=docs, store_user_data=True).to_bytes()

    for own in ([], docs):
        docbin_writing.write_docbin((packed([doc]) for doc in own), path)
        ours, theirs = map(zlib.decompress, (path.read_bytes(), packed(own)))
        assert srsly.msgpack_loads(ours) == srsly.msgpack_loads(theirs)
    assert [document.text for document in read_documents([path])] == texts


GOOD = '{"id": "ok", "text": ""}\n'
BAD_PASSAGES = '{{"id": 1, "passages": [{{"offset": 0, "text": "ab"}}, {}]}}\n' + "{}"


@pytest.mark.parametrize(
    "name, content, cause",
    [
        ("a.jsonl", '{"text": "cut\n' + GOOD, ":1: not valid JSON"),
        ("a.jsonl", "[" * 100_000 + "\n" + GOOD, ":1: not valid JSON"),
        ("a.jsonl", b'{"text": "\xe9"}\n' + GOOD.encode(), ":1 is not UTF-8"),
        ("a.jsonl", '{"text": "\\ud800"}\n' + GOOD, ":1 is not UTF-8"),
        ("a.jsonl", '{"text": "a", "mentions": [3]}\n' + GOOD, ':1: .* a "start"'),
        ("a.jsonl", '{"text": "' + "a" * 1_000_001 + '"}\n' + GOOD, ":1: .* limit"),
        ("a.txt", "1|t|IL-2\n1\t1\t4\tIL-2\tGene\nok|t|", ":2: offsets 1-4 give 'L-2'"),
        ("a.txt", "1|t|IL-2\n2\t0\t4\tIL-2\tGene\nok|t|", ":2: not a PubTator line"),
        ("a.txt", "1|t|IL-2\n1 0 4 IL-2 Gene\nok|t|", ":2: not a PubTator line"),
        ("a.xml", article_set(article("", "A"), article("ok", "")), ":3: .* PMID"),
        *(
            ("a.jsonl", BAD_PASSAGES.format(passage, GOOD), f":1: .*{cause}")
            for passage, cause in (
                ('{"offset": 1, "text": "c"}', "overlaps"),
                ('{"offset": 1e15, "text": "c"}', "limit"),
                ('{"text": "c"}', "not a BioC document"),
            )
        ),
    ],
    ids=lambda value: value[:20] if isinstance(value, str) else None,
)
def test_a_bad_record_is_named_and_the_next_is_read(save, name, content, cause):
    path = save(name, content)
    error, id_ = ids_or_errors(path)
    assert re.search(re.escape(name) + cause, error)
    assert id_ == "ok"
    with pytest.raises(InputError, match=cause):
        list(read_documents([path]))


@pytest.mark.parametrize(
    "name, content, cause",
    [
        ("a.xml", "<article><body>Text</body></article>", "XML of another kind"),
        ("a.txt", "IL-2 binds.".encode("utf-16-le"), "not UTF-8"),
        ("a.txt", "a" * 1_000_001, "limit"),
        ("a.spacy", "text", "not a DocBin"),
        ("a.pdf", "%PDF", "not a kind of text"),
    ],
    ids=range(5),
)
def test_a_file_of_another_kind_is_refused(save, name, content, cause):
    with pytest.raises(InputError, match=cause):
        list(read_documents([save(name, content)]))


def test_the_public_samples_agree(public_data):
    folder = public_data / "text-formats"
    samples = [
        d for f in sorted(folder.glob("tutorial.*")) for d in read_documents([f])
    ]
    assert len(samples) == 3 and len(samples[0].mentions) == 9
    assert len({(d.id, d.text.strip(), *d.mentions) for d in samples}) == 1
    assert len(list(read_documents([folder / "pubmed-ncbi-disease.xml"]))) == 9


PIECES = [
    *(b"", b"\n", b"\t", b" ", b"|", b";", b":", b'"', b"<", b"&", b"\xff", b"\0"),
    *(b"-1", b"0", b"1.5", b"1e999", b"9" * 5000, b"null", b"true", b"[]", b"{}"),
    *(b'"x"', b"[[1]]", b"T1", b"T9", b"E1", "²".encode(), b"\\ud800"),
]


def mutated(rng, content):
    tokens = re.findall(rb'"\w*"|\w+|.', content, re.S)
    for _ in range(rng.randint(1, 3)):
        start = rng.randrange(len(tokens) + 1)
        end = start + rng.choice([0, 1, 1, 1, 1, 5, 40])
        other = rng.randrange(len(tokens) + 1)
        copied = tokens[other : other + rng.choice([1, 10])]
        tokens[start:end] = rng.choice([[rng.choice(PIECES)], copied])
    return b"".join(tokens)


def mutated_value(rng, value):
    """Damage JSON's structure and keep its syntax, which random bytes seldom do."""
    if rng.random() < 0.02:
        return rng.choice([None, True, -1, 2.5, 1e999, "", "x", [], [1], {}, {"a": 1}])
    if isinstance(value, list):
        return [mutated_value(rng, item) for item in value]
    if isinstance(value, dict):
        kept = (key for key in value if rng.random() > 0.01)
        return {key: mutated_value(rng, value[key]) for key in kept}
    return value


@pytest.mark.parametrize(
    "name",
    [
        "a.pubtator",
        "a.jsonl",
        "bioc.json",
        "bioc.xml",
        "pubmed.xml",
        "a.ann",
        "a.a2",
        "a.nxml",
        *EXPORTS,
    ],
)
def test_any_mutation_gives_documents_or_an_input_error(save, name):
    rng = random.Random(name)
    a1, a2 = ANN.split("\n", 1)
    seeds = {**ANNOTATED, "pubmed.xml": texts.PUBMED, "a.ann": ANN, "a.a2": a2}
    seeds |= {**EXPORTS, "a.nxml": JATS}
    is_standoff = name in ("a.ann", "a.a2")
    text = save("a.txt", TEXT)
    if name == "a.a2":
        save("a.a1", a1)
    kinds = set()
    for round_ in range(600):
        content = mutated(rng, seeds[name].encode())
        if "json" in name and round_ % 2:
            value, _ = json.JSONDecoder().raw_decode(seeds[name])
            content = json.dumps(mutated_value(rng, value))
        path = save(name, content)
        for _, read in read_records(text if is_standoff else path, is_standoff):
            kinds.add(isinstance(read, InputError))
            if isinstance(read, Document):
                for m in read.mentions or ():
                    assert read.text[m.start_char : m.end_char] == m.text != ""
                read.id = "a"
                assert standoff_files(read, read.mentions or [], read.events or [])
    assert kinds == {True, False}
