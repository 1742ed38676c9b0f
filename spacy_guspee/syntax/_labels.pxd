cdef int unify_labels(list nodes) except -1
