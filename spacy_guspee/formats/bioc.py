"""BioC documents, in the shape of BioC JSON. An XML element is given that shape first."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from ..errors import InputError, if_malformed
from ..events.document import Citation, Document, Section
from ..events.structures import Mention
from .given_mentions import DocumentOfCollection
from .papers import (
    ABSTRACT,
    OTHER,
    REFERENCES,
    TITLE,
    Ids,
    cited,
    section_name,
    year_in,
)
from .records import PassedOver, check_length, concept_id, mention_at, whole_number

Node = dict[str, Any]
# BioC leaves the names of infons open. These are PubTator's, GNormPlus's and bconv's.
IDENTIFIER_INFONS = ("identifier", "ncbi gene", "cui", "concept_id", "mesh")
DATE_INFONS = ("year", "date", "journal")


def bioc_element(where: str, element: Any) -> Document | PassedOver:
    return bioc_document(where, _node(element))


def _node(element: Any) -> Node:
    node: Node = {
        "id": element.findtext("id"),
        "offset": element.findtext("offset"),
        "text": "".join(element.xpath("text//text()")),
        "infons": {infon.get("key"): infon.text for infon in element.findall("infon")},
        "locations": [dict(place.attrib) for place in element.findall("location")],
    }
    for tag in ("passage", "sentence", "annotation"):
        node[f"{tag}s"] = list(map(_node, element.findall(tag)))
    return node


def bioc_document(where: str, node: Node) -> Document | PassedOver:
    """Put each passage at its offset, with line ends in the gaps. Leave out references."""
    with if_malformed(
        f"{where}: not a BioC document ({{error}}). It needs an id, passages with "
        "an offset, and annotations with a location's offset and length."
    ):
        return _document(where, node)


def _document(where: str, node: Node) -> Document | PassedOver:
    ids, infons = _ids(node)
    where = f"{where}: document {ids.best()}"
    parts, references = [], []
    pieces, sections, length = [], [], 0
    for name, part in _parts(node):
        is_text = part.get("text") and not part.get("sentences")
        if name == REFERENCES:
            offset = whole_number(part["offset"]) if is_text else 0
            references.append(range(offset, offset + len(part.get("text") or "")))
            continue
        parts.append(part)
        if is_text:
            offset = whole_number(part["offset"])
            check_length(where, offset)
            if offset < length:
                raise InputError(
                    f"{where}: the passage at offset {offset} overlaps the one before, "
                    f"which ends at {length}. Count offsets from the document's start."
                )
            pieces += ["\n" * (offset - length), part["text"]]
            length = offset + len(part["text"])
            sections.append(Section(name, offset, length))
    text = "".join(pieces)
    mentions = [
        _mention(where, text, part, annotation)
        for part in [node, *parts]
        for annotation in part.get("annotations") or ()
        if (locations := annotation.get("locations"))  # else it is on the whole passage
        and not (
            part is node and any(_extent(locations[0])[0] in r for r in references)
        )
    ]
    year = year_in([node.get("date"), node.get("year"), *map(infons.get, DATE_INFONS)])
    document = DocumentOfCollection(
        ids.best(), text, mentions or None, sections=sections, year=year
    )
    is_full_text = any(name not in (TITLE, ABSTRACT) for name, _, _ in sections)
    return cited(document, ids, Citation(is_full_text=is_full_text))


def _ids(node: Node) -> tuple[Ids, dict[str, str]]:
    """Return the ids, and the infons that describe the paper."""
    first: Node = next(iter(node["passages"]), {})
    infons = _infons(node) | _infons(first)
    own = str(node.get("id") or node["pmid"]).strip()
    # Corpora cut a paper into parts that each name its PMID. Those keep their own ids.
    if _name(first) != TITLE and not node.get("pmid"):
        return Ids(fallback=own), infons
    pmid = str(
        node.get("pmid") or infons.get("article-id_pmid", infons.get("pmid", ""))
    )
    # PMC's full text starts with a "front" passage, and has its PMC number as its id.
    is_pmc = own.isdecimal() and infons.get("type") == "front"
    return Ids(pmid if pmid.isdecimal() else "", own if is_pmc else "", "", own), infons


def _parts(node: Node) -> Iterator[tuple[str, Node]]:
    """Yield each passage and sentence, after the name of its section."""
    for passage in node["passages"]:
        name = _name(passage)
        for part in (passage, *(passage.get("sentences") or ())):
            yield name, part


def _name(passage: Node) -> str:
    infons = _infons(passage)
    if name := infons.get("section_type"):
        return section_name(name)  # here, the `type` "title" is a heading
    return section_name(infons.get("type", OTHER))


def _infons(node: Node) -> dict[str, str]:
    return {
        str(key).lower(): str(value).strip()
        for key, value in (node.get("infons") or {}).items()
        if value is not None
    }


def _mention(where: str, text: str, part: Node, annotation: Node) -> Mention:
    infons = _infons(annotation)
    concept = next((infons[key] for key in IDENTIFIER_INFONS if key in infons), "")
    fields = infons.get("type") or "Entity", concept_id(concept), annotation.get("text")
    extents = list(map(_extent, annotation["locations"]))
    try:
        return mention_at(where, text, extents, *fields)
    except InputError:
        # Some writers count bytes. The annotation's text tells if this one does.
        if annotation.get("text") and part.get("text"):
            extents = [(_from_bytes(part, a), _from_bytes(part, b)) for a, b in extents]
            with suppress(InputError):
                return mention_at(where, text, extents, *fields)
        raise


def _extent(location: Node) -> tuple[int, int]:
    start = whole_number(location["offset"])
    return start, start + whole_number(location["length"])


def _from_bytes(part: Node, offset: int) -> int:
    before = part["text"].encode()[: max(0, offset - whole_number(part["offset"]))]
    return offset - len(before) + len(before.decode(errors="ignore"))
