"""Which strokes make one symbol: the likeliest grouping, and the regroupings that are worth a second look."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from ...kernels._graph_groups import Affinity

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


class Grouper:
    def __init__(self, affinity: Affinity, pinned: Sequence[Group]) -> None:
        self._strokes, self._affinity, self._pinned = len(affinity), affinity, pinned
        fixed = {stroke for group in pinned for stroke in group}
        self._near = [*filter(fixed.isdisjoint, affinity.pairs_above(-_LEAST_ODDS))]

    def likeliest(self) -> list[Group]:
        group_of: dict[int, Group] = {stroke: (stroke,) for stroke in range(self._strokes)}
        group_of |= {stroke: group for group in self._pinned for stroke in group}
        for i, j in self._near:
            a, b = group_of[i], group_of[j]
            if a != b and len(a + b) <= MOST_STROKES_IN_SYMBOL and self._affinity.between(a, b) > 0:
                group_of |= dict.fromkeys(a + b, tuple(sorted(a + b)))
        return sorted(set(group_of.values()))

    def regroupings(self, groups: Sequence[Group]) -> list[Regrouping]:
        """Splits, merges and moves of one stroke, each with the log-odds against it."""
        found: dict[frozenset[Group], Regrouping] = {}
        between = self._affinity.between

        def propose(cost: float, old: Iterable[Group], *new: Iterable[int]) -> None:
            if cost < _LEAST_ODDS:
                parts = tuple(part for strokes in new if (part := tuple(sorted(strokes))))
                if max(map(len, parts)) <= MOST_STROKES_IN_SYMBOL:
                    found.setdefault(frozenset(parts), Regrouping(cost, frozenset(old), parts))

        for group in groups:
            if self._affinity.weakest(group) < _LEAST_ODDS and group not in self._pinned:
                cuts = {group[:end] for end in range(1, len(group))} | {(stroke,) for stroke in group}
                for part in sorted(cuts):
                    rest = _without(group, part)
                    propose(between(part, rest), [group], part, rest)
        group_of = {stroke: group for group in groups for stroke in group}
        for i, j in self._near[: 8 * self._strokes]:
            if (a := group_of[i]) != (b := group_of[j]):
                propose(-between(a, b), [a, b], a + b)
                for stroke, source, target in ((i, a, b), (j, b, a)):
                    if rest := _without(source, (stroke,)):
                        cost = between((stroke,), rest) - between((stroke,), target)
                        propose(cost, [a, b], rest, (*target, stroke))
        return list(found.values())


def _without(group: Group, part: Group) -> Group:
    return tuple([stroke for stroke in group if stroke not in part])
