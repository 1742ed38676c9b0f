cdef list recut(list nodes, list mentions, str text)
