"""What a group of strokes looks like, by its shape and its size, among the symbols that are allowed."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from ...recognizer.alphabet import TWINS, shape_of
from ...recognizer.elastic.matcher import Matcher
from ...recognizer.elastic.model import Model
from ...recognizer.elastic.proportions import SMALLEST, misfit
from ...recognizer.ink import MAX_FORMULA_STROKES, Box, Floats, Stroke

_REMEMBERED_GROUPS = 10 * MAX_FORMULA_STROKES
_DOT_SIZE = 0.2
_DOT_COST = -12.0
"""That of an ordinary good match."""
_SIZE_SPREAD = 0.3


class Shapes:
    """Costs are in nats, one for each of `texts`."""

    def __init__(self, model: Model, precision: str, allowed: frozenset[str]) -> None:
        matcher = Matcher(model.arrays, precision, only={shape_of(text) for text in allowed})
        self.allowed = allowed
        self.texts = [self.twins(shape)[0] for shape in matcher.labels]
        self.proportions = np.array([model.proportion_of(text) for text in self.texts])
        self._is_dot = np.array(matcher.labels) == "."
        longer = np.arange(len(self.texts)), self.proportions[:, :2].argmax(axis=1)
        self._log_sizes = self.proportions[longer][:, None]
        self._size_spreads = np.hypot(self.proportions[:, 3:][longer], _SIZE_SPREAD)[:, None]
        self._matched = lru_cache(maxsize=_REMEMBERED_GROUPS)(matcher.costs)

    def twins(self, text: str) -> list[str]:
        """The allowed symbols that are written like `text`."""
        return [twin for twin in TWINS.get(text, (text,)) if twin in self.allowed]

    def likeliest(self, costs: Floats) -> str:
        return self.texts[int(costs.argmin())]

    def by_shape(self, strokes: Sequence[Stroke], unit: float) -> Floats:
        costs = self._matched(tuple(strokes))
        if _size(strokes) < _DOT_SIZE * unit:
            # Enlarged, a dot can look like anything.
            return np.where(self._is_dot, min(costs.min(), _DOT_COST), costs)
        return costs

    def by_shape_and_size(self, strokes: Sequence[Stroke], unit: float) -> Floats:
        log_size = np.log(_size(strokes) / unit + SMALLEST)
        return self.by_shape(strokes, unit) + misfit(log_size, self._log_sizes, self._size_spreads)


def _size(strokes: Sequence[Stroke]) -> float:
    box = Box.around(stroke.box for stroke in strokes)
    return max(box.width, box.height)
