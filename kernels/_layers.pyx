"""What a network does between its matrix layers. Shapes are trusted: the model file fixes them."""

from libc.math cimport expf, logf, sqrtf
from libc.string cimport memcpy, memset

import numpy as np

cdef enum:
    HEAD = 32  # the width of an attention head and of an edge; fixed, so that their sums stay in registers

cdef object empty = np.empty, FLOAT32 = np.dtype(np.float32)


def normed(const float[:, ::1] x):
    """Each row divided by its root mean square."""
    result = empty((x.shape[0], x.shape[1]), FLOAT32)
    cdef float[:, ::1] out = result
    cdef Py_ssize_t row, i
    cdef float total
    for row in range(x.shape[0]):
        total = 0
        for i in range(x.shape[1]):
            total += x[row, i] * x[row, i]
        total = 1 / sqrtf(total / x.shape[1] + <float>1e-5)
        for i in range(x.shape[1]):
            out[row, i] = x[row, i] * total
    return result


def log_softmax(const float[:, ::1] x):
    result = empty((x.shape[0], x.shape[1]), FLOAT32)
    cdef float[:, ::1] out = result
    cdef Py_ssize_t row, i
    cdef float peak, total
    for row in range(x.shape[0]):
        peak, total = x[row, 0], 0
        for i in range(x.shape[1]):
            peak = max(peak, x[row, i])
        for i in range(x.shape[1]):
            total += expf(x[row, i] - peak)
        peak += logf(total)
        for i in range(x.shape[1]):
            out[row, i] = x[row, i] - peak
    return result


def windows(const float[:, ::1] x, Py_ssize_t length):
    """The rows are sequences of `length` points. Gives four points around every second one, padded with zeros."""
    cdef Py_ssize_t channels = x.shape[1], row, first, last
    result = empty((x.shape[0] // 2, 4 * channels), FLOAT32)
    cdef float[:, ::1] out = result
    for row in range(out.shape[0]):
        first, last = 2 * row % length == 0, 4 - ((2 * row + 2) % length == 0)
        memset(&out[row, 0], 0, 16 * channels)
        memcpy(&out[row, first * channels], &x[2 * row - 1 + first, 0], 4 * (last - first) * channels)
    return result


def attend(const float[:, ::1] qkv, const float[:, ::1] edges, const float[:, ::1] biases, Py_ssize_t layer):
    """For each mark, every head's weighted sum of the marks' values, and then of the edges to them."""
    cdef Py_ssize_t count = qkv.shape[0], width = qkv.shape[1] // 3, heads = width // HEAD, head, i, j, k
    result = empty((count, 2 * width), FLOAT32)
    cdef float[:, ::1] out = result
    cdef float[:, ::1] scratch = empty((HEAD + 1, count), FLOAT32)
    cdef float* keys = &scratch[0, 0]
    cdef float* weights = &scratch[HEAD, 0]
    cdef const float* query
    cdef float peak, total
    with nogil:
        for head in range(heads):
            for j in range(count):
                for k in range(HEAD):
                    keys[k * count + j] = qkv[j, width + head * HEAD + k] / sqrtf(HEAD)
            for i in range(count):
                query = &qkv[i, head * HEAD]
                for j in range(count):
                    weights[j] = biases[i * count + j, layer * heads + head]
                for k in range(0, HEAD, 4):
                    for j in range(count):
                        weights[j] += (query[k] * keys[k * count + j] + query[k + 1] * keys[(k + 1) * count + j]) + (
                            query[k + 2] * keys[(k + 2) * count + j] + query[k + 3] * keys[(k + 3) * count + j]
                        )
                peak, total = weights[0], 0
                for j in range(count):
                    peak = max(peak, weights[j])
                for j in range(count):
                    # Most marks get next to no attention, and leaving them out changes a sum by far less than int8 does.
                    weights[j] = expf(weights[j] - peak) if weights[j] - peak > -9 else 0
                    total += weights[j]
                blend(weights, total, count, &qkv[0, 2 * width + head * HEAD], 3 * width, &out[i, head * HEAD])
                blend(weights, total, count, &edges[i * count, 0], HEAD, &out[i, width + head * HEAD])
    return result


cdef inline void blend(
    const float* weights, float total, Py_ssize_t count, const float* rows, Py_ssize_t stride, float* out
) noexcept nogil:
    cdef float[HEAD] sums
    cdef Py_ssize_t j, k
    for k in range(HEAD):
        sums[k] = 0
    for j in range(count):
        if weights[j] != 0:
            for k in range(HEAD):
                sums[k] += weights[j] * rows[j * stride + k]
    total = 1 / total
    for k in range(HEAD):
        out[k] = sums[k] * total


def join_ends(const float[:, ::1] ends, float[:, ::1] pairs):
    """With `ends` as four blocks a, b, c, d: pairs[i, j] = relu(pairs[i, j] + a[i] + b[j] + c[i] * d[j])."""
    cdef Py_ssize_t count = ends.shape[0], width = pairs.shape[1], i, j, k
    cdef const float* first
    cdef const float* second
    cdef float* pair
    with nogil:
        for i in range(count):
            for j in range(count):
                first, second, pair = &ends[i, 0], &ends[j, 0], &pairs[i * count + j, 0]
                for k in range(width):
                    pair[k] = max(
                        pair[k] + first[k] + second[width + k] + first[2 * width + k] * second[3 * width + k], <float>0
                    )
