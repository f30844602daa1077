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
