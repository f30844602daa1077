cdef class DenseKernel:
    cdef readonly Py_ssize_t inputs, outputs

    # x is [rows, inputs] and out is [rows, outputs]: both contiguous, and not overlapping.
    cdef int apply(self, const float* x, Py_ssize_t rows, float* out, bint relu) except -1 nogil
