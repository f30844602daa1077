"""How well strokes go together. A group is a tuple of trusted stroke numbers."""

cimport cython
from libc.math cimport INFINITY, exp, fabs, log1p

import numpy as np


@cython.final
cdef class Affinity:
    """The log-odds that each two strokes are of one symbol."""

    cdef const float[:, :] halves

    def __init__(self, halves):
        """The log-odds of strokes i and j are halves[i, j] + halves[j, i]."""
        self.halves = halves

    cdef inline float odds(self, Py_ssize_t i, Py_ssize_t j) noexcept:
        return self.halves[i, j] + self.halves[j, i]

    def __len__(self):
        return self.halves.shape[0]

    def pairs_above(self, float least):
        """Likeliest first, and each with its earlier stroke first."""
        cdef Py_ssize_t i, j, count = self.halves.shape[0]
        found = [(-self.odds(i, j), i, j) for i in range(count) for j in range(i + 1, count) if self.odds(i, j) > least]
        found.sort()
        return [pair[1:] for pair in found]

    def between(self, tuple a, tuple b):
        """The mean over a stroke of each group."""
        cdef Py_ssize_t i, j
        cdef double total = 0
        for i in a:
            for j in b:
                total += self.odds(i, j)
        return total / (len(a) * len(b))

    def weakest(self, tuple group):
        """The least over two strokes of the group."""
        cdef Py_ssize_t i, j
        cdef float least = INFINITY
        for i in group:
            for j in group:
                if i < j:
                    least = min(least, self.odds(i, j))
        return least

    def log_probability(self, const Py_ssize_t[::1] owners):
        """Of a grouping. Each stroke counts by its least likely pair, since a symbol's pairs say much the same."""
        cdef Py_ssize_t i, j
        cdef double least, total = 0
        for i in range(owners.shape[0]):
            least = INFINITY
            for j in range(owners.shape[0]):
                least = min(least, self.odds(i, j) if owners[i] == owners[j] else -self.odds(i, j))
            total += min(least, 0) - log1p(exp(-fabs(least)))
        return total


def owners_of(list groups):
    """The number of each stroke's group."""
    result = np.empty(sum([len(group) for group in groups]), np.intp)
    cdef Py_ssize_t[::1] owners = result
    cdef Py_ssize_t number, stroke
    for number, group in enumerate(groups):
        for stroke in group:
            owners[stroke] = number
    return result
