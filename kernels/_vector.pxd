# Float arithmetic in a form that the compiler can turn into vector code, which it cannot do with libm's functions or a
# running float sum. Cython takes a bare number for a double, hence the casts.

from libc.stdint cimport int32_t, uint32_t
from libc.string cimport memcpy


cdef extern from "cpu.h":
    # The return type of a function that is compiled once for each vector width. The results are the same in all.
    ctypedef void vectorised "EVERY_WIDTH void"

cdef enum:
    LANES = 32  # GCC unrolls a shorter loop of fixed length before it looks for vectors


cdef inline int32_t bits_of(float x) noexcept nogil:
    cdef int32_t bits
    memcpy(&bits, &x, 4)
    return bits


cdef inline float from_bits(int32_t bits) noexcept nogil:
    cdef float x
    memcpy(&x, &bits, 4)
    return x


cdef inline float exp(float x) noexcept nogil:
    """For x up to 88, and 0 below -80: the nearest power of two, times a Taylor series for the rest."""
    cdef float rounder = 12582912  # adding it leaves the nearest whole number in the low bits
    cdef float shifted = x * <float>1.44269504 + rounder, power = shifted - rounder
    cdef float r = x - power * <float>0.693359375 + power * <float>2.12194440e-4  # ln 2, in two parts
    cdef float tail = <float>(1.0 / 24) + r * (<float>(1.0 / 120) + r * <float>(1.0 / 720))
    cdef float series = <float>1 + r * (<float>1 + r * (<float>0.5 + r * (<float>(1.0 / 6) + r * tail)))
    return from_bits(bits_of(series) + (<uint32_t>bits_of(shifted) << 23) if x > <float>-80 else 0)


cdef inline float log(float x) noexcept nogil:
    """For a positive, normal x: the nearest power of two, and the series of 2 artanh for the rest."""
    cdef int32_t power = (bits_of(x) - bits_of(0.70710678)) >> 23
    cdef float rest = from_bits(bits_of(x) - (<uint32_t>power << 23))
    cdef float s = (rest - <float>1) / (rest + <float>1), s2 = s * s
    cdef float series = s * (<float>2 + s2 * (<float>(2.0 / 3) + s2 * (<float>0.4 + s2 * <float>(2.0 / 7))))
    return series + <float>power * <float>0.69314718


cdef inline int32_t in_order(int32_t bits) noexcept nogil:
    """Turns a float's bits into an integer that sorts as the float does, and back."""
    return bits ^ (bits >> 31 & 0x7FFFFFFF)


cdef inline float largest(const float* x, Py_ssize_t count) noexcept nogil:
    cdef int32_t peak = in_order(bits_of(x[0]))
    cdef Py_ssize_t i
    for i in range(count):
        peak = max(peak, in_order(bits_of(x[i])))
    return from_bits(in_order(peak))


cdef inline float total(const float* x, Py_ssize_t count) noexcept nogil:
    cdef float[LANES] sums
    cdef Py_ssize_t block, k
    for k in range(LANES):
        sums[k] = 0
    for block in range(count // LANES):
        for k in range(LANES):
            sums[k] += x[block * LANES + k]
    for k in range(count % LANES):
        sums[k] += x[count - 1 - k]
    for k in range(8):
        sums[k] = (sums[k] + sums[k + 8]) + (sums[k + 16] + sums[k + 24])
    return ((sums[0] + sums[4]) + (sums[1] + sums[5])) + ((sums[2] + sums[6]) + (sums[3] + sums[7]))


cdef inline float odds_against_best(const float* scores, Py_ssize_t count, float* odds) noexcept nogil:
    """Fills `odds`, and returns the best score."""
    cdef float best = largest(scores, count)
    cdef Py_ssize_t i
    for i in range(count):
        odds[i] = exp(scores[i] - best)
    return best
