"""From a network's scores for links between marks to the best trees over symbols."""

from libc.math cimport INFINITY, expf, logf, sqrtf
from libc.string cimport memcpy, memset

import numpy as np

cdef enum:
    LINKS = 8
    SHORTLIST = 6
    UNSET = -2


cdef inline float bounded_exp(float x) noexcept nogil:
    return expf(min(x, <float>40)) if x > -30 else 1e-13


def link_odds(const float[:, :, ::1] pairs, const float[:, ::1] alone):
    """Exponentials of the logits `pairs` [parent, child, link] and `alone` [mark, no child by link or no parent]."""
    cdef Py_ssize_t count = pairs.shape[0], i, j, link
    result = np.empty((count, count + 1, LINKS + 1), np.float32)
    cdef float[:, :, ::1] odds = result
    with nogil:
        for i in range(count):
            for link in range(LINKS + 1):
                odds[i, count, link] = bounded_exp(alone[i, link])
            for j in range(count):
                for link in range(LINKS):
                    odds[i, j, link] = bounded_exp(pairs[i, j, link])
    return result


def link_gains(const float[:, :, ::1] odds, const Py_ssize_t[::1] owners, Py_ssize_t symbols):
    """Pools marks into the symbols that own them. Gives gains [child, parent * LINKS + link, then no parent] and a
    constant, whose sum over a tree is log P(each symbol's parent) + log P(each symbol's children) / 2."""
    cdef Py_ssize_t count = odds.shape[0], options = symbols * LINKS + 1, i, j, link, at
    cdef float[:, :, ::1] shares = np.zeros((3, symbols, options), np.float32)
    cdef float[:, ::1] up = shares[0], down = shares[1], childless = shares[2]
    cdef float[::1] weights = (1 / np.bincount(owners)).astype(np.float32)
    cdef float[LINKS] totals
    cdef float total, constant = 0, floor = 1e-12
    with nogil:
        for j in range(count):
            total = odds[j, count, LINKS]
            for i in range(count):
                for link in range(LINKS):
                    total += odds[i, j, link]
            total = weights[owners[j]] / total
            up[owners[j], options - 1] += odds[j, count, LINKS] * total
            for i in range(count):
                for link in range(LINKS):
                    up[owners[j], owners[i] * LINKS + link] += odds[i, j, link] * total
        for i in range(count):
            memset(totals, 0, sizeof(totals))
            for j in range(count + 1):
                for link in range(LINKS):
                    totals[link] += odds[i, j, link]
            for link in range(LINKS):
                totals[link] = weights[owners[i]] / totals[link]
                childless[0, owners[i] * LINKS + link] += odds[i, count, link] * totals[link]
            for j in range(count):
                for link in range(LINKS):
                    down[owners[j], owners[i] * LINKS + link] += odds[i, j, link] * totals[link]
        for at in range(options - 1):
            constant += logf(childless[0, at] + floor) / 2
        for j in range(symbols):
            for at in range(options - 1):
                up[j, at] = logf((up[j, at] + floor) * sqrtf((down[j, at] + floor) / (childless[0, at] + floor)))
            up[j, options - 1] = logf(up[j, options - 1] + floor)
    return np.asarray(up), constant


cdef struct Step:
    float score
    int state, option


cdef inline void insert(Step* steps, int* count, int most, Step step) noexcept nogil:
    """Keeps the `most` best steps, best first."""
    cdef int at = count[0]
    if at == most:
        at -= 1
        if step.score <= steps[at].score:
            return
    else:
        count[0] += 1
    while at and steps[at - 1].score < step.score:
        steps[at] = steps[at - 1]
        at -= 1
    steps[at] = step


cdef bint fits(const int* chosen, int symbols, int child, int option, const int* slots) noexcept nogil:
    """Whether the option's slot is free, and taking it closes no loop."""
    cdef int other, parent = option // LINKS
    for other in range(symbols):
        if chosen[other] >= 0 and chosen[other] // LINKS == parent:
            if slots[chosen[other] % LINKS] == slots[option % LINKS]:
                return False
    while parent < symbols and parent != child and chosen[parent] >= 0:
        parent = chosen[parent] // LINKS
    return parent != child


def best_trees(const float[:, ::1] gains, const int[::1] slots, int most, float margin):
    """Beam search for up to `most` trees within `margin` of the best, as each symbol's option, with their scores.

    A tree has one symbol with no parent and no loop, and a parent has one child at most in each slot. `slots` gives
    the slot of each link. Gains must be finite, and then there always is a tree.
    """
    cdef int symbols = gains.shape[0], options = gains.shape[1], child, option, state, kept = 1, found, turn, k
    cdef Step[:, ::1] shortlists = np.empty((symbols + 1, max(most, SHORTLIST)), "f4,i4,i4")
    cdef float[::1] doubt = np.empty(symbols, np.float32)
    for child in range(symbols):
        found = 0
        for option in range(options):
            insert(&shortlists[child, 0], &found, SHORTLIST, Step(gains[child, option], 0, option))
        doubt[child] = shortlists[child, 1].score - shortlists[child, 0].score
    # The surest symbols choose first, so that the beam is spent on the doubtful ones.
    cdef Py_ssize_t[::1] order = np.argsort(doubt, kind="stable")
    cdef int[:, :, ::1] beams = np.full((2, most, symbols), UNSET, np.intc)
    cdef float[::1] scores = np.zeros(most, np.float32)
    cdef Step* steps = &shortlists[symbols, 0]
    cdef const int* chosen
    cdef Step fallback
    cdef bint placed
    with nogil:
        for turn in range(symbols):
            child, found = order[turn], 0
            for state in range(kept):
                chosen, placed = &beams[turn % 2, state, 0], False
                for k in range(SHORTLIST):
                    option = shortlists[child, k].option
                    if fits(chosen, symbols, child, option, &slots[0]):
                        insert(steps, &found, most, Step(scores[state] + gains[child, option], state, option))
                        placed = True
                if not placed:
                    fallback = Step(-INFINITY, state, 0)
                    for option in range(options):
                        if scores[state] + gains[child, option] > fallback.score:
                            if fits(chosen, symbols, child, option, &slots[0]):
                                fallback = Step(scores[state] + gains[child, option], state, option)
                    insert(steps, &found, most, fallback)
            kept = 0
            while kept < found and steps[kept].score >= steps[0].score - (margin if turn == symbols - 1 else 4 * margin):
                memcpy(&beams[1 - turn % 2, kept, 0], &beams[turn % 2, steps[kept].state, 0], symbols * sizeof(int))
                beams[1 - turn % 2, kept, child], scores[kept] = steps[kept].option, steps[kept].score
                kept += 1
    return np.asarray(beams[symbols % 2, :kept]), np.asarray(scores[:kept])
