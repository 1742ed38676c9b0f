"""Write facts as one HTML page that needs no other file and no network.

The index holds what the page filters and sorts by. The facts' details, and the sentences,
are gzipped in packs, which it opens later.
"""

import gzip
import json
from base64 import b64encode
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from hashlib import sha256
from importlib.resources import files
from itertools import batched
from typing import Any, TextIO

lazy from jinja2 import Template

from ..database.decisions import Decision
from ..drawing.picture import stylesheet
from ..drawing.svg import draw
from ..events.relations import POTENCY, Relation
from ..events.structures import Mention, name_key
from ..names import Names
from ..names.identifiers import ids_of
from .evidence import Evidence
from .tables import describe_ambiguity
from .tally import BEST_SENTENCES, VERDICTS, Row

FACTS_PER_PACK, SENTENCES_PER_PACK = 100, 1000
SCRIPTS = ("dom", "data", "decisions", "search", "network", "detail", "list", "keys")


class _Numbers(dict[Any, int]):
    """Numbers values in the order in which they are asked for."""

    def __missing__(self, value: Any) -> int:
        return self.setdefault(value, len(self))


def write_page(
    rows: Sequence[Row],
    documents: int,
    file: TextIO,
    decisions: Sequence[Decision] = (),
    names: Names | None = None,
    new_papers: Collection[str] = (),
) -> None:
    """names: Tables whose synonyms the search is to know."""
    style = stylesheet() + _source("page.css")
    script = "".join(_source(f"{name}.js") for name in SCRIPTS)
    texts = _Numbers()
    index = _index(rows, names or Names(), new_papers, texts)
    details = (
        [_details(row, texts) for row in own]
        for own in batched(rows, FACTS_PER_PACK, strict=False)
    )
    packs = list(map(_pack, details))
    index["decisions"] = list(map(_decision, decisions))
    chunks = Template(_source("page.html"), autoescape=True).generate(
        style=style,
        script=script,
        policy=f"default-src 'none'; style-src {_hash(style)}; "
        f"script-src {_hash(script)}; base-uri 'none'; form-action 'none'",
        documents=documents,
        count=len(rows),
        compared=any(row.status for row in rows),
        # Within a script element, only "<" can end the data.
        index=_json(index).replace("<", "\\u003c"),
        packs=packs,
        texts=map(_pack, batched(texts, SENTENCES_PER_PACK, strict=False)),
    )
    file.writelines(chunks)


def _source(name: str) -> str:
    return files("spacy_guspee.curation").joinpath("web", name).read_text("utf8")


def _json(value: Any) -> str:
    return json.dumps(value, separators=(",", ":"))


def _hash(source: str) -> str:
    return f"'sha256-{b64encode(sha256(source.encode()).digest()).decode()}'"


def _decision(decision: Decision) -> dict[str, str]:
    (source, relation, target), document = decision.key
    return {
        "fact": f"{source} {relation} {target}",
        "source": decision.source,
        "relation": str(relation),
        "target": decision.target,
        "decision": VERDICTS[decision.is_accepted],
        "document": document or "",
        "note": decision.note,
    }


def _stated(row: Row) -> Iterator[Evidence]:
    return (item for paper in (*row.standing, *row.discarded) for item in paper)


def _index(
    rows: Sequence[Row], names: Names, new_papers: Collection[str], texts: _Numbers
) -> dict[str, Any]:
    """A fact is a list, laid out as `data.js` reads it. Words stand for their numbers."""
    words, genes, papers = _Numbers({"": 0}), _Numbers(), _Numbers()
    mentions: dict[int, Mention] = {}
    spellings: dict[int, set[str]] = defaultdict(set)
    facts = []
    for row in rows:
        source, target = (genes[name] for name in row.key[::2])
        for number, mention in (source, row.source), (target, row.target):
            if number not in mentions or not ids_of(mentions[number]):
                mentions[number] = mention
        sentences: list[int] = []
        for item in _stated(row):
            spellings[source].add(item.source.text)
            spellings[target].add(item.target.text)
            sentences += (
                papers[item.document, item.year],
                words[item.section],
                words[item.organism],
                words[item.residue],
                int(item.background),
                texts[item.sentence],
            )
        labels = str(row.relation), row.status or "", row.novelty, row.change
        scores = round(row.score, 4), round(row.text_score, 4)
        counts = row.papers, row.papers_against, row.papers_opposite
        marks = _effect(row.relation), int(row.speculated)
        facts.append(
            [
                source,
                target,
                *(words[w] for w in labels),
                *scores,
                *counts,
                *marks,
                sentences,
            ]
        )
    ids = {number: "".join(ids_of(mention)[:1]) for number, mention in mentions.items()}
    listed = names.spellings(set(ids.values()) - {""})
    return {
        "words": list(words),
        "genes": [
            [
                m.name,
                name_key(m.name),
                ids[n],
                _others(m, spellings[n] | listed.get(ids[n], set())),
            ]
            for n, m in mentions.items()
        ],
        "papers": [[id_, year, int(id_ in new_papers)] for id_, year in papers],
        "facts": facts,
        "factsPerPack": FACTS_PER_PACK,
        "sentencesPerPack": SENTENCES_PER_PACK,
    }


def _effect(relation: Relation) -> int:
    """More degradation is drawn as less of the target."""
    return relation.sign * POTENCY.get(relation.aspect, 1)


def _others(mention: Mention, spellings: set[str]) -> list[str]:
    """One spelling of each other name, with Greek letters spelled out."""
    return sorted(set(map(name_key, spellings)) - {name_key(mention.name)})


def _pack(values: Sequence[Any]) -> str:
    content = _json(values).encode()
    return b64encode(gzip.compress(content, compresslevel=4, mtime=0)).decode()


def _details(row: Row, texts: _Numbers) -> dict[str, Any]:
    sides = {
        "stated": [*row.standing, *row.discarded],
        "denying": row.denying,
        "opposing": row.opposing,
    }
    return {
        "database": row.database,
        "partners": row.shared_partners,
        "ambiguous": list(map(describe_ambiguity, row.ambiguous)),
    } | {
        side: [
            {
                "id": paper[0].document,
                "year": paper[0].year,
                "sentences": [_sentence(item, texts) for item in paper],
                "drawing": side == "stated"
                and n < BEST_SENTENCES
                and _drawing(paper[0]),
            }
            for n, paper in enumerate(papers)
        ]
        for side, papers in sides.items()
    }


def _drawing(item: Evidence) -> str:
    """A drawing tells more than the marked words only where events nest."""
    cues = [item.cue] if item.cue else []
    return (
        draw(item.sentence, item.start_char, [item.event], cues)
        if item.flattened
        else ""
    )


def _sentence(item: Evidence, texts: _Numbers) -> dict[str, Any]:
    marked = {
        "source": item.source,
        "target": item.target,
        "site": item.site,
        "cue": item.cue,
        "trigger": item.event.trigger,
    }
    start = item.start_char
    notes = [item.section, item.organism, item.residue]
    notes += ["background"] * item.background + ["speculated"] * item.speculated
    return {
        "number": texts[item.sentence],
        "marks": [
            [role, mention.start_char - start, mention.end_char - start]
            for role, mention in marked.items()
            if mention
        ],
        "score": round(item.score, 2),
        "notes": list(filter(None, notes)),
    }
