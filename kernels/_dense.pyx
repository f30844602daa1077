"""The matrix kernel in its two precisions. The weights are trusted: dense.py checks them."""

from libc.math cimport INFINITY
from libc.stdint cimport int8_t, int16_t, int32_t, uintptr_t
from libc.string cimport memcpy, memset

from ._cpu cimport Path

import numpy as np


cdef extern from "dense.h" nogil:
    enum:
        PANEL
        GROUP
        ROW_SLACK
        MAGNITUDE
    const float ROUNDER
    ctypedef struct Batch:
        ptrdiff_t rows, inputs, outputs, groups
        const int8_t* weights
        const int32_t* weight_sums
        const float* scales
        const float* bias
        float floor
        const float* x
        int32_t* peaks
        float* factors
        float* steps
        int8_t* quantised
        float* out
    ctypedef struct DenseLoops:
        void (*measure)(const Batch* batch) noexcept nogil
        void (*quantise)(const Batch* batch) noexcept nogil
        ptrdiff_t (*multiply)(const Batch* batch, ptrdiff_t column) noexcept nogil
        void (*rearrange)(int8_t* weights, ptrdiff_t size) noexcept nogil
    void choose_dense_loops(Path path, DenseLoops* loops)

cdef enum:
    BATCH_ROWS = 72  # a multiple of every tile's height
    BATCH_PAIRS = 32768  # of quantised values, which NEON loads two at a time
    CACHE_LINE = 64

MAX_INPUTS = 2 * BATCH_PAIRS

cdef object empty = np.empty, ascontiguousarray = np.ascontiguousarray, FLOAT32 = np.dtype(np.float32)


cdef class DenseKernel:
    """A layer that Python calls with arrays, and other kernels with pointers."""

    def run(self, x, bint relu):
        x = ascontiguousarray(x, FLOAT32)
        if x.ndim != 2 or x.shape[1] != self.inputs:
            raise ValueError(f"x must have the shape [rows, {self.inputs}], not {list(x.shape)}")
        cdef const float[:, ::1] rows = x
        result = empty((rows.shape[0], self.outputs), FLOAT32)
        cdef float[:, ::1] out = result
        if rows.shape[0]:
            with nogil:
                self.apply(&rows[0, 0], rows.shape[0], &out[0, 0], relu)
        return result

    cdef int apply(self, const float* x, Py_ssize_t rows, float* out, bint relu) except -1 nogil:
        raise NotImplementedError


cdef class FloatKernel(DenseKernel):
    """The reference: NumPy, on the dequantised weights."""

    cdef object weights, bias

    def __init__(self, weights, scales, bias):
        self.outputs, self.inputs = weights.shape
        self.weights, self.bias = (weights * scales[:, None]).T, bias.copy()

    cdef int apply(self, const float* x, Py_ssize_t rows, float* out, bint relu) except -1 nogil:
        if rows:
            with gil:
                self.apply_to(np.asarray(<float[:rows, :self.inputs]><float*>x), <float[:rows, :self.outputs]>out, relu)
        return 0

    cdef apply_to(self, x, out, bint relu):
        y = x @ self.weights + self.bias
        np.copyto(np.asarray(out), np.maximum(y, 0) if relu else y)


