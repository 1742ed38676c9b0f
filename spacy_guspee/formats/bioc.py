"""BioC documents, in the shape of BioC JSON. An XML element is given that shape first."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from ..errors import InputError
from ..events.document import Document
from ..events.structures import Mention
from .records import check_length, concept_id, mention_at, whole_number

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
            offset = whole_number(part["offset"])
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
