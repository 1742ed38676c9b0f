cdef object new_mention(text, Py_ssize_t start, label, id_, doc, tuple identifiers)
cdef object new_event(type_, trigger, tuple arguments, score, negated, speculated)
cdef tuple plain(tuple values)
