"""Banded dynamic time warping of one query against many prototypes, one prototype to a vector lane.

docs/kernels.md derives the scale and the error bound. The arguments are trusted: elastic.py checks them.
"""

from libc.math cimport fabsf, floor, sqrt
from libc.stdint cimport int16_t, int32_t, uint32_t, uintptr_t
from libc.string cimport memcpy, memset

from ._cpu cimport Path

import numpy as np


cdef extern from "elastic.h" nogil:
    enum: LANES
    ctypedef void (*Gather)(const uint32_t** rows, ptrdiff_t words, uint32_t* block) noexcept nogil
    ctypedef void (*Advance)(const void* point, const void* block, void* cells, ptrdiff_t count) noexcept nogil
    ctypedef struct ElasticLoops:
        Gather gather
        Advance advance_fixed
        Advance advance_float
    void choose_elastic_loops(Path path, ElasticLoops* loops)

cdef enum:
    CHANNELS = 4
    CACHE_LINE = 64

# A cell holds an integer sum or the bits of a float. These bits are above both: they are float infinity.
cdef uint32_t UNREACHED = 0x7F800000
# Smaller values count as zero, so that no square is subnormal: 32-bit NEON would round those differently.
cdef float NEGLIGIBLE = 2.0 ** -40
# A root-sum-square this many times its rounding error is right to 4.6% once squared.
cdef double TRUSTED_RATIO = 45


cdef struct Table:
    # The prototypes in one number format, as rows of 32-bit words.
    const uint32_t* rows
    Py_ssize_t row_words
    Py_ssize_t point_words
    Advance advance


