"""Generate short statements of what an enzyme does. They are model-labelled.

The parser has seen few of these verbs, and often takes "deubiquitinates" for a noun.
From these sentences, the extractors learn to read such parses.
"""

import random
import re
from collections.abc import Iterator
from itertools import product
from string import ascii_uppercase

from spacy_guspee.events.document import Document
from spacy_guspee.events.mentions import PROTEIN
from spacy_guspee.events.relations import BINDING, CAUSE, SITE, THEME
from spacy_guspee.events.structures import Event, Mention

from .conventions import MODIFICATIONS, NEGATIVE, POSITIVE

# A is the Cause, B the Theme and S the Site. V is the verb's root, and N its noun. The
# regulation's trigger is marked + or -, and else is that word. * marks a binding.
TEMPLATES = (
    "<A> <Ves> <B>",
    "<A> directly <Ves> <B>",
    "<A> <Ved> <B>",
    "<A> can <Ve> <B>",
    "We show that <A> <Ves> <B>",
    "Here, <A> specifically <Ves> <B>",
    "<A> <*binds> and <Ves> <B>",
    "<A> <*interacts> with and <Ves> <B>",
    "<A> acts by <Ving> <B>",
    "<B> is <Ved> by <A>",
    "<B> was rapidly <Ved> by <A>",
    "We observed <N> of <B> by <A>",
    "<A> <+catalyzes> the <N> of <B>",
    "<A> <+targets> <B> for <N>",
    "<A> <+promotes> <B> <N>",
    "<A> <-prevents> <N> of <B>",
)
ENDINGS = (".", ".", ".", " in vitro.", " in these cells.", " at <S>.", " on <S>.")
# By type, each verb's root and its noun.
VERBS = {
    **{
        name: [(word.removesuffix("ion"), word) for word in words]
        for name, words in MODIFICATIONS.items()
        if not name.startswith("DNA")
    },
    "Cleavage": [("cleav", "cleavage")],
    "Protein_catabolism": [("degrad", "degradation")],
}
# By the start of a modification's name. The others are made at lysines.
RESIDUES = {
    "cleav": ["Asp", "D"],
    "glyco": ["Asn", "N", "serine "],
    "hydro": ["Pro", "proline "],
    "palmi": ["Cys", "cysteine "],
    "phosp": ["Ser", "Thr-", "Y", "tyrosine "],
}
REGULATIONS = {"+": POSITIVE, "-": NEGATIVE}


def statements(copies: int = 2) -> Iterator[Document]:
    rng = random.Random(0)
    for number, (template, name, copy) in enumerate(
        product(TEMPLATES, VERBS, range(copies))
    ):
        verb = rng.choice(VERBS[name]) if copy else VERBS[name][0]
        ending = rng.choice(ENDINGS) if name in MODIFICATIONS else "."
        yield _statement(str(number), template + ending, name, *verb, rng)


def _statement(
    id_: str, template: str, name: str, root: str, noun: str, rng: random.Random
) -> Document:
    residues = RESIDUES.get(
        name.removeprefix("De").lower()[:5], ["Lys", "K", "lysine "]
    )
    site = f"{rng.choice(residues)}{rng.randint(2, 900)}"
    words = {"A": _name(rng), "B": _name(rng), "N": noun, "S": site}
    text, spans = "", {}
    for plain, mark, rest in re.findall(r"([^<]*)(?:<(.)(\w*)>)?", template):
        text += plain
        word = root + rest if mark == "V" else words.get(mark, rest)
        spans[mark] = word, len(text), len(text) + len(word)
        text += word + (_variant(rng) if mark == "A" else "")
    cause, theme = (Mention(*spans[mark], PROTEIN) for mark in "AB")

    def event(type_: str, mark: str, *arguments: tuple[str, Mention | Event]) -> Event:
        return Event(type_, Mention(*spans[mark], type_), arguments)

    own = "V" if "V" in spans else "N"
    sites = [(SITE, Mention(*spans["S"], SITE))] if "S" in spans else []
    inner = event(name, own, (THEME, theme), *sites)
    sign = next((mark for mark in REGULATIONS if mark in spans), own)
    regulation = REGULATIONS.get(sign, POSITIVE)
    events = [inner, event(regulation, sign, (THEME, inner), (CAUSE, cause))]
    if "*" in spans:
        events.append(event(BINDING, "*", (THEME, cause), (THEME, theme)))
    return Document(id_, text, [cause, theme], events)


def _name(rng: random.Random) -> str:
    letters = "".join(rng.choices(ascii_uppercase, k=rng.randint(3, 4)))
    digits = rng.choice(["", str(rng.randint(1, 9)), str(rng.randint(1, 40))])
    two_words = f"{rng.choice(['cyclin', 'histone', 'annexin'])} {letters[0]}"
    return rng.choice([letters, letters, letters.capitalize(), two_words]) + digits


def _variant(rng: random.Random) -> str:
    """The tagger leaves a mutation out of a name, and the corpora seldom have one."""
    before, after = rng.sample("ADEGKLRSTVY", 2)
    notation = rng.choice(["({})", " ({})", "-{}", " {}", *[""] * 20])
    return notation.format(f"{before}{rng.randint(2, 900)}{after}")
