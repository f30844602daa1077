"""Small learned tables that weigh measurements, in place of thresholds set by eye."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import ArrayLike

from ...recognizer.ink import Floats
from ...recognizer.weights import Arrays


def ramps(measures: ArrayLike, knots: Floats) -> Floats:
    """How far each measure has climbed each step between its knots, from 0 to 1. NaN means absent, and gives 0."""
    climbed = (np.asarray(measures)[..., None] - knots[:, :-1]) / (knots[:, 1:] - knots[:, :-1])
    bounded: Floats = np.fmin(np.fmax(climbed, 0.0), 1.0)
    return bounded.reshape(*bounded.shape[:-2], bounded.shape[-2] * bounded.shape[-1])


class Evidence:
    """Log odds of each outcome: one piecewise-linear curve for each measure, plus a number for each cue."""

    def __init__(self, arrays: Arrays, name: str) -> None:
        self._knots = arrays[f"{name}_knots"].astype(np.float64)
        self._steps = arrays[f"{name}_steps"].astype(np.float64)
        self._base = arrays[f"{name}_base"].astype(np.float64)
        self._cues = dict(zip(arrays[f"{name}_cues"].tolist(), arrays[f"{name}_cue_odds"], strict=True))

    def odds(self, measures: ArrayLike, cues: Iterable[str] = ()) -> Floats:
        """[..., outcomes] for [..., measures]. A cue that training never saw counts for nothing."""
        odds: Floats = ramps(measures, self._knots) @ self._steps + self._base
        for cue in cues:
            odds += self._cues.get(cue, 0.0)
        return odds
