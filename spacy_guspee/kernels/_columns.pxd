"""Read an array of any integers or flags where it lies.

A typed memoryview takes longer to set up than most loops over one abstract take to run.
"""

from cpython.buffer cimport PyBUF_CONTIG, PyBUF_RECORDS_RO, PyBuffer_Release, PyObject_GetBuffer
from libc.stdint cimport int8_t, int16_t, int32_t, int64_t, uint8_t, uint16_t, uint32_t
from libc.string cimport strchr

ctypedef struct Column:  # valid while its array lives
    const char* data
    Py_ssize_t size, stride
    int width  # in bytes, and negative for a narrow signed type


cdef inline Column column(values) except *:
    cdef Py_buffer view
    cdef Column found
    PyObject_GetBuffer(values, &view, PyBUF_RECORDS_RO)
    try:
        if view.ndim != 1 or (view.shape[0] and not strchr("?bBhHiIlLqQ", view.format[0])):
            raise TypeError("Expected one column of integers or flags.")
        found = Column(<const char*>view.buf, view.shape[0], view.strides[0], view.itemsize)
        if view.itemsize < 8 and view.format[0] >= c"a":
            found.width = -found.width
        return found
    finally:
        PyBuffer_Release(&view)


cdef inline int64_t at(const Column values, Py_ssize_t row) noexcept nogil:
    cdef const char* place = values.data + row * values.stride
    if values.width == 8:
        return (<const int64_t*>place)[0]
    if values.width == -4:
        return (<const int32_t*>place)[0]
    if values.width == 1:
        return (<const uint8_t*>place)[0]
    if values.width == 4:
        return (<const uint32_t*>place)[0]
    if values.width == -1:
        return (<const int8_t*>place)[0]
    if values.width == 2:
        return (<const uint16_t*>place)[0]
    return (<const int16_t*>place)[0]


cdef inline void* start_of(array) except? NULL:
    """For an array that the caller has just made, and so knows."""
    cdef Py_buffer view
    PyObject_GetBuffer(array, &view, PyBUF_CONTIG)
    cdef void* start = view.buf
    PyBuffer_Release(&view)
    return start
