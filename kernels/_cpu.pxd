cdef extern from "cpu.h" nogil:
    ctypedef enum Path:
        PATH_PORTABLE
        PATH_NEON
        PATH_AVX2
        PATH_AVX512

    bint cpu_runs(Path path)
