"""BioC documents, in the shape of BioC JSON. An XML element is given that shape first."""

from collections.abc import Iterator
from typing import Any

from ..errors import InputError
from ..events.document import Document
from ..events.structures import Mention
from .records import check_length, concept_id, mention_at

Node = dict[str, Any]
# BioC leaves the names of infons open. These are PubTator's, GNormPlus's and bconv's.
IDENTIFIER_INFONS = ("identifier", "ncbi gene", "cui", "concept_id", "mesh")


def bioc_element(where: str, element: Any) -> Document:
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


def bioc_document(where: str, node: Node) -> Document:
    """Put each passage at its offset, with line ends in the gaps."""
    try:
        return _document(where, node)
    except InputError:
        raise
    except (LookupError, TypeError, ValueError, AttributeError, OverflowError) as error:
        raise InputError(
            f"{where}: not a BioC document ({error!r}). It needs an id, passages with "
            "an offset, and annotations with a location's offset and length."
        ) from None


def _document(where: str, node: Node) -> Document:
    id_ = str(node.get("id") or node["pmid"]).strip()
    where = f"{where}: document {id_}"
    parts = list(_parts(node))
    pieces, length = [], 0
    for part in parts:
        if part.get("text") and not part.get("sentences"):
            offset = int(part["offset"])
            check_length(where, offset)
            if offset < length:
                raise InputError(
                    f"{where}: the passage at offset {offset} overlaps the one before, "
                    f"which ends at {length}. Count offsets from the document's start."
                )
            pieces += ["\n" * (offset - length), part["text"]]
            length = offset + len(part["text"])
    text = "".join(pieces)
    mentions = [
        _mention(where, text, part, annotation)
        for part in [node, *parts]
        for annotation in part.get("annotations") or ()
        if annotation.get("locations")  # one without describes the whole passage
    ]
    return Document(id_, text, mentions or None)


def _parts(node: Node) -> Iterator[Node]:
    for passage in node["passages"]:
        yield passage
        yield from passage.get("sentences") or ()


def _mention(where: str, text: str, part: Node, annotation: Node) -> Mention:
    infons = {
        str(key).lower(): str(value)
        for key, value in (annotation.get("infons") or {}).items()
        if value is not None
    }
    concept = next((infons[key] for key in IDENTIFIER_INFONS if key in infons), "")
    fields = infons.get("type") or "Entity", concept_id(concept), annotation.get("text")
    extents = [
        (int(place["offset"]), int(place["offset"]) + int(place["length"]))
        for place in annotation["locations"]
    ]
    try:
        return mention_at(where, text, extents, *fields)
    except InputError:
        if not (annotation.get("text") and part.get("text")):
            raise
    # Some writers count bytes of UTF-8. The annotation's text tells if this one does.
    base, encoded = int(part["offset"]), part["text"].encode()

    def in_characters(offset: int) -> int:
        inside = encoded[: max(0, offset - base)]
        return offset - len(inside) + len(inside.decode(errors="ignore"))

    extents = [(in_characters(start), in_characters(end)) for start, end in extents]
    return mention_at(where, text, extents, *fields)
