# cython: boundscheck=True, wraparound=True
"""Cut a sentence into the same words behind any tokenizer, one node to a mention.

"IL-2-induced" may arrive as one token or as five. It leaves as "IL-2" below "induced".
An extent is a start, an end and the index of a mention, or -1.
"""

import re

from ._nodes cimport Node, Pool, survivors

PREFIXES = "up|down|co|de|re|over|under|trans|auto|non|cross|hyper|hypo|super|un|pre"
# A slash, or a hyphen before a plain word ("DNA-binding") that no prefix goes with.
SEAM = re.compile(rf"(?i:\b(?:{PREFIXES})-)|(/|-(?=[a-z]{{4,}}\b))")


cdef inline bint has_joiner(str word) noexcept:
    cdef Py_UCS4 letter
    for letter in word:
        if letter in "/-":
            return True
    return False


cdef inline bint is_joiner(str word) noexcept:
    return len(word) == 1 and has_joiner(word)


cdef list recut(list nodes, list mentions, str text, Pool pool):
    """Return the sentence's new nodes, in text order. Mentions are sorted by start."""
    cdef list disjoint = [], overlapping = []
    cdef Node node
    for mention in mentions:
        if disjoint and mention[0] < disjoint[-1][1]:
            overlapping.append((mention, disjoint[-1][2]))
        else:
            disjoint.append(mention)
    nodes = merge(nodes, hyphenated_runs(nodes), text)
    nodes = split_words(nodes, disjoint, text, pool)
    nodes = merge(nodes, disjoint, text)
    if overlapping:
        by_mention = {node.mention: node for node in nodes}
        for (start, end, index), host in overlapping:
            node = pool.node(text[start:end], start, "NN", "appos")
            node.head, node.mention = by_mention[host], index
            nodes.append(node)
        nodes.sort(key=start_of)
    return nodes


def start_of(Node node):
    return node.start


cdef list hyphenated_runs(list nodes):
    cdef list runs = []
    cdef Node left = None, right
    for right in nodes:
        if left is not None and left.end == right.start and (
            is_joiner(right.text) or (is_joiner(left.text) and right.text[:1].isalnum())
        ):
            is_continued = runs and runs[-1][1] == left.end
            runs.append((runs.pop()[0] if is_continued else left.start, right.end, -1))
        left = right
    return runs


cdef list merge(list nodes, list extents, str text):
    """Leave one node for each extent: the one nearest the root, so no cycle forms."""
    cdef Py_ssize_t start, end, mention, first = 0, stop
    cdef Node kept, node
    if not extents:
        return nodes
    for start, end, mention in extents:
        while (<Node>nodes[first]).start < start:
            first += 1
        kept, stop = nodes[first], first + 1
        while stop < len(nodes) and (<Node>nodes[stop]).start < end:
            node = nodes[stop]
            if node.depth() <= kept.depth():
                kept = node
            stop += 1
        for node in nodes[first:stop]:
            if node is not kept:
                node.successor = kept
        kept.start, kept.end, kept.text = start, end, text[start:end]
        kept.mention, first = mention, stop
    return survivors(nodes)


cdef list split_words(list nodes, list mentions, str text, Pool pool):
    cdef list bounds = [offset for mention in mentions for offset in mention[:2]]
    cdef list result = [], last_pieces = [], pieces
    cdef Py_ssize_t place = 0, i
    cdef bint is_cut
    cdef Node word, top, before, piece
    for word in nodes:
        result.append(word)
        while place < len(bounds) and <Py_ssize_t>bounds[place] <= word.start:
            place += 1
        is_cut = place < len(bounds) and <Py_ssize_t>bounds[place] < word.end
        if not is_cut and (place % 2 or not has_joiner(word.text)):
            continue
        pieces = pieces_of(word, bounds, place, text, pool)
        if not pieces:
            continue
        top = pieces[0]
        if len(pieces) == 1:
            word.start, word.end, word.text = top.start, top.end, top.text
            continue
        for i in range(1, len(pieces)):
            before, piece = pieces[i - 1], pieces[i]
            if "/" in text[before.end:piece.start]:
                piece.attach(top, "conj")
            else:
                top.head, top = piece, piece
        top.take_place_of(word)
        top.tag = "JJ" if word.label == "amod" else word.tag
        word.successor = top
        result += pieces
        if (<Node>pieces[-2]).head is top:
            last_pieces.append((pieces[-2], top))
    result = survivors(result)
    for before, top in last_pieces:
        share_suffix(before, top, text)
    return result


cdef list pieces_of(Node word, list bounds, Py_ssize_t place, str text, Pool pool):
    """Return the parts of a word. An odd place among the bounds is inside a mention."""
    cdef Py_ssize_t start = word.start, end
    cdef list pieces = []
    while start < word.end:
        end = min(word.end, <Py_ssize_t>bounds[place]) if place < len(bounds) else word.end
        if place % 2:
            pieces.append(pool.node(text[start:end], start, "NN", "hyphen"))
        else:
            for seam in seams_in(text, start, end):
                add_trimmed(pieces, text, start, seam, pool)
                start = seam
            add_trimmed(pieces, text, start, end, pool)
        start, place = end, place + 1
    return pieces


cdef list seams_in(str text, Py_ssize_t start, Py_ssize_t end):
    cdef Py_ssize_t i
    for i in range(start, end):
        # The pattern is slow, and most hyphens come before a digit or a capital.
        if text[i] == "/" or (text[i] == "-" and i + 4 < end and text[i + 1].islower()):
            return [match.start() for match in SEAM.finditer(text, start, end) if match[1]]
    return []


cdef int add_trimmed(list pieces, str text, Py_ssize_t start, Py_ssize_t end, Pool pool) except -1:
    """Add the stretch from its first letter or digit to its last, if it has any."""
    while start < end and not text[start].isalnum():
        start += 1
    while start < end and not text[end - 1].isalnum():
        end -= 1
    if start < end:
        pieces.append(pool.node(text[start:end], start, "NN", "hyphen"))
    return 0


cdef int share_suffix(Node stem, Node suffix, str text) except -1:
    """In "A- and B-induced", put "induced" above both names."""
    cdef Node first = suffix.head
    if (
        suffix.label == "conj"
        and first is not None
        and text.startswith("-", first.end)
        and not text[first.end + 1:first.end + 2].isalnum()
    ):
        suffix.take_place_of(first)
        first.attach(suffix, "hyphen")
        stem.attach(first, "conj")
    return 0
