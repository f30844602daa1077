"""Stroke geometry."""

from libc.math cimport isfinite, sqrt

import numpy as np


def resample(xy, Py_ssize_t count):
    """`count` points at equal arc length along the polyline `xy`, from its first point to its last."""
    xy = np.ascontiguousarray(xy, dtype=np.float64)
    if xy.ndim != 2 or xy.shape[1] != 2 or len(xy) == 0:
        raise ValueError(f"xy must have the shape [n, 2] with at least one point, not {list(xy.shape)}")
    if count < 1:
        raise ValueError(f"count must be at least 1, not {count}")
    result = np.empty((count, 2))
    cdef const double[:, ::1] points = xy
    cdef double[:, ::1] spaced = result
    cdef bint finite
    with nogil:
        finite = space_evenly(&points[0, 0], points.shape[0], &spaced[0, 0], count)
    if not finite:
        raise ValueError("xy must hold finite coordinates, and have a finite length")
    return result


cdef inline double step_length(const double* start) noexcept nogil:
    cdef double dx = start[2] - start[0], dy = start[3] - start[1]
    return sqrt(dx * dx + dy * dy)


cdef bint space_evenly(const double* xy, Py_ssize_t points, double* out, Py_ssize_t count) noexcept nogil:
    cdef const double* last = xy + 2 * (points - 1)
    cdef double length = 0, walked = 0, step, share
    cdef Py_ssize_t i, placed = 0
    for i in range(points - 1):
        length += step_length(xy + 2 * i)
    if not (isfinite(length) and isfinite(xy[0]) and isfinite(xy[1])):
        return False

    cdef double spacing = length / max(count - 1, 1)
    while xy < last:
        step = step_length(xy)
        while placed < max(count - 1, 1) and placed * spacing < walked + step:
            share = (placed * spacing - walked) / step
            out[2 * placed] = xy[0] + share * (xy[2] - xy[0])
            out[2 * placed + 1] = xy[1] + share * (xy[3] - xy[1])
            placed += 1
        walked += step
        xy += 2
    for i in range(placed, count):
        out[2 * i] = last[0]
        out[2 * i + 1] = last[1]
    return True
