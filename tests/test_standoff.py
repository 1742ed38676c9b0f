import gzip

import pytest

from spacy_guspee import Identifier, InputError, Mention
from spacy_guspee.formats.documents import read_annotated
from spacy_guspee.formats.standoff import format_standoff, standoff_files

TEXT = "Title\r\nβ𝒳 binds B."
A1 = "T1\tProtein 7 9\tβ𝒳\nT2\tProtein 16 17\tB\n"
TRIGGER = "T3\tBinding 10 15\tbinds\n"
A2 = f"{TRIGGER}E1\tBinding:T3 Theme:T1 Theme2:T2\n"


@pytest.fixture
def read(tmp_path):
    def read(a2, a1=A1):
        for suffix, text in (("txt", TEXT), ("a1", a1), ("a2", a2)):
            (tmp_path / f"my file.v2.{suffix}").write_bytes(text.encode())
        [document] = read_annotated([tmp_path])
        return document

    return read


def test_a_round_trip_with_crlf_and_characters_beyond_the_bmp(read):
    document = read(A2.replace("\n", "\r\n"), A1.replace("\n", "\r\n"))
    assert document.id == "my file.v2"
    assert format_standoff(document.mentions, document.events) == (A1, A2)


def test_sites_are_left_out_and_modifications_are_kept(read):
    document = read(
        f"{TRIGGER}T4\tEntity 0 5\tTitle\nE1\tBinding:T3 Theme:T2  Site:T4\nM1\tNegation E1\n"
    )
    assert list(map(str, document.events)) == ["not Binding(Theme=B)"]


@pytest.mark.parametrize(
    "lines, cause",
    [
        ("E1\tBinding:T3 Theme:T9", "T9 is not defined"),
        ("E1\tBinding:T3 Theme:E1", "cycle"),
        ("T4\tBinding 0 5\tbinds", "offsets 0-5 give 'Title'"),
        ("T4\tBinding 10 500", "offsets"),
        ("T1\tBinding 10 15\tbinds", "used twice"),
        ("*\tEquiv", "not a standoff line"),
        ("Binding,T3,T1", "not a standoff line"),
    ],
)
def test_a_broken_annotation_is_named_by_file_and_line(read, lines, cause):
    with pytest.raises(InputError, match=rf"v2\.a2:2: .*{cause}"):
        read(TRIGGER + lines)


def test_offsets_counted_before_the_text_got_its_crlf(read):
    document = read(
        "T3\tBinding 9 14\tbinds\nE1\tBinding:T3 Theme:T1", "T1\tProtein 6 8\tβ𝒳"
    )
    assert document.text == TEXT.replace("\r", "")
    assert list(map(str, document.events)) == ["Binding(Theme=β𝒳)"]


@pytest.mark.parametrize("span", ["7 9;16 17\tβ𝒳 B", "16 17;7 9\tB β𝒳"])
def test_a_discontinuous_span_runs_from_its_first_part_to_its_last(read, span):
    assert read("", f"T1\tProtein {span}").mentions[0].text == "β𝒳 binds B"
    with pytest.raises(InputError, match="offsets"):
        read("", f"T1\tProtein {span}CL")


def test_upper_case_and_gzipped_files_belong_together(tmp_path):
    (tmp_path / "a.v2.TXT.gz").write_bytes(gzip.compress(TEXT.encode()))
    (tmp_path / "a.v2.A1").write_bytes(A1.encode())
    (tmp_path / "a.v2.a2.gz").write_bytes(gzip.compress(A2.encode()))
    [document] = read_annotated([tmp_path])
    assert standoff_files(document, document.mentions, document.events) == {
        "a.v2.a2": A2
    }


def test_any_mention_can_be_written_and_read_back(read):
    gene = Identifier("HGNC:1", "B one")
    mentions = [
        Mention("β𝒳", 7, 9, "Cell line", "T1"),
        Mention("B", 16, 17, "Gene", "T1", identifiers=(gene,)),
    ]
    a1, _ = format_standoff(mentions, [])
    assert [(m.id, m.label, m.identifiers) for m in read("", a1).mentions] == [
        ("T2", "Cell_line", ()),
        ("T3", "Gene", (gene,)),
    ]
