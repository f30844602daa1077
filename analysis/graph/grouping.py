"""Which strokes make one symbol: the likeliest grouping, and the regroupings that are worth a second look."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...recognizer.graph.features import Singles

Group = tuple[int, ...]

MOST_STROKES_IN_SYMBOL = 12
_LEAST_ODDS = 7.0
"""A regrouping is not proposed against log-odds higher than this."""


class Regrouping(NamedTuple):
    cost: float
    old: frozenset[Group]
    new: tuple[Group, ...]

    def applied_to(self, groups: Iterable[Group]) -> list[Group]:
        return sorted([*(group for group in groups if group not in self.old), *self.new])


def owners_of(groups: Sequence[Group]) -> NDArray[np.intp]:
    owners = [0] * sum(map(len, groups))
    for number, group in enumerate(groups):
        for stroke in group:
            owners[stroke] = number
    return np.array(owners, np.intp)


class Grouper:
    def __init__(self, same: Singles, pinned: Sequence[Group]) -> None:
        """`same` is the log-odds that each two strokes are of one symbol."""
        self._same, self._pinned = same, pinned
        self._odds: list[list[float]] = same.tolist()
        fixed = {stroke for group in pinned for stroke in group}
        firsts, seconds = (indices.tolist() for indices in np.nonzero(same > -_LEAST_ODDS))
        near = [(i, j) for i, j in zip(firsts, seconds, strict=True) if i < j and i not in fixed and j not in fixed]
        self._near = sorted(near, key=lambda pair: -self._odds[pair[0]][pair[1]])

    def likeliest(self) -> list[Group]:
        group_of: dict[int, Group] = {stroke: (stroke,) for stroke in range(len(self._odds))}
        group_of |= {stroke: group for group in self._pinned for stroke in group}
        for i, j in self._near:
            a, b = group_of[i], group_of[j]
            if a != b and len(a + b) <= MOST_STROKES_IN_SYMBOL and self._between(a, b) > 0:
                group_of |= dict.fromkeys(a + b, tuple(sorted(a + b)))
        return sorted(set(group_of.values()))

    def regroupings(self, groups: Sequence[Group]) -> list[Regrouping]:
        """Splits, merges and moves of one stroke, each with the log-odds against it."""
        found: dict[frozenset[Group], Regrouping] = {}

        def propose(cost: float, old: Iterable[Group], *new: Iterable[int]) -> None:
            if cost < _LEAST_ODDS:
                parts = tuple(part for strokes in new if (part := tuple(sorted(strokes))))
                if max(map(len, parts)) <= MOST_STROKES_IN_SYMBOL:
                    found.setdefault(frozenset(parts), Regrouping(cost, frozenset(old), parts))

        for group in groups:
            if len(group) > 1 and group not in self._pinned:
                cuts = {group[:end] for end in range(1, len(group))} | {(stroke,) for stroke in group}
                for part in sorted(cuts):
                    rest = _without(group, part)
                    propose(self._between(part, rest), [group], part, rest)
        group_of = {stroke: group for group in groups for stroke in group}
        for i, j in self._near[: 8 * len(self._odds)]:
            if (a := group_of[i]) != (b := group_of[j]):
                propose(-self._between(a, b), [a, b], a + b)
                for stroke, source, target in ((i, a, b), (j, b, a)):
                    if rest := _without(source, (stroke,)):
                        cost = self._between((stroke,), rest) - self._between((stroke,), target)
                        propose(cost, [a, b], rest, (*target, stroke))
        return list(found.values())

    def log_probability(self, owners: NDArray[np.intp]) -> float:
        """Each stroke counts by its least likely pair, since a symbol's pairs say much the same."""
        agreement = np.where(owners[:, None] == owners, self._same, -self._same)
        return -float(np.logaddexp(0, -agreement.min(axis=1)).sum())

    def _between(self, a: Group, b: Group) -> float:
        return sum(self._odds[i][j] for i in a for j in b) / (len(a) * len(b))


def _without(group: Group, part: Group) -> Group:
    return tuple(stroke for stroke in group if stroke not in part)
