import pytest

from spacy_guspee import InputError
from spacy_guspee.formats.documents import read_annotated
from spacy_guspee.formats.standoff import format_standoff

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
        ("Binding,T3,T1", "not a standoff line"),
    ],
)
def test_a_broken_annotation_is_named_by_file_and_line(read, lines, cause):
    with pytest.raises(InputError, match=rf"v2\.a2:2: .*{cause}"):
        read(TRIGGER + lines)
