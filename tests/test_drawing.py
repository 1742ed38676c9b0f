import random
from itertools import combinations
from xml.etree import ElementTree

import pytest

from spacy_guspee import InputError, render
from spacy_guspee.drawing.layout import LINE_WIDTH

from .events_by_hand import BLANK, doc_with, on, simple
from .helpers import EXPRESSION, NEG, POS


def shapes(picture, tag, within):
    """Return the elements of a tag inside the groups of a class."""
    groups = ElementTree.fromstring(picture.svg).findall("{*}g")
    return [g.find(f"{{*}}{tag}") for g in groups if within in g.get("class").split()]


def labels(picture, within):
    return sorted(text.text for text in shapes(picture, "text", within))


def words(picture):
    texts = ElementTree.fromstring(picture.svg).findall("{*}text")
    return "".join("".join(text.text.split()) for text in texts)


def test_nested_events_with_their_marks():
    inner = on(NEG, "inhibition", "B", by="C", speculated=True)
    outer = on(POS, "aid", inner, by="A", negated=True)
    picture = render(doc_with("A did not aid inhibition of B by C.", outer))
    assert labels(picture, "arc") == ["Cause", "Cause", "Theme", "Theme"]
    assert labels(picture, "entity") == ["Protein"] * 3
    assert labels(picture, "negated") == ["not +Regulation"]
    assert labels(picture, "speculated") == ["maybe −Regulation"]
    assert picture.svg in picture._repr_html_()


def test_a_list_shares_a_box_unless_its_items_nest_differently():
    text = "X aids making A, B and C."
    made = [on(EXPRESSION, "making", name) for name in "ABC"]
    aided = [on(POS, "aids", event, by="X") for event in made]
    picture = render(doc_with(text, *aided))
    assert labels(picture, "up") + labels(picture, "event") == [
        "+Regulation ×3",
        "Expression ×3",
    ]
    heads = [path.get("d").count("m") for path in shapes(picture, "path", "arc")]
    assert sorted(heads) == [1, 1, 3]
    picture = render(doc_with(text, aided[0], *made[1:]))
    assert labels(picture, "event") == ["Expression", "Expression ×2"]


def test_a_span_shows_what_lies_within_it():
    events = on(POS, "aids", "B", by="A"), on(NEG, "stops", "D", by="C")
    doc = doc_with("A aids B now. C stops D.", *events)
    picture = render(list(doc.sents)[1])
    assert words(picture) == "CstopsD."
    assert labels(picture, "box") == ["Protein", "Protein", "−Regulation"]
    assert labels(render(doc[1:3]), "box") == ["Protein"]


@pytest.mark.parametrize("text", ["", " \n", "No events <b>here</b> & \x00 there."])
def test_docs_without_events(text):
    assert words(render(BLANK(text))) == "".join(text.replace("\x00", "").split())


def test_a_file_is_not_replaced_unasked(tmp_path):
    path = tmp_path / "events.html"
    picture = render(simple("NF-κB", "Fos"), path)
    with pytest.raises(InputError, match="overwrite=True"):
        render(simple(), path)
    assert path.read_text("utf8") == str(picture)
    assert str(render(simple(), path, overwrite=True)) == path.read_text("utf8")
    with pytest.raises(InputError, match="Doc or a Span"):
        render("plain text")


@pytest.mark.parametrize("seed", range(20))
def test_long_sentences_wrap_and_boxes_never_collide(seed):
    rng = random.Random(seed)
    names = [f"w{i}x" for i in range(rng.randint(5, 120))]
    values = rng.sample(names, 4)
    for _ in range(rng.randint(1, 5)):
        theme, cause = rng.sample(values, 2)
        values.append(on(POS, rng.choice(names), theme, by=cause))
    text = "".join(name + rng.choice(" -") for name in names)
    picture = render(doc_with(text, *values[4:]))
    assert words(picture) == text.replace(" ", "")
    assert int(ElementTree.fromstring(picture.svg).get("width")) == LINE_WIDTH
    boxes = [
        [int(rect.get(name)) for name in ("y", "x", "width")]
        for rect in shapes(picture, "rect", "box")
    ]
    for (y, x, width), (other_y, other_x, _) in combinations(sorted(boxes), 2):
        assert y != other_y or x + width <= other_x
