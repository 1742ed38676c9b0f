"""Map UD and ClearNLP parses to one scheme: UD v1, with prepositions in the label."""

from ._nodes cimport Node

cdef dict SYNONYMS = {
    "ROOT": "root",
    "acl:relcl": "relcl",
    "attr": "xcomp",
    "acomp": "xcomp",
    "oprd": "xcomp",
    "aux:pass": "auxpass",
    "cc:preconj": "preconj",
    "compound:prt": "prt",
    "csubj": "nsubj",
    "csubjpass": "nsubjpass",
    "dative": "iobj",
    "det:predet": "det",
    "predet": "det",
    "fixed": "mwe",
    "flat": "compound",
    "nmod:npmod": "npadvmod",
    "nmod:tmod": "npadvmod",
    "obl:npmod": "npadvmod",
    "obl:tmod": "npadvmod",
    "nmod:poss": "poss",
    "nsubj:pass": "nsubjpass",
    "obj": "dobj",
    "obl": "nmod",
    "obl:agent": "nmod",
}
PREPOSITIONS = frozenset({"prep", "agent", "dative"})
PREPOSITION_OBJECTS = frozenset({"pobj", "pcomp"})
PREDICATES = frozenset({"attr", "acomp"})
FORMS_OF_BE = frozenset({"am", "are", "be", "been", "being", "is", "was", "were"})
cdef frozenset CLEARNLP_ONLY = PREPOSITION_OBJECTS | PREDICATES
cdef frozenset MARKED = frozenset({"nmod", "advcl", "acl"})


cdef int unify_labels(list nodes) except -1:
    """Rewrite a sentence's heads and labels in place."""
    cdef Node node, head
    cdef str label
    cdef dict markers = {}
    for node in nodes:
        if node.label in CLEARNLP_ONLY:
            promote_content_words(nodes)
            break
    for node in nodes:
        label = node.label = SYNONYMS.get(node.label, node.label)
        head = node.head
        if head is None:
            continue
        if label == "case" or label == "mark" or (node.tag == "TO" and label == "aux"):
            markers[head] = node.text.lower()
        elif label == "conj" and head.label == "conj" and head.start < node.start:
            node.head = head.head  # ClearNLP chains conjuncts; UD hangs all on the first
    for node in nodes:
        if node.label in MARKED:
            if node in markers:
                node.label = f"{node.label}:{markers[node]}"
            elif node.label == "nmod":
                node.label = "compound"
    return 0


cdef int promote_content_words(list nodes) except -1:
    """Put objects above their prepositions, and predicates above their copulas."""
    cdef Node node, head, function_word, content
    cdef dict promoted = {}
    for node in nodes:
        head = node.head
        if head is None or head in promoted:
            continue
        if node.label in PREPOSITION_OBJECTS or (
            node.label in PREDICATES and head.text.lower() in FORMS_OF_BE
        ):
            promoted[head] = node
    # Right to left, so that "because of X" lifts X past both words.
    for function_word in reversed(nodes):
        if function_word not in promoted:
            continue
        content = promoted[function_word]
        while content.head is not function_word and content.head is not None:
            content = content.head
        promoted[function_word] = content
        is_copula = function_word.text.lower() in FORMS_OF_BE
        content.take_place_of(function_word)
        if content.label in PREPOSITIONS:
            content.label = "advcl" if content.tag.startswith("V") else "nmod"
        function_word.attach(content, "cop" if is_copula else "case")
    for node in nodes:
        while node.head in promoted:
            node.head = promoted[node.head]
    return 0
