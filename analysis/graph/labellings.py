"""The likeliest ways to name a formula's symbols, and what speaks for each as a whole."""

from collections import defaultdict
from heapq import nsmallest

import numpy as np

from ...recognizer.alphabet import GLYPHS, Role
from ...recognizer.graph.features import Singles
from ...recognizer.graph.outputs import SHAPES
from ...recognizer.ink import Floats
from .language import Ints

MOST_LABELLINGS = 32
_MARGIN = 7.0
_IS_LETTER = np.array([GLYPHS[shape].role is Role.LETTER for shape in SHAPES])
_OPENS = np.array([{Role.OPEN: 1, Role.CLOSE: -1}.get(GLYPHS[shape].role, 0) for shape in SHAPES])
_IS_FENCE = np.array([GLYPHS[shape].role is Role.FENCE for shape in SHAPES])


def likeliest_labellings(scores: Singles, margin: float = _MARGIN) -> Ints:
    """[labelling, symbol] classes, from scores [symbol, class]: the best sums, and renamings of a letter throughout."""
    best = scores.argmax(axis=1)
    costs = scores.max(axis=1, keepdims=True) - scores
    symbols, rivals = np.nonzero(costs < margin)
    firsts = best.tolist()
    options, renamings = defaultdict(list), defaultdict(list)
    for symbol, rival, cost in zip(symbols.tolist(), rivals.tolist(), costs[symbols, rivals].tolist(), strict=True):
        if rival != firsts[symbol]:
            options[symbol].append((cost, (symbol, rival)))
            renamings[firsts[symbol], rival].append((cost, (symbol, rival)))
    beam: list[tuple[float, tuple[tuple[int, int], ...]]] = [(0.0, ())]
    for changes in options.values():
        beam += [
            (total + cost, (*made, change)) for total, made in beam for cost, change in changes if total + cost < margin
        ]
        beam = sorted(beam)[:MOST_LABELLINGS]
    throughout = [
        (sum(cost for cost, _ in changes) / len(changes), tuple(change for _, change in changes))
        for changes in renamings.values()
        if len(changes) > 1
    ]
    distinct = dict.fromkeys(made for _, made in beam + nsmallest(4, throughout))
    labellings = np.repeat(best[None], len(distinct), axis=0)
    for labelling, made in enumerate(distinct):
        for symbol, rival in made:
            labellings[labelling, symbol] = rival
    return labellings


def distinct_letters(labellings: Ints) -> Floats:
    """A formula tends to use few letters, and each several times."""
    used = np.zeros((len(labellings), len(SHAPES)), bool)
    used[np.arange(len(labellings))[:, None], labellings] = True
    return (used & _IS_LETTER).sum(axis=1, dtype=np.float64)


def unmatched_brackets(labellings: Ints) -> Floats:
    unmatched: Floats = np.abs(_OPENS[labellings].sum(axis=1)) + _IS_FENCE[labellings].sum(axis=1) % 2.0
    return unmatched
