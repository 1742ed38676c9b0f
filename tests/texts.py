"""The same two invented abstracts in every format that is read."""

import json
import re

TITLE = "β𝒳 and IL-2"
ABSTRACT = "IL-2 binds STAT1 in asthma."
TEXT = f"{TITLE}\n{ABSTRACT}"
SECOND = "Nothing of note."
MENTIONS = [
    ("IL-2", 7, 11, "Gene", "3558"),
    ("IL-2", 12, 16, "Gene", "3558"),
    ("STAT1", 23, 28, "Gene", None),
    ("asthma", 32, 38, "Disease", "MESH:D001249"),
]

PUBTATOR = (
    f"11|t|{TITLE}\n11|a|{ABSTRACT}\n"
    + "".join(
        f"11\t{start}\t{end}\t{text}\t{label}\t{id_ or '-'}\n"
        for text, start, end, label, id_ in MENTIONS
    )
    + f"11\tAssociation\t3558\tMESH:D001249\tNovel\n\n12|t|{SECOND}\n12|a|\n"
)

KEYS = ("text", "start", "end", "label", "id")
JSONL = "".join(
    json.dumps(value, ensure_ascii=False) + "\n"
    for value in (
        {
            "id": "11",
            "text": TEXT,
            "mentions": [dict(zip(KEYS, m, strict=True)) for m in MENTIONS],
        },
        {"pmid": 12, "text": SECOND, "mentions": []},
    )
)


def bioc_passage(offset, text, mentions=()):
    annotations = [
        {
            "infons": {"type": label, "identifier": id_},
            "text": name,
            "locations": [{"offset": start, "length": end - start}],
        }
        for name, start, end, label, id_ in mentions
    ]
    return {"offset": offset, "text": text, "annotations": annotations}


BIOC_DOCUMENTS = [
    {
        "id": "11",
        "passages": [
            bioc_passage(0, TITLE, MENTIONS[:1]),
            bioc_passage(12, ABSTRACT, MENTIONS[1:]),
        ],
    },
    {"id": "12", "passages": [bioc_passage(0, SECOND)]},
]
BIOC_JSON = json.dumps({"documents": BIOC_DOCUMENTS}, indent=1, ensure_ascii=False)


def _annotations(mentions):
    return "".join(
        f'<annotation><infon key="type">{label}</infon>'
        f'<infon key="identifier">{id_ or ""}</infon><text>{text}</text>'
        f'<location offset="{start}" length="{end - start}"/></annotation>\n'
        for text, start, end, label, id_ in mentions
    )


BIOC_XML = f"""<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE collection SYSTEM "BioC.dtd">
<collection><source/>
<document><id>11</id>
<passage><offset>0</offset><text>{TITLE}</text>{_annotations(MENTIONS[:1])}</passage>
<passage><offset>12</offset>
<sentence><offset>12</offset><text>{ABSTRACT}</text>{_annotations(MENTIONS[1:])}</sentence>
</passage></document>
<document><id>12</id><passage><offset>0</offset><text>{SECOND}</text></passage></document>
</collection>
"""


def article(pmid, title, *sections):
    abstract = "".join(
        f'<AbstractText Label="AIM">{s}</AbstractText>' for s in sections
    )
    return (
        f"<PubmedArticle><MedlineCitation><PMID>{pmid}</PMID><Article>"
        f"<ArticleTitle>{title}</ArticleTitle><Abstract>{abstract}"
        "<CopyrightInformation>Not ours.</CopyrightInformation></Abstract></Article>"
        "<CommentsCorrections><PMID>999</PMID></CommentsCorrections>"
        "</MedlineCitation></PubmedArticle>\n"
    )


def article_set(*records, doctype=""):
    return (
        f'<?xml version="1.0"?>{doctype}\n'
        f"<PubmedArticleSet>\n{''.join(records)}</PubmedArticleSet>\n"
    )


PUBMED = article_set(
    article(11, TITLE, "<i>IL-2</i> binds STAT<sub>1</sub> in asthma."),
    article(12, SECOND),
)

ANN = """T1\tProtein 12 16\tIL-2
T2\tBinding 17 22\tbinds
T3\tProtein 23 28\tSTAT1
T4\tEntity 32 38\tasthma
E1\tBinding:T2 Theme:T1 Theme2:T3 Site:T4
A1\tNegation E1
A2\tSpeculation E1 false
N1\tReference T1 HGNC:6001\tIL2
R1\tNear Arg1:T1 Arg2:T3
#1\tAnnotatorNotes T1\tA note
"""

ANNOTATED = {
    "a.pubtator": PUBTATOR,
    "pubtator.txt": PUBTATOR,
    "a.jsonl": JSONL,
    "lines.json": JSONL,
    "frame.jsonl": re.sub(r'(": \d+)', r"\1.0", JSONL),
    "array.jsonl": json.dumps(list(map(json.loads, JSONL.splitlines())), indent=1),
    "bioc.json": BIOC_JSON,
    "service.json": json.dumps({"PubTator3": BIOC_DOCUMENTS}),
    "list.json": json.dumps([{"documents": BIOC_DOCUMENTS}]),
    "bioc.xml": BIOC_XML,
}
