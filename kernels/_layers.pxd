from ._dense cimport DenseKernel


cdef class Rows:
    cdef void* memory
    cdef float* values
    cdef Py_ssize_t count, width


cdef class Layer:
    cdef DenseKernel kernel


cdef Rows new_rows(Py_ssize_t count, Py_ssize_t width)
cdef void log_softmax_row(const float* x, Py_ssize_t width, float* out) noexcept nogil
