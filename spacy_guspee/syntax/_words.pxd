from ._nodes cimport Pool


cdef list recut(list nodes, list mentions, str text, Pool pool)
