"""Groups strokes into symbols: by the timer, by geometry, and by how well each group matches a prototype."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from ...recognizer.ink import Floats, Stroke
from .evidence import Evidence
from .joins import join_measures, sketches
from .shapes import Shapes

Group = tuple[int, ...]

MAX_SYMBOL_STROKES = 6

# All in nats.
_TIMER_ODDS = 1.5
_HOPELESS = -9.0
_MATCH_WEIGHT = 1.0
_BEST_MATCH = -3.0
_SYMBOL_COST = 2.0
_LATENESS = 2.0

_LATE_REACH = 0.8
_LATE_HOSTS = 2


class Grouping:
    """The strokes of one formula that are not pinned."""

    def __init__(self, strokes: Sequence[Stroke], unit: float, shapes: Shapes, joins: Evidence) -> None:
        self._strokes = strokes
        self._unit = unit
        self._shapes = shapes
        self._joins = joins
        self._points = sketches(strokes, unit)

    def groups(self, symbol_gap_ms: float) -> list[Group]:
        later = np.arange(1, len(self._strokes))
        timer = [_timer_odds(*pair, symbol_gap_ms) for pair in pairwise(self._strokes)]
        return self._with_late_strokes(self._cheapest_runs((self._join_odds(later - 1, later) + timer).tolist()))

    def _cheapest_runs(self, odds: list[float]) -> list[Group]:
        """The best way to cut the strokes into runs. `odds[n]` favours joining stroke n to the next."""
        best: list[tuple[float, int]] = [(0.0, 0)]
        for end in range(1, len(self._strokes) + 1):
            options, joined, doubt = [], 0.0, 0.0
            for start in reversed(range(max(end - MAX_SYMBOL_STROKES, 0), end)):
                if start < end - 1:
                    joined += odds[start]
                    doubt += min(odds[start], 0.0)
                if doubt < _HOPELESS:
                    break
                options.append((best[start][0] + self._cost(tuple(range(start, end))) - joined, start))
            best.append(min(options))
        runs, end = [], len(self._strokes)
        while end:
            runs.append(tuple(range(best[end][1], end)))
            end = best[end][1]
        return runs[::-1]

    def _with_late_strokes(self, runs: list[Group]) -> list[Group]:
        """Give a stroke that the pen went back for, such as the dot of an i, to the symbol that it completes."""
        low, high = self._points.min(axis=1), self._points.max(axis=1)
        owners = np.zeros(len(self._strokes), dtype=np.intp)
        groups: list[Group] = []
        for run in runs:
            first = run[0]
            gains = []
            if len(run) == 1 and first > 1:
                gaps = np.maximum(low[:first] - high[first], low[first] - high[:first]).max(axis=1)
                gaps[first - 1] = np.inf
                if low[first, 0] < high[first - 1, 0] and (near := _smallest(gaps)).size:
                    for stroke, odds in zip(near, self._join_odds(near, np.full_like(near, first)), strict=True):
                        host = groups[owners[stroke]]
                        if odds > _HOPELESS and len(host) < MAX_SYMBOL_STROKES and owners[stroke] != owners[first - 1]:
                            gain = self._cost(host) + self._cost(run) - self._cost(host + run) + odds - _LATENESS
                            gains.append((gain, owners[stroke]))
            gain, owner = max(gains, default=(0.0, 0))
            if gain > 0:
                groups[owner] += run
            else:
                owner = len(groups)
                groups.append(run)
            owners[list(run)] = owner
        return groups

    def _join_odds(self, earlier: Floats, later: Floats) -> Floats:
        odds = self._joins.odds(join_measures(self._points, earlier, later))
        return odds[:, 1] - odds[:, 0]

    def _cost(self, group: Group) -> float:
        costs = self._shapes.by_shape_and_size([self._strokes[index] for index in group], self._unit)
        return _MATCH_WEIGHT * float(np.logaddexp(costs.min(), _BEST_MATCH)) + _SYMBOL_COST


def _smallest(gaps: Floats) -> Floats:
    nearest = gaps.argsort(kind="stable")[:_LATE_HOSTS]
    return nearest[gaps[nearest] < _LATE_REACH]


def _timer_odds(earlier: Stroke, later: Stroke, symbol_gap_ms: float) -> float:
    """The timer decides where the ink leaves room for doubt. It cannot rule alone: writers' pauses overlap widely."""
    if earlier.times is None or later.times is None:
        return 0.0
    return _TIMER_ODDS if later.times[0] - earlier.times[-1] < symbol_gap_ms else -_TIMER_ODDS
