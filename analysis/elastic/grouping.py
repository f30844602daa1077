"""Groups strokes into symbols: by the timer, by geometry, and by how well each group matches a prototype."""

import math
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...recognizer.alphabet import shape_of
from ...recognizer.ink import Floats, Stroke
from .evidence import Evidence
from .joins import join_measures, sketches
from .shapes import Shapes

Group = tuple[int, ...]

MAX_SYMBOL_STROKES = 6

# In nats.
_TIMER_ODDS = 1.5
_HOPELESS = -10.0
_LATENESS = 0.5
_DOT_MERIT = 1.0
"""The corpus counts stray specks as parts of symbols, but a swallowed decimal point is the worse mistake."""

_DOTS = {".": 1, ":": 2, "…": 3, "⋮": 3, "⋱": 3, "∴": 3, "∵": 3}
_LATE_REACH = 0.8
_LATE_HOSTS = 2


class Proposal(NamedTuple):
    """Strokes that may be one symbol, with what speaks for and against it."""

    group: Group
    label: str
    measures: list[float]

    @property
    def cues(self) -> list[str]:
        return [f"in {len(self.group)}", self.label, f"{self.label} in {len(self.group)}"]

    def merit(self, table: Evidence) -> float:
        dots = len(self.group) if _DOTS.get(shape_of(self.label)) == len(self.group) else 0
        return float(table.odds(self.measures, self.cues)[0]) + _DOT_MERIT * dots


class Grouping:
    """The strokes of one formula that are not pinned."""

    def __init__(self, strokes: Sequence[Stroke], unit: float, shapes: Shapes, joins: Evidence) -> None:
        self._strokes = strokes
        self._unit = unit
        self._shapes = shapes
        self._joins = joins
        self._points = sketches(strokes, unit)
        later = np.arange(1, len(strokes))
        self._links: list[float] = [math.nan, *self._join_odds(later - 1, later).tolist()]
        """The odds, by geometry, that each stroke belongs with the one before it."""

    def groups(self, table: Evidence, symbol_gap_ms: float) -> list[Group]:
        return self._with_late_strokes(self._best_runs(table, _timer_odds(self._strokes, symbol_gap_ms)), table)

    def runs(self) -> Iterator[Proposal]:
        """Every run of consecutive strokes that is worth matching, in the order of their last strokes."""
        for end in range(1, len(self._strokes) + 1):
            for start in reversed(range(max(end - MAX_SYMBOL_STROKES, 0), end)):
                links = self._links[start + 1 : end]
                if sum(min(odds, 0.0) for odds in links) < _HOPELESS:
                    break
                yield self._proposal(tuple(range(start, end)), links)

    def _best_runs(self, table: Evidence, timer: list[float]) -> list[Group]:
        best: dict[int, tuple[float, Group]] = {0: (0.0, ())}
        for run in self.runs():
            start, end = run.group[0], run.group[-1] + 1
            option = best[start][0] + run.merit(table) + sum(timer[start : end - 1]), run.group
            best[end] = max(best.get(end, option), option)
        chosen, end = [], len(self._strokes)
        while end:
            chosen.append(best[end][1])
            end = chosen[-1][0]
        return chosen[::-1]

    def _with_late_strokes(self, runs: list[Group], table: Evidence) -> list[Group]:
        """Give a stroke that the pen went back for, such as the dot of an i, to the symbol that it completes."""
        low, high = self._points.min(axis=1), self._points.max(axis=1)
        links = list(self._links)
        owners: dict[int, Group] = {}

        def merit(group: Group, *last_link: float) -> float:
            inner = [links[index] for index in group[1 : len(group) - len(last_link)]]
            return self._proposal(group, [*inner, *last_link]).merit(table)

        for group in runs:
            late = group[0]
            if len(group) == 1 and late > 1:
                gaps = np.maximum(low[: late - 1] - high[late], low[late] - high[: late - 1]).max(axis=1)
                gains = []
                for near, odds in self._hosts(late, gaps):
                    host = owners[near]
                    if len(host) < MAX_SYMBOL_STROKES and late - 1 not in host:
                        gains.append((merit(host + group, odds) - merit(host) - merit(group), odds, host))
                if gains and max(gains)[0] > _LATENESS:
                    _, links[late], host = max(gains)
                    group = host + group
            owners |= dict.fromkeys(group, group)
        return sorted(set(owners.values()))

    def _hosts(self, late: int, gaps: Floats) -> list[tuple[int, float]]:
        """The nearest earlier strokes that the late one might join, with the odds of that."""
        near = gaps.argsort(kind="stable")[:_LATE_HOSTS]
        near = near[gaps[near] < _LATE_REACH]
        odds = self._join_odds(near, np.full_like(near, late)).tolist() if near.size else []
        return [pair for pair in zip(near.tolist(), odds, strict=True) if pair[1] > _HOPELESS / 2]

    def _join_odds(self, earlier: NDArray[np.intp], later: NDArray[np.intp]) -> Floats:
        odds = self._joins.odds(join_measures(self._points, earlier, later))
        return odds[:, 1] - odds[:, 0]

    def _proposal(self, group: Group, links: list[float]) -> Proposal:
        costs = self._shapes.by_shape_and_size([self._strokes[index] for index in group], self._unit)
        cost = float(costs.min())
        if not links:
            return Proposal(group, self._shapes.likeliest(costs), [cost, *[math.nan] * 4])
        return Proposal(group, self._shapes.likeliest(costs), [math.nan, cost, sum(links), min(links), max(links)])


def _timer_odds(strokes: Sequence[Stroke], symbol_gap_ms: float) -> list[float]:
    """For each pause, the odds that the symbol goes on: for it before the timer runs out, against it after.

    Writers' pauses overlap too widely for the timer to rule alone, so it decides where the ink leaves doubt.
    The fewer pauses fall on its other side, the less it counts: very fast or slow writing is left to geometry.
    """
    brief = [
        None if before.times is None or after.times is None else after.times[0] - before.times[-1] < symbol_gap_ms
        for before, after in pairwise(strokes)
    ]
    usual = (brief.count(True) + 1) / (brief.count(True) + brief.count(False) + 2)
    return [0.0 if is_brief is None else _TIMER_ODDS * (float(is_brief) - usual) for is_brief in brief]
