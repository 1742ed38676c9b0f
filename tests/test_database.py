import json

import pytest

from spacy_guspee import InputError
from spacy_guspee.database.facts import readings
from spacy_guspee.database.jsonl import write_database
from spacy_guspee.database.prototypes import read_prototypes
from spacy_guspee.database.reading import read_database
from spacy_guspee.events.schema import Role

from .helpers import EXPRESSION, NEG, POS, fact, parsed, supervision_of, trees_of

LINE = '{"type": "Binding", "Theme": ["A", "B"]}'


@pytest.fixture
def read(tmp_path):
    def read(text):
        (tmp_path / "facts.jsonl").write_bytes(text.encode())
        return read_database([tmp_path])

    return read


def test_an_export_is_a_sorted_set_with_inner_events_on_their_own_lines(tmp_path):
    nested = fact(POS, Cause="A", Theme=fact(EXPRESSION, Theme="β"))
    write_database(
        [nested, fact("Binding", Theme=["A", "B"]), nested], tmp_path / "out.jsonl"
    )
    inner = {"type": EXPRESSION, "Theme": "β"}
    lines = (tmp_path / "out.jsonl").read_text("utf8").splitlines()
    assert list(map(json.loads, lines)) == [
        json.loads(LINE),
        inner,
        {"type": POS, "Cause": "A", "Theme": inner},
    ]
    assert nested in read_database([tmp_path / "out.jsonl"])


def test_a_byte_order_mark_crlf_blank_lines_and_repeats_change_nothing(read):
    swapped = LINE.replace('"A", "B"', '"B", "A"')
    assert (
        read(f"\ufeff{LINE}\r\n\r\n{swapped}\r\n")
        == read(LINE)
        == [fact("Binding", Theme=["A", "B"])]
    )


def test_the_letter_case_of_types_and_roles_changes_nothing(read):
    lines = [
        '{"Type": " binding", "THEME": ["A", "B"]}',
        '{"type": "Sale", "Goods": "A"}',
    ]
    lines += ['{"type": "Sale", "Goods": "B"}', '{"type": "SALE", "goods ": "C"}']
    expected = [
        fact("Binding", Theme=["A", "B"]),
        *(fact("Sale", Goods=n) for n in "ABC"),
    ]
    assert read("\n".join(lines)) == expected


def test_an_open_type_has_a_reading_for_each_choice(read):
    [open_fact] = read(json.dumps({"type": [POS, NEG], "Theme": "IL-2"}))
    assert set(readings(open_fact)) == {fact(POS, Theme="il2"), fact(NEG, Theme="il2")}


@pytest.mark.parametrize(
    "line, cause",
    [
        ("Binding\tA\tB", "not valid JSON"),
        ('["Binding"]', "not a JSON object"),
        ('{"Theme": "A"}', '"type" must be'),
        ('{"type": "Binding"}', "no argument"),
        ('{"type": "Binding", "Theme": 7}', '"Theme" must be a name'),
        ('{"type": "Binding", "Theme": [["A"]]}', '"Theme" must be a name'),
        ('{"type": "X", "Theme": ' * 40 + '"A"' + "}" * 40, "deep"),
        ("[" * 100_000, "not valid JSON"),
        ('{"type": ["X", "Y"], "Theme": ' * 12 + '"A"' + "}" * 12, "readings"),
    ],
    ids=lambda value: value[:24],
)
def test_a_malformed_line_is_named(read, line, cause):
    with pytest.raises(InputError, match=rf"facts\.jsonl:3: .*{cause}"):
        read(f"{LINE}\n\n{line}\n")


@pytest.mark.parametrize(
    "text", ["[]", '{"Binding": "binds"}', '{"Binding": ["binds to"]}', "{"]
)
def test_malformed_prototypes_are_named(tmp_path, text):
    (tmp_path / "words.json").write_text(text)
    with pytest.raises(InputError, match=r"words\.json"):
        read_prototypes(tmp_path / "words.json")


@pytest.fixture
def trees():
    return trees_of([parsed("A:1:nsubj binds:1:ROOT B:1:dobj", "AB")])


def test_the_schema_is_read_off_the_database(trees):
    facts = [
        fact("Sale", Goods=["a", "b"]),
        fact("Ban", Target=fact("Sale", Goods="c", Buyer="d")),
    ]
    ban, sale = supervision_of(trees, facts).schema.types
    assert ban.roles == (Role("Target", takes_events=True, entities=()),)
    assert [role[:3] for role in sale.roles] == [
        ("Goods", False, 2),
        ("Buyer", False, 1),
    ]


def test_an_unknown_prototype_type_is_refused(trees):
    with pytest.raises(
        InputError, match=r"unknown event type, 'Bonding'. Use one of Binding"
    ):
        supervision_of(trees, [fact("Binding", Theme="A")], {"Bonding": ["binds"]})


def test_a_database_that_matches_no_protein_is_refused(trees):
    with pytest.raises(InputError, match=r"matches no protein.*p04637.*A, B"):
        supervision_of(trees, [fact("Binding", Theme="P04637")])
