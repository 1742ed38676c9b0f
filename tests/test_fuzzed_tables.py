"""Any mutation of a database, prototypes or names file gives a result or InputError."""

import json
import random

import pytest

from spacy_guspee import InputError
from spacy_guspee.database.facts import readings
from spacy_guspee.database.prototypes import read_prototypes
from spacy_guspee.database.reading import read_database
from spacy_guspee.names import Names, read_names

from .test_database_formats import PARTICIPANTS, TABLES, agent, biopax, element, table
from .test_names import FAMPLEX, HGNC
from .test_readers import mutated, mutated_value

ROUNDS = 200
INNER = {"type": "Binding", "Theme": ["A", "B"]}
STATEMENTS = [
    {"type": "Inhibition", "subj": agent("A", HGNC="1"), "obj": agent("B")},
    {"type": "Complex", "members": [agent("A"), agent("B")], "evidence": [{}]},
]
REACTIONS = [
    element("Transport", "s", left="#b", right="#pb #nb"),
    element("ComplexAssembly", "t", left="#a #b", right="#ab"),
    element("Control", "c", controller="#a", controlled="#s", controlType="ACTIVATION"),
]
DATABASES = {
    **{f"{name}.txt": table(rows) for name, rows in TABLES.items()},
    "own.jsonl": json.dumps({"type": "Regulation", "Theme": INNER, "Cause": "C"}),
    "indra.json": json.dumps(STATEMENTS),
    "biopax.owl": biopax(*PARTICIPANTS, *REACTIONS),
}
NAME_TABLES = {
    "hgnc.csv": HGNC,
    "mine.tsv": "synonym\tsymbol\nzapper\tZAP1\nCAN\t-\np99\tHGNC:2\n",
    **{n: FAMPLEX[n] for n in ("entities.csv", "grounding_map.csv", "relations.csv")},
}


def fuzz(path, seed, read):
    rng, refused = random.Random(path.name), 0
    for round_ in range(ROUNDS):
        content = mutated(rng, seed.encode())
        if "json" in path.name and round_ % 2:
            content = json.dumps(mutated_value(rng, json.loads(seed))).encode()
        path.write_bytes(content)
        try:
            read(path)
        except InputError:
            refused += 1
    assert 0 < refused < ROUNDS


@pytest.mark.parametrize("name", DATABASES)
def test_databases(tmp_path, name):
    def read(path):
        assert all(list(readings(fact)) for fact in read_database([path]))

    fuzz(tmp_path / name, DATABASES[name], read)


def test_prototypes(tmp_path):
    def read(path):
        assert all(word for words in read_prototypes(path).values() for word in words)

    seed = json.dumps({"Binding": ["binds", "bound"], "Localization": ["secretion"]})
    fuzz(tmp_path / "prototypes.json", seed, read)


@pytest.mark.parametrize("name", NAME_TABLES)
def test_names(tmp_path, name):
    def read(path):
        names = read_names([path])
        saved = Names.from_bytes(names.to_bytes())
        for word in ("ZAP1", "p99", "appler", "Zap family"):
            assert saved.lookup(word) == names.lookup(word)

    fuzz(tmp_path / name, NAME_TABLES[name], read)