cdef class FixedKernel(DenseKernel):
    """Rows quantised to int8 on the fly, times packed int8 weights, in exact int32 sums."""

    cdef bytearray storage
    cdef Batch layer  # a batch with only the layer's own fields set
    cdef DenseLoops loops

    def __init__(self, const int8_t[:, ::1] weights, const float[::1] scales, const float[::1] bias, Path path):
        self.outputs, self.inputs = weights.shape[0], weights.shape[1]
        self.loops = DenseLoops(measure_portable, quantise_portable, multiply_portable, NULL)
        choose_dense_loops(path, &self.loops)

        cdef Py_ssize_t columns = (self.outputs + PANEL - 1) // PANEL * PANEL
        cdef Py_ssize_t groups = (self.inputs + GROUP - 1) // GROUP
        self.storage = bytearray(CACHE_LINE + columns * (3 * 4 + groups * GROUP))
        cdef float* floats = <float*>((<uintptr_t><char*>self.storage + CACHE_LINE) & ~<uintptr_t>(CACHE_LINE - 1))
        cdef int32_t* sums = <int32_t*>(floats + 2 * columns)
        cdef int8_t* packed = <int8_t*>(sums + columns)
        cdef Py_ssize_t column
        memcpy(floats, &scales[0], 4 * self.outputs)
        memcpy(floats + columns, &bias[0], 4 * self.outputs)
        for column in range(self.outputs):
            sums[column] = pack(
                &weights[column, 0], self.inputs, packed + (column // PANEL * groups * PANEL + column % PANEL) * GROUP
            )
        if self.loops.rearrange:
            self.loops.rearrange(packed, columns * groups * GROUP)
        self.layer.inputs, self.layer.outputs, self.layer.groups = self.inputs, self.outputs, groups
        self.layer.scales, self.layer.bias = floats, floats + columns
        self.layer.weight_sums, self.layer.weights = sums, packed

    cdef int apply(self, const float* x, Py_ssize_t rows, float* out, bint relu) except -1 nogil:
        # The working memory is on the stack, so threads can share a layer.
        cdef int16_t[BATCH_PAIRS + ROW_SLACK] quantised
        cdef int32_t[BATCH_ROWS] peaks
        cdef float[BATCH_ROWS] factors, steps
        cdef Batch batch = self.layer
        cdef Py_ssize_t column, row, most_rows = min(<Py_ssize_t>BATCH_ROWS, BATCH_PAIRS // (2 * batch.groups))
        cdef float peak
        batch.x, batch.out, batch.floor = x, out, 0 if relu else -INFINITY
        batch.peaks, batch.factors, batch.steps, batch.quantised = peaks, &factors[0], &steps[0], <int8_t*>quantised
        while rows > 0:
            batch.rows = min(rows, most_rows)
            self.loops.measure(&batch)
            for row in range(batch.rows):
                memcpy(&peak, peaks + row, 4)
                peak = max(peak, <float>1e-30) + (peak - peak)  # never zero; NaN if the row is not finite
                factors[row], steps[row] = <float>127 / peak, peak / <float>127
            self.loops.quantise(&batch)
            column = 0
            while column < batch.outputs:
                column += self.loops.multiply(&batch, column)
            rows -= batch.rows
            batch.x += batch.rows * batch.inputs
            batch.out += batch.rows * batch.outputs
        return 0


cdef int32_t pack(const int8_t* weights, Py_ssize_t inputs, int8_t* packed) noexcept nogil:
    """Spreads one output's weights over the groups of its panel, and returns their sum."""
    cdef Py_ssize_t i, whole = inputs // GROUP
    cdef int32_t total = 0
    for i in range(whole):
        memcpy(packed + i * PANEL * GROUP, weights + i * GROUP, GROUP)
    memcpy(packed + whole * PANEL * GROUP, weights + whole * GROUP, inputs % GROUP)
    for i in range(inputs):
        total += weights[i]
    return total


cdef void measure_portable(const Batch* batch) noexcept nogil:
    cdef Py_ssize_t row, i
    cdef int32_t peak, bits
    for row in range(batch.rows):
        peak = 0
        for i in range(batch.inputs):
            memcpy(&bits, batch.x + row * batch.inputs + i, 4)
            peak = max(peak, bits & <int32_t>MAGNITUDE)
        batch.peaks[row] = peak


cdef void quantise_portable(const Batch* batch) noexcept nogil:
    cdef Batch b = batch[0]
    cdef Py_ssize_t row, i
    cdef float factor, rounded
    cdef int32_t bits
    for row in range(b.rows):
        factor = b.factors[row]
        for i in range(b.inputs):
            rounded = b.x[i] * factor + ROUNDER
            memcpy(&bits, &rounded, 4)
            b.quantised[i] = <int8_t>bits
        memset(b.quantised + b.inputs, 0, GROUP)
        b.x += b.inputs
        b.quantised += b.groups * GROUP


cdef ptrdiff_t multiply_portable(const Batch* batch, ptrdiff_t column) noexcept nogil:
    cdef Batch b = batch[0]
    cdef const int8_t* weights
    cdef int32_t[PANEL] sums
    cdef Py_ssize_t row, lane
    cdef float y
    for row in range(b.rows):
        weights = b.weights + column * b.groups * GROUP
        memset(sums, 0, sizeof(sums))
        for _ in range(b.groups):
            for lane in range(PANEL):
                sums[lane] += pair(weights, b.quantised) + pair(weights + 2, b.quantised + 2)
                weights += GROUP
            b.quantised += GROUP
        for lane in range(min(<Py_ssize_t>PANEL, b.outputs - column)):
            y = <float>sums[lane] * b.steps[row] * b.scales[column + lane] + b.bias[column + lane]
            b.out[row * b.outputs + column + lane] = b.floor if y < b.floor else y
    return PANEL


cdef inline int16_t pair(const int8_t* weights, const int8_t* x) noexcept nogil:
    return weights[0] * x[0] + weights[1] * x[1]
