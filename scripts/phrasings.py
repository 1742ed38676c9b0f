"""Generate sentences for the ways of stating a fact that corpora have too seldom.

A grammar writes both a sentence and its facts, so these are model-labelled.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from random import Random
from typing import NamedTuple

from spacy_guspee.events.relations import BINDS, GENERAL, Relation

from . import phrases as words

Stated = tuple[str, Relation, str]
NAME = re.compile(r"<([^<>]+)>")


class Clause(NamedTuple):
    text: str  # with each name in angle brackets
    facts: list[Stated]


class Phrase(NamedTuple):
    text: str
    names: list[str]
    sign: int = 1
    aspect: str = GENERAL


def inflected(verb: str, ending: str) -> str:
    """ending: "s", "ed", "ing" or nothing."""
    head, *rest = verb.split(" ", 1)
    if ending == "ed" and head in words.PARTICIPLES:
        head = words.PARTICIPLES[head]
    elif ending == "s":
        head = (
            re.sub(r"(?<=[^aeiou])y$", "ie", re.sub(r"(s|sh|ch|x)$", r"\1e", head))
            + "s"
        )
    elif ending:
        head = re.sub(r"(?<=[^aeiou])y$", "i", head) if ending == "ed" else head
        head = re.sub(r"(control)$", r"\1l", head).removesuffix("e") + ending
    return " ".join([head, *rest])


class Writer:
    def __init__(self, symbols: Sequence[str], seed: int) -> None:
        self.symbols, self.rng = symbols, Random(seed)

    def one(self, options: str) -> str:
        return self.rng.choice(options.split("|"))

    def maybe(self, chance: float, options: str) -> str:
        return self.one(options) if self.rng.random() < chance else ""

    def names(self, chance_of_more: float = 0.12, described: bool = False) -> Phrase:
        """One name, or a list. Some of a list's names may be excluded from the fact."""
        a, b, c = self.rng.sample(self.symbols, 3)
        if self.rng.random() >= chance_of_more:
            form = self.maybe(0.15 * described, words.DESCRIBED) or "{}"
            return Phrase(form.format(f"<{a}>"), [a])
        text, own = self.rng.choice(
            [
                *[(f"<{a}> and <{b}>", [a, b])] * 3,
                (f"<{a}>, <{b}>{self.one(',|')} and <{c}>", [a, b, c]),
                (f"both <{a}> and <{b}>", [a, b]),
                (
                    f"<{a}>{self.one(', but not| but not| rather than|, not')} <{b}>",
                    [a],
                ),
            ]
        )
        return Phrase(text, own)

    def agent(self, plain: float = 0.55) -> Phrase:
        if self.rng.random() < plain:
            return self.names(described=True)
        sign, names = self.rng.choices([1, -1, 0], [3, 6, 0.7])[0], self.names(0.06)
        return names._replace(
            text=self.one(words.AGENTS[sign]).format(names.text), sign=sign
        )

    def outcome(self, bare: float = 0.15) -> Phrase:
        """What is changed. Its sign is -1 for a reverse, such as a dephosphorylation."""
        if self.rng.random() < bare:
            return self.names(described=True)
        names = self.names()
        if self.rng.random() < 0.45:
            verb, aspect, sign = self.modifying()
            noun = self.maybe(0.1, words.KINDS.get(aspect, "")) + words.NOUNS.get(
                verb, f"{verb[:-1]}ion"
            )
            form = self.one(words.OF_NOUN).replace("N", noun) + self.site(aspect)
            if verb == "phosphorylate" and len(names.names) == 1:
                form = self.maybe(0.3, words.PHOSPHORYLATED) or form
        else:
            aspect, sign, forms = self.rng.choices(
                words.OUTCOMES, words.OUTCOME_WEIGHTS
            )[0]
            form = self.one(forms)
        return Phrase(form.format(names.text), names.names, sign, aspect)

    def modifying(self) -> tuple[str, str, int]:
        aspect = self.rng.choices(
            *zip(*words.MODIFICATION_WEIGHTS.items(), strict=True)
        )[0]
        verb = self.one(words.MODIFYING[aspect])
        can_reverse = aspect != "cleavage" and not verb.startswith(
            ("poly", "mono", "tri", "O-", "ADP")
        )
        return (
            (f"de{verb}", aspect, -1)
            if can_reverse and self.rng.random() < 0.3
            else (verb, aspect, 1)
        )

    def site(self, aspect: str) -> str:
        residue = self.one(words.RESIDUES.get(aspect, "")) + str(
            self.rng.randrange(5, 900)
        )
        return self.maybe(
            0.2 * (aspect in words.RESIDUES), f" at {residue}| on {residue}"
        )

    def active(self, verb: str) -> str:
        adverb = self.maybe(0.2, words.ADVERBS)
        if self.rng.random() < 0.1:
            return f"{self.one(words.AUXILIARIES)} {adverb}{verb}"
        return adverb + inflected(verb, self.one("s|s|ed"))

    def passive(self, verb: str) -> str:
        auxiliary = self.one("is|was|is|was|can be")
        return f"{auxiliary} {self.maybe(0.2, words.ADVERBS)}{inflected(verb, 'ed')}"

    def acting(self, agent: Phrase, verb: str, outcome: Phrase, more: str = "") -> str:
        """Join three parts by one of English's constructions. more: Follows the object."""
        a, b, process = agent.text, outcome.text + more, self.one(words.PROCESSES)
        governing = (
            self.active(self.one("inhibit|promote|regulate|suppress|enhance"))
            + f" {process}"
        )
        return self.rng.choice(
            [
                *[f"{a} {self.active(verb)} {b}"] * 9,
                *[f"{outcome.text} {self.passive(verb)}{more} by {a}"] * 4,
                f"{a} {governing} {self.one('by|through|via')} {inflected(verb, 'ing')} {b}",
                f"{a}, which {self.active(verb)} {b}, {governing}",
                f"{a} {self.one(words.RELATIVES)} that {self.active(verb)} {b}",
                f"{a} {self.active(verb)} {b} {self.one(words.PURPOSES)} {process}",
            ]
        )

    def regulation(self) -> Clause:
        agent, sign, outcome = (
            self.agent(),
            self.rng.choice([1, 1, 1, -1, -1, -1, 0]),
            self.outcome(),
        )
        verb, b = self.one(words.REGULATING[sign]), outcome.text
        frame = self.maybe(0.3, words.FRAMES[sign])
        if "{a}-" in frame:
            agent = self.names(0)
        text = (
            frame.format(a=agent.text, b=b)
            if frame
            else self.acting(agent, verb, outcome)
        )
        return Clause(text, stated(agent, outcome, sign))

    def setting(self) -> Clause:
        """The cause is where or when the change was seen."""
        cause, sign, outcome = (
            self.rng.choice([1, -1, -1]),
            self.rng.choice([1, -1]),
            self.outcome(0.05),
        )
        names = self.names(0)
        change = self.one(words.CHANGES[sign]).format(outcome.text)
        place = self.one(words.SETTINGS[cause]).format(names.text)
        text = self.one(f"{change} {place}|{change} {place}|{place}, {change}")
        if self.rng.random() < 0.25:
            cells = self.one(words.CELLS[cause]).format(names.text)
            verb = self.one("showed|exhibited|displayed|had")
            text = f"{cells} {verb} {self.one(words.CHANGED[sign])} {outcome.text}"
        return Clause(text, stated(names._replace(sign=cause), outcome, sign))

    def direct(self) -> Clause:
        """One word says both what changes and which way."""
        agent, target = self.names(described=True), self.names(described=True)
        verb, aspect, sign = (
            self.modifying()
            if self.rng.random() < 0.75
            else self.rng.choice(words.DIRECT)
        )
        facts, more = (
            stated(agent, target._replace(aspect=aspect), sign),
            self.site(aspect),
        )
        a, b, chance = agent.text, target.text, self.rng.random()
        if chance < 0.2 and aspect in words.MODIFYING:
            noun = words.NOUNS.get(verb, f"{verb[:-1]}ion")
            phrase = self.one(words.NOMINALS).replace("N", noun).format(a=a, b=b)
            return Clause(self.one(words.ABOUT).format(phrase), facts)
        if chance < 0.4:
            other, relation = self.rng.choice(words.SECOND_VERBS)
            facts += stated(
                agent, target._replace(aspect=relation.aspect), relation.sign
            )
            first, second = (other, verb) if relation == BINDS else (verb, other)
            end, thus = self.one("s|ed"), self.maybe(0.2, "thereby |thus ")
            texts = [
                f"{a} {inflected(first, end)} and {thus}{inflected(second, end)} {b}",
                f"{a} {inflected(first, end)} {b} and {inflected(second, end)} it",
                f"{b} is {inflected(first, 'ed')} and {inflected(second, 'ed')} by {a}",
                f"{a} {inflected(second, end)} {b} by {inflected(first, 'ing')} it",
            ]
            return Clause(self.rng.choice(texts), facts)
        return Clause(self.acting(agent, verb, target, more), facts)

    def fixed(self) -> Clause:
        relation, frames = self.rng.choices(words.FIXED, words.FIXED_WEIGHTS)[0]
        frame = self.one(frames)
        a, b = (
            self.names(0.15 * (f"{{{n}}}" in frame.split() and " and " not in frame))
            for n in "ab"
        )
        facts = (
            stated(a, b._replace(aspect=relation.aspect), relation.sign)
            if relation
            else []
        )
        text = frame.format(a=a.text, b=b.text, c=self.names(0).text)
        text = re.sub(r"\[([a-z].*?)]", lambda verb: self.active(verb[1]), text)
        return Clause(
            text if frame[-1] != "…" else self.one(words.ABOUT).format(text[:-1]), facts
        )

    def nested(self) -> Clause:
        """A third name induces the outcome, and the agent changes that."""
        agent, inducer, outcome = self.agent(), self.names(0), self.outcome(0)
        sign = self.rng.choice([1, -1, -1])
        if self.rng.random() < 0.25:
            outcome = Phrase(self.one(words.PROCESSES), [])
        induced = outcome.text.removeprefix("the ")
        text = self.one(words.INDUCED).format(a=inducer.text, b=induced)
        whole = self.acting(
            agent, self.one(words.REGULATING[sign]), outcome._replace(text=text)
        )
        return Clause(whole, stated(agent, outcome, sign) + stated(inducer, outcome, 1))

    def role(self) -> Clause:
        """A name is described by what it does to another."""
        sign, own, other = self.rng.choice([1, -1]), self.names(0), self.names(0)
        noun = self.one(words.ROLES[sign])
        described = self.one(words.ROLE_PHRASES).format(
            a=own.text, b=other.text, n=noun
        )
        facts, chance = stated(own, other, sign), self.rng.random()
        if chance < 0.3:
            return Clause(f"{described} {self.one(words.IDLE)}", facts)
        third, effect = (
            self.names(0) if chance < 0.6 else self.outcome(),
            self.rng.choice([1, -1]),
        )
        verb = self.active(self.one(words.REGULATING[effect]))
        if chance < 0.6:
            return Clause(
                f"{third.text} {verb} {described}", facts + stated(third, own, effect)
            )
        facts += stated(own, third, effect) + stated(other, third, effect * sign)
        return Clause(f"{described} {verb} {third.text}", facts)

    def two_outcomes(self) -> Clause:
        agent, parts, facts = self.agent(), [], []
        for _ in range(2):
            sign, outcome = self.rng.choice([1, -1]), self.outcome()
            parts.append(
                f"{inflected(self.one(words.REGULATING[sign]), 'ed')} {outcome.text}"
            )
            facts += stated(agent, outcome, sign)
        return Clause(
            f"{agent.text} {self.one(' and | and | but |, and also ').join(parts)}",
            facts,
        )

    def respectively(self) -> Clause:
        a, b, c, d = (self.names(0) for _ in range(4))
        verb, aspect, sign = self.modifying()
        form = "{}"
        if self.rng.random() < 0.6:
            aspect, own, forms = self.rng.choices(
                words.OUTCOMES, words.OUTCOME_WEIGHTS
            )[0]
            sign = self.rng.choice([1, -1])
            verb, form, sign = (
                self.one(words.REGULATING[sign]),
                self.one(forms),
                sign * own,
            )
        text = f"{a.text} and {b.text} {verb} {form.format(f'{c.text} and {d.text}')}, respectively"
        return Clause(
            text,
            stated(a, c._replace(aspect=aspect), sign)
            + stated(b, d._replace(aspect=aspect), sign),
        )

    def micro_rna(self) -> Clause:
        name = self.one("miR-|miR-|microRNA-|hsa-miR-") + str(
            self.rng.randrange(1, 600)
        )
        name += self.maybe(0.4, "a|-5p|-3p")
        rna, target = Phrase(f"<{name}>", [name]), self.names()
        frame = self.maybe(0.5, words.TARGETING)
        text = frame.format(a=rna.text, b=target.text) or self.acting(
            rna, "target", target
        )
        return Clause(text, stated(rna, target, -1))

    def denial(self) -> Clause:
        outcome, verb = (
            self.outcome(),
            self.one(words.REGULATING[self.rng.choice([1, -1, 0])]),
        )
        return Clause(
            self.one(words.DENIALS).format(a=self.agent().text, v=verb, b=outcome.text),
            [],
        )

    def clause(self) -> Clause:
        kinds: dict[Callable[[], Clause], int] = {
            self.regulation: 30,
            self.direct: 20,
            self.fixed: 28,
            self.setting: 9,
            self.nested: 5,
            self.role: 3,
            self.two_outcomes: 3,
            self.respectively: 1,
            self.micro_rna: 2,
            self.denial: 2,
        }
        return self.rng.choices(list(kinds), list(kinds.values()))[0]()

    def sentence(self) -> Clause:
        text, facts = self.clause()
        if self.rng.random() < 0.08:
            second = self.clause()
            text, facts = (
                text + self.one(", and |, whereas |, while |; ") + second.text,
                facts + second.facts,
            )
        text = self.maybe(0.25, words.OPENINGS) + text + self.maybe(0.35, words.ENDINGS)
        return Clause(f"{text[0].upper()}{text[1:]}.", facts)


def stated(agent: Phrase, outcome: Phrase, sign: int) -> list[Stated]:
    relation = Relation(outcome.aspect, agent.sign * sign * outcome.sign)
    return [(a, relation, b) for a in agent.names for b in outcome.names]


def generate(
    symbols: Sequence[str], count: int, seed: int = 0
) -> Iterator[tuple[str, list[tuple[int, int]], list[Stated]]]:
    """Yield sentences, each with the offsets of its names and its facts."""
    writer = Writer(symbols, seed)
    for text, facts in (writer.sentence() for _ in range(count)):
        found = enumerate(NAME.finditer(text))
        yield (
            NAME.sub(r"\1", text),
            [(m.start() - 2 * n, m.end() - 2 * n - 2) for n, m in found],
            facts,
        )
