import numpy as np
import pytest

from spacy_guspee.database.reading import read_database
from spacy_guspee.database.subevents import PathAlgebra
from spacy_guspee.events.schema import GENIA
from spacy_guspee.factories import paper_model
from spacy_guspee.learning.optimizer import logger
from spacy_guspee.models.paper.distributions import Tables
from spacy_guspee.models.paper.training import expected_loss
from spacy_guspee.models.paper.vocabulary import model_features
from spacy_guspee.pipeline.corpus import read_docbins

from .helpers import (
    NAMES,
    NEG,
    NESTED,
    POS,
    VOCAB,
    fact,
    parsed,
    predicted,
    slope,
    supervision_of,
    trees_of,
)

ALGEBRA = PathAlgebra(GENIA.for_entities(["Protein"]))


def trained(prepared, prototypes=None, **settings):
    trees = trees_of(doc for _, doc in read_docbins([prepared / "train.spacy"], VOCAB))
    supervision = supervision_of(
        trees, read_database([prepared / "database.jsonl"]), prototypes
    )
    model = paper_model(**settings)
    model.attrs["fit"](model, trees, supervision)
    return model


def test_the_event_of_figure_1_gives_three_sub_events():
    event = fact(POS, Cause="BCL", Theme=fact(NEG, Cause="IL-10", Theme="RFLAT"))
    bcl = (((POS, "Cause"),), "bcl")
    assert sorted(ALGEBRA.sub_events(event)) == [
        ((((NEG, "Cause"),), "il10"), (((NEG, "Theme"),), "rflat")),
        (bcl, (((POS, "Theme"), (NEG, "Cause")), "il10")),
        (bcl, (((POS, "Theme"), (NEG, "Theme")), "rflat")),
    ]


def test_a_chain_of_regulations_collapses_below_the_top_event():
    chain = fact(
        NEG, Theme=fact(POS, Theme=fact(NEG, Theme=fact("Binding", Theme="b")))
    )
    [(_, (path, _))] = ALGEBRA.sub_events(fact(NEG, Cause="a", Theme=chain))
    assert [name for name, _ in path] == [NEG, POS, "Binding"]


@pytest.mark.parametrize(
    "prototypes", [None, {NEG: ["inhibits"], "Binding": ["binds"]}]
)
def test_no_step_of_em_lowers_the_objective(prepared, prototypes, monkeypatch):
    lines = []
    monkeypatch.setattr(logger, "info", lines.append)
    trained(prepared, prototypes, passes=12, max_proteins=3)
    losses = [float(line.split()[-1].replace(",", "")) for line in lines]
    assert len(losses) == 12
    assert (np.diff(losses) <= 1e-6).all()
    assert losses[-1] < losses[0] - 100


def test_the_gradient_of_the_m_step(prepared):
    model = trained(prepared, {NEG: ["inhibits"]})
    features, rng = model_features(model), np.random.default_rng(0)
    counts = Tables._make(
        rng.random(table.shape) * np.isfinite(table) for table in features.fixed
    )
    weights, direction = rng.normal(size=(2, sum(table.size for table in counts)))

    def loss(point):
        return expected_loss(model.layers[0], features, counts, 0.1, point)

    expected = slope(lambda point: loss(point)[0], weights, direction)
    assert loss(weights)[1] @ direction == pytest.approx(expected, rel=1e-5)


def test_it_learns_the_nested_event_from_the_database(prepared):
    model = trained(prepared, passes=3, max_proteins=3)
    spec = "BCL:1:nsubj stimulates:1:ROOT inhibition:1:dobj"
    spec += " of:4:case RFLAT:2:nmod by:6:case IL-10:2:nmod"
    [[inner, outer]] = predicted(model, [parsed(spec, NAMES)], 0.0)
    assert [str(outer), str(inner)] == NESTED
    assert 0.5 < outer.score <= inner.score <= 1
