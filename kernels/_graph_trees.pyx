"""From a network's scores for links between marks to the best trees over symbols."""

from libc.math cimport INFINITY, sqrtf
from libc.string cimport memcpy

from ._beam cimport Step, insert
from ._vector cimport exp, log, total, vectorised

import numpy as np

cdef enum:
    LINKS = 8
    ODDS = LINKS + 1
    SHORTLIST = 6
    BEAM = 16
    UNSET = -2

cdef object empty = np.empty, zeros = np.zeros, FLOAT32 = np.dtype(np.float32), INTC = np.dtype(np.intc)


def link_odds(const float[:, :, ::1] pairs, const float[:, ::1] alone):
    """Exponentials of the logits `pairs` [parent, child, link] and `alone` [mark, no child by link or no parent]."""
    cdef Py_ssize_t count = pairs.shape[0], i
    result = empty((count, count + 1, ODDS), FLOAT32)
    cdef float[:, :, ::1] odds = result
    for i in range(count):
        memcpy(&odds[i, 0, 0], &pairs[i, 0, 0], 4 * count * ODDS)
        memcpy(&odds[i, count, 0], &alone[i, 0], 4 * ODDS)
    bounded_exp(&odds[0, 0, 0], count * (count + 1) * ODDS)
    return result


cdef vectorised bounded_exp(float* x, Py_ssize_t size) noexcept nogil:
    cdef Py_ssize_t i
    for i in range(size):
        x[i] = max(exp(min(x[i], <float>40)), <float>1e-13)


def link_gains(const float[:, :, ::1] odds, const Py_ssize_t[::1] owners, float weight, float[:, ::1] gains):
    """Pools marks into the symbols that own them, and adds to gains [child, parent * LINKS + link, then no parent].

    What a tree gains, with the constant that is returned, is `weight` times
    log P(each symbol's parent) + log P(each symbol's children) / 2.
    """
    cdef Py_ssize_t symbols = gains.shape[0], mark
    cdef float[:, ::1] chances = zeros((2 * symbols + 2, gains.shape[1]), FLOAT32)
    cdef float[:, ::1] up = chances[:symbols], down = chances[symbols : 2 * symbols + 1]
    cdef float* sizes = &chances[2 * symbols + 1, 0]
    cdef float constant
    for mark in range(owners.shape[0]):
        sizes[owners[mark]] += 1
    with nogil:
        pool_parents(odds, &owners[0], sizes, up)
        pool_children(odds, &owners[0], sizes, down)
        add_gains(up, down, weight, gains, &constant)
    return weight * constant


cdef inline void add_links(float* sums, const float* odds, const float* factors) noexcept nogil:
    cdef float[LINKS] result  # a copy cannot overlap, so that all the links take one instruction
    cdef int link
    for link in range(LINKS):
        result[link] = sums[link] + odds[link] * factors[link]
    memcpy(sums, result, sizeof(result))


cdef inline void fill_links(float* values, float value) noexcept nogil:
    cdef int link
    for link in range(LINKS):
        values[link] = value


cdef vectorised pool_parents(
    const float[:, :, ::1] odds, const Py_ssize_t* owners, const float* sizes, float[:, ::1] up
) noexcept nogil:
    """up[child, option] is the chance that the child takes the option."""
    cdef Py_ssize_t count = odds.shape[0], i, j
    cdef float[LINKS] sums, ones, shares
    fill_links(ones, 1)
    for j in range(count):
        fill_links(sums, 0)
        for i in range(count):
            add_links(sums, &odds[i, j, 0], ones)
        fill_links(shares, <float>1 / (sizes[owners[j]] * (total(sums, LINKS) + odds[j, count, LINKS])))
        up[owners[j], up.shape[1] - 1] += odds[j, count, LINKS] * shares[0]
        for i in range(count):
            add_links(&up[owners[j], owners[i] * LINKS], &odds[i, j, 0], shares)


cdef vectorised pool_children(
    const float[:, :, ::1] odds, const Py_ssize_t* owners, const float* sizes, float[:, ::1] down
) noexcept nogil:
    """down[child, option] is the chance that the option's parent takes the child. The last row is for no child."""
    cdef Py_ssize_t count = odds.shape[0], i, j, link
    cdef float[LINKS] sums, ones, shares
    fill_links(ones, 1)
    for i in range(count):
        fill_links(sums, 0)
        for j in range(count + 1):
            add_links(sums, &odds[i, j, 0], ones)
        for link in range(LINKS):
            shares[link] = <float>1 / (sizes[owners[i]] * sums[link])
        for j in range(count + 1):
            add_links(&down[owners[j] if j < count else down.shape[0] - 1, owners[i] * LINKS], &odds[i, j, 0], shares)


cdef vectorised add_gains(
    const float[:, ::1] up, float[:, ::1] down, float weight, float[:, ::1] gains, float* constant
) noexcept nogil:
    cdef Py_ssize_t symbols = up.shape[0], options = symbols * LINKS, j, at
    cdef float* childless = &down[symbols, 0]
    cdef float floor = 1e-12
    for j in range(symbols):
        for at in range(options):
            gains[j, at] += weight * log((up[j, at] + floor) * sqrtf((down[j, at] + floor) / (childless[at] + floor)))
        gains[j, options] += weight * log(up[j, options] + floor)
    for at in range(options):
        childless[at] = log(childless[at] + floor)
    constant[0] = total(childless, options) / 2


