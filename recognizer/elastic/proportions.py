"""How large each symbol is written, and how high, against the line that it stands on."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ..ink import Box, Floats

SMALLEST = 0.08
"""Added to lengths before their logarithm is taken: below this, all marks are equally small."""
_TAIL = 4.0


class Proportion(NamedTuple):
    """Means and standard deviations, where a digit is 1 high."""

    log_width: float
    log_height: float
    drop: float
    """How far the middle of the symbol lies below the height of a minus sign."""
    width_spread: float
    height_spread: float
    drop_spread: float


def writing_size(boxes: Sequence[Box]) -> float:
    """About the height of a digit, from the boxes of strokes or of symbols. Dots and long bars do not sway it."""
    sizes = sorted(max(box.height, box.width / 2) for box in boxes)
    if large := [size for size in sizes if size > sizes[len(sizes) * 9 // 10] / 6]:
        return large[len(large) * 6 // 10]
    whole = Box.around(boxes)
    return max(whole.width, whole.height) or 1.0


def misfit(measured: ArrayLike, means: Floats, spreads: Floats) -> Floats:
    """Minus the log likelihood, summed over the last axis. The tails are heavy, as handwriting's are."""
    surprise = (_TAIL + 1) / 2 * np.log1p(((np.asarray(measured) - means) / spreads) ** 2 / _TAIL)
    total: Floats = (surprise + np.log(spreads)).sum(axis=-1)
    return total