cdef class Matcher:
    cdef const float[:, ::1] floats
    cdef const int16_t[:, ::1] integers
    cdef Table fixed_table, float_table
    cdef Gather gather
    cdef Py_ssize_t points, window
    cdef bint fixed
    cdef float scale
    cdef uint32_t least_trusted

    def __init__(self, const float[:, ::1] prototypes, Py_ssize_t window, bint fixed, Path path):
        """`prototypes` is [n, points * 4]."""
        cdef Py_ssize_t i, count = prototypes.shape[0], values = prototypes.shape[1]
        cdef ElasticLoops loops = ElasticLoops(gather_portable, advance_fixed_portable, advance_float_portable)
        choose_elastic_loops(path, &loops)
        self.gather, self.points, self.window, self.fixed = loops.gather, values // CHANNELS, window, fixed
        self.scale = floor(sqrt((UNREACHED - 1) / (4.0 * values)))
        self.least_trusted = <uint32_t>(TRUSTED_RATIO ** 2 * 2 * values)

        cdef float[:, ::1] floats = np.empty((count, values), np.float32)
        cdef int16_t[:, ::1] integers = np.zeros((count if fixed else 0, padded(values)), np.int16)
        for i in range(count):
            if not copy_in_range(&prototypes[i, 0], values, &floats[i, 0]):
                raise range_error(f"prototype {i}", prototypes[i])
            if fixed:
                quantise(&floats[i, 0], values, self.scale, &integers[i, 0])
        self.floats, self.integers = floats, integers
        self.float_table = Table(<const uint32_t*>&floats[0, 0], values, 4, loops.advance_float)
        self.fixed_table = Table(<const uint32_t*>&integers[0, 0], padded(values) // 2, 2, loops.advance_fixed)

    def distances(self, const float[::1] query, const Py_ssize_t[::1] among):
        """The distance from `query`, [points * 4], to each prototype that `among` lists."""
        cdef Py_ssize_t i, count = among.shape[0], values = query.shape[0]
        for i in range(count):
            if not 0 <= among[i] < self.floats.shape[0]:
                raise IndexError(f"among holds {among[i]}, but the bank has {self.floats.shape[0]} prototypes")

        # Each call has its own working memory, so threads can share a bank.
        cdef Py_ssize_t work_words = (values + self.points + 1) * LANES
        cdef bytearray scratch = bytearray(CACHE_LINE + 4 * work_words + 6 * values)
        cdef uint32_t* work = <uint32_t*>((<uintptr_t><char*>scratch + CACHE_LINE) & ~<uintptr_t>(CACHE_LINE - 1))
        cdef float* floats = <float*>(work + work_words)
        cdef int16_t* integers = <int16_t*>(floats + values)
        if not copy_in_range(&query[0], values, floats):
            raise range_error("the query", query)

        result = np.empty(count, np.float32)
        cdef float[::1] out = result
        with nogil:
            if self.fixed:
                quantise(floats, values, self.scale, integers)
                self.match_fixed(integers, floats, &among[0], count, work, &out[0])
            else:
                self.match_float(floats, &among[0], count, work, &out[0])
        return result

    cdef void match_float(
        self, const float* query, const Py_ssize_t* among, Py_ssize_t count, uint32_t* work, float* out
    ) noexcept nogil:
        cdef Py_ssize_t block, first, lanes
        for block in range((count + LANES - 1) // LANES):
            first = block * LANES
            lanes = min(<Py_ssize_t>LANES, count - first)
            memcpy(out + first, self.warp(&self.float_table, query, among + first, lanes, work), 4 * lanes)

    cdef void match_fixed(
        self, const int16_t* query, const float* floats, const Py_ssize_t* among, Py_ssize_t count,
        uint32_t* work, float* out,
    ) noexcept nogil:
        """Matches in integers, then again in floats the few pairs so close that rounding could cost 5%."""
        cdef Py_ssize_t[2 * LANES] close, places
        cdef float[2 * LANES] refined
        cdef Py_ssize_t block, first, lane, lanes, waiting = 0
        cdef const uint32_t* sums
        cdef float unit = 1 / (self.scale * self.scale)
        for block in range((count + LANES - 1) // LANES):
            first = block * LANES
            lanes = min(<Py_ssize_t>LANES, count - first)
            sums = self.warp(&self.fixed_table, query, among + first, lanes, work)
            for lane in range(lanes):
                out[first + lane] = <int32_t>sums[lane] * unit
                if sums[lane] < self.least_trusted:
                    close[waiting], places[waiting] = among[first + lane], first + lane
                    waiting += 1
            if waiting >= LANES or first + lanes == count:
                self.match_float(floats, close, waiting, work, refined)
                for lane in range(waiting):
                    out[places[lane]] = refined[lane]
                waiting = 0

    cdef const uint32_t* warp(
        self, const Table* table, const void* query, const Py_ssize_t* among, Py_ssize_t lanes, uint32_t* work
    ) noexcept nogil:
        """The last cell of the warp of up to LANES prototypes. One row of cells is kept, and updated in place."""
        cdef const uint32_t* rows[LANES]
        cdef uint32_t* block = work
        cdef uint32_t* cells = work + (table.row_words + 1) * LANES
        cdef Py_ssize_t i, first, end
        for i in range(LANES):
            rows[i] = table.rows + among[min(i, lanes - 1)] * table.row_words
        self.gather(rows, table.row_words, block)

        memset(cells - LANES, 0, 4 * LANES)  # every path starts diagonally before the first cell
        mark_unreached(cells, self.points)
        for i in range(self.points):
            first, end = max(i - self.window + 1, 0), min(i + self.window, self.points)
            table.advance(
                <const uint32_t*>query + i * table.point_words,
                block + first * table.point_words * LANES,
                cells + first * LANES,
                end - first,
            )
            if i == 0:
                mark_unreached(cells - LANES, 1)
        return cells + (self.points - 1) * LANES


cdef inline void mark_unreached(uint32_t* cells, Py_ssize_t count) noexcept nogil:
    cdef Py_ssize_t i
    for i in range(count * LANES):
        cells[i] = UNREACHED


cdef inline Py_ssize_t padded(Py_ssize_t values) noexcept nogil:
    """The length of an int16 row: gathering takes four words at a time."""
    return (values + 7) // 8 * 8


cdef bint copy_in_range(const float* values, Py_ssize_t count, float* out) noexcept nogil:
    cdef int in_range = 1
    cdef Py_ssize_t i
    for i in range(count):
        in_range &= fabsf(values[i]) <= 1.00001  # a unit vector may round to a hair over 1
        out[i] = 0 if fabsf(values[i]) < NEGLIGIBLE else max(-1, min(values[i], 1))
    return in_range


cdef range_error(str what, values):
    outside = next(value for value in np.asarray(values) if not abs(value) <= 1)
    return ValueError(f"{what} holds {outside}, but values must be in -1..1")


cdef void quantise(const float* values, Py_ssize_t count, float scale, int16_t* out) noexcept nogil:
    cdef Py_ssize_t i
    for i in range(count):
        out[i] = <int16_t>(<int32_t>(values[i] * scale + <float>16384.5) - 16384)  # rounds, in a form that vectorises


cdef void gather_portable(const uint32_t** rows, ptrdiff_t words, uint32_t* block) noexcept nogil:
    cdef Py_ssize_t lane, word
    for lane in range(LANES):
        for word in range(words):
            memcpy(block + word * LANES + lane, rows[lane] + word, 4)


ctypedef fused Cell:
    int32_t
    float


cdef inline Cell cost(const Cell* point, const Cell* prototype) noexcept nogil:
    cdef Cell[4] d
    cdef int c
    if Cell is float:
        for c in range(CHANNELS):
            d[c] = point[c] - prototype[c * LANES]
    else:
        for c in range(2):  # each word holds two channels
            d[2 * c] = <int16_t>(point[c] - prototype[c * LANES])
            d[2 * c + 1] = <int16_t>((point[c] >> 16) - (prototype[c * LANES] >> 16))
    return (d[0] * d[0] + d[1] * d[1]) + (d[2] * d[2] + d[3] * d[3])


cdef inline void advance(const Cell* point, const Cell* block, Cell* cells, Py_ssize_t count) noexcept nogil:
    cdef Cell[LANES] diagonal, left
    cdef Cell above
    cdef Py_ssize_t lane
    memcpy(diagonal, cells - LANES, sizeof(diagonal))
    memcpy(left, diagonal, sizeof(left))  # the first cell has no left neighbour, and a repeat changes no minimum
    for _ in range(count):
        for lane in range(LANES):
            above = cells[lane]
            left[lane] = min(above, diagonal[lane], left[lane]) + cost(point, block + lane)
            cells[lane], diagonal[lane] = left[lane], above
        cells += LANES
        block += (4 if Cell is float else 2) * LANES


cdef void advance_fixed_portable(const void* point, const void* block, void* cells, ptrdiff_t count) noexcept nogil:
    advance(<const int32_t*>point, <const int32_t*>block, <int32_t*>cells, count)


cdef void advance_float_portable(const void* point, const void* block, void* cells, ptrdiff_t count) noexcept nogil:
    advance(<const float*>point, <const float*>block, <float*>cells, count)