def steered(const float[:, ::1] gains, const float[:, ::1] chances, const float[:, ::1] may_have, float weight):
    """The gains, plus `weight` times the log-chance that the parent is of a class that may have the link.

    `chances` is [symbol, class], and `may_have` is [class, link].
    """
    cdef Py_ssize_t symbols = gains.shape[0], options = symbols * LINKS, symbol, label, at
    result = zeros((symbols + 1, options + 1), FLOAT32)
    cdef float[:, ::1] out = result
    cdef float* costs = &out[symbols, 0]
    cdef float[LINKS] sums, shares
    for symbol in range(symbols):
        fill_links(sums, 1e-30)
        for label in range(chances.shape[1]):
            fill_links(shares, chances[symbol, label])
            add_links(sums, &may_have[label, 0], shares)
        for at in range(LINKS):
            costs[symbol * LINKS + at] = weight * log(sums[at])
    for symbol in range(symbols):
        for at in range(options + 1):
            out[symbol, at] = gains[symbol, at] + costs[at]
    return result[:symbols]


def tree_gain(const float[:, ::1] gains, list parents, list links):
    cdef double gain = 0
    cdef Py_ssize_t child, parent
    for child, parent in enumerate(parents):
        gain += gains[child, parent * LINKS + <Py_ssize_t>links[child] if parent >= 0 else gains.shape[1] - 1]
    return gain


cdef inline bint fits(const int* chosen, int symbols, int child, int option, const int* slots) noexcept nogil:
    """Whether the option's slot is free, and taking it closes no loop."""
    cdef int parent = option // LINKS
    if chosen[symbols + parent] & 1 << slots[option % LINKS]:
        return False
    while parent < symbols and parent != child and chosen[parent] >= 0:
        parent = chosen[parent] // LINKS
    return parent != child


def best_trees(const float[:, ::1] gains, const int[::1] slots, int most, float margin):
    """Beam search for the `most` best trees within `margin` of the best: each as its parents, its links and its gain.

    A tree has no loop and one symbol whose parent is -1, and a parent has one child at most in each slot. `slots`
    gives the slot of each link. Gains must be finite, and then there always is a tree.
    """
    cdef int symbols = gains.shape[0], options = gains.shape[1], child, option, state, kept = 1, found, turn, k
    cdef int[:, ::1] shortlists = empty((symbols, SHORTLIST), INTC)
    cdef Step[BEAM] steps
    doubts = []
    for child in range(symbols):
        found = 0
        for option in range(options):
            if found < SHORTLIST or gains[child, option] > steps[SHORTLIST - 1].score:
                insert(steps, &found, SHORTLIST, Step(gains[child, option], 0, option))
        for k in range(SHORTLIST):
            shortlists[child, k] = steps[k].option
        doubts.append((steps[1].score - steps[0].score, child))
    # A state is each symbol's option, and then for each parent, and for none, a bit for each slot that is taken.
    cdef int[:, :, ::1] beams = zeros((2, BEAM, 2 * symbols + 1), INTC)
    cdef float[BEAM] scores
    cdef int* chosen
    cdef Step fallback
    cdef bint placed
    for child in range(symbols):
        beams[0, 0, child] = UNSET
    scores[0] = 0
    # The surest symbols choose first, so that the beam is spent on the doubtful ones.
    for turn, (_, child) in enumerate(sorted(doubts)):
        found = 0
        for state in range(kept):
            chosen, placed = &beams[turn % 2, state, 0], False
            for k in range(SHORTLIST):
                option = shortlists[child, k]
                if placed and scores[state] + gains[child, option] < steps[0].score - 4 * margin:
                    break
                if fits(chosen, symbols, child, option, &slots[0]):
                    insert(steps, &found, BEAM, Step(scores[state] + gains[child, option], state, option))
                    placed = True
            if not placed:
                fallback = Step(-INFINITY, state, 0)
                for option in range(options):
                    if scores[state] + gains[child, option] > fallback.score:
                        if fits(chosen, symbols, child, option, &slots[0]):
                            fallback = Step(scores[state] + gains[child, option], state, option)
                insert(steps, &found, BEAM, fallback)
        kept = 0
        while kept < found and steps[kept].score >= steps[0].score - (margin if turn == symbols - 1 else 4 * margin):
            chosen, option = &beams[1 - turn % 2, kept, 0], steps[kept].option
            memcpy(chosen, &beams[turn % 2, steps[kept].state, 0], beams.shape[2] * sizeof(int))
            chosen[child], scores[kept] = option, steps[kept].score
            chosen[symbols + option // LINKS] |= 1 << slots[option % LINKS]
            kept += 1
    trees = []
    for state in range(min(kept, most)):
        chosen = &beams[symbols % 2, state, 0]
        parents = [chosen[child] // LINKS if chosen[child] < options - 1 else -1 for child in range(symbols)]
        trees.append((parents, [chosen[child] % LINKS for child in range(symbols)], scores[state]))
    return trees
