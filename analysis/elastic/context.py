"""What a symbol's place in the tree says about its reading: x or X, prime or comma or the exponent 1."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ...recognizer.alphabet import BAR, Role, glyph_of
from ...recognizer.elastic.model import Model
from ...recognizer.elastic.proportions import SMALLEST, misfit
from ...recognizer.ink import Floats
from ..layout import Place
from .relations import SCRIPTS, column_of
from .shapes import Shapes
from .tree import Item, Line, conditional_line

ROLE_COUNT = len(Role) + 1

_SCRIPT_SIZE = 0.62
_SCRIPT_DROPS = {Place.SUP: -0.65, Place.SUB: 0.5}
_NEIGHBOURS = 3
_TICKS = ("1", "|", "/", ",", "′")
# Chosen on validation formulas. Costs are in nats.
_FIT_WEIGHT = 0.8
_ROLE_WEIGHT = 0.8
_MOVE_COST = 3.0
_PRIME_BONUS = 6.5
_EXTRA_SPREAD = (0.15, 0.1, 0.05)


def role_number(text: str | None) -> int:
    """None is the edge of a row."""
    return glyph_of(text).role.value if text else 0


class Seat(NamedTuple):
    """Where an item is, or might be."""

    line: Line | None
    before: Item | None
    after: Item | None


def seats(
    row: list[Item], outer: Seat | None = None, expected: Line | None = None
) -> Iterator[tuple[Item, Seat, Seat | None]]:
    """Every item with its seat, and for a script also the seat next to its base. `expected` serves a lone item."""
    for slot, item in enumerate(row):
        before, after = row[max(slot - _NEIGHBOURS, 0) : slot], row[slot + 1 : slot + 1 + _NEIGHBOURS]
        witnesses = sorted(before + after, key=lambda other: -abs(other.box.centre_x - item.box.centre_x))
        line = conditional_line(witnesses) if witnesses else expected
        following = after[0] if after else None
        yield item, Seat(line, before[-1] if before else None, following), outer
        for place, attached in item.attached.items():
            if place in SCRIPTS and not column_of(item.text):
                base_line = conditional_line([*before, item])
                yield from seats(attached, Seat(base_line, item, following), _script_line(base_line, place))
            else:
                yield from seats(attached)


def _script_line(line: Line, place: Place) -> Line:
    return line._replace(axis=line.axis + _SCRIPT_DROPS[place] * line.size, size=line.size * _SCRIPT_SIZE)


class Context:
    def __init__(self, model: Model, shapes: Shapes) -> None:
        self._means = shapes.proportions[:, :3]
        self._spreads = np.hypot(shapes.proportions[:, 3:], _EXTRA_SPREAD)
        self._prime_bonus = _PRIME_BONUS * (np.array(shapes.texts) == "′")
        roles = [role_number(text) for text in shapes.texts]
        role_costs = _ROLE_WEIGHT * model.arrays["role_costs"].astype(np.float64)
        self._after_role, self._before_role = role_costs[:, roles], role_costs[roles].T

    def costs(self, item: Item, seat: Seat, beside_base: Seat | None) -> Floats:
        """For each text, what it costs in the best of the seats that the item may really have."""
        others = [beside_base] if beside_base else []
        if seat.line and seat.before:
            others += [Seat(_script_line(seat.line, place), None, None) for place in SCRIPTS]
        costs = self._in_seat(item, seat)
        for other in others:
            costs = np.minimum(costs, self._in_seat(item, other) + _MOVE_COST)
        return costs - self._prime_bonus if beside_base and _could_be_primes(item) else costs

    def _in_seat(self, item: Item, seat: Seat) -> Floats:
        line, box = seat.line or Line(item.axis_beside(1.0), 1.0, item.box), item.box
        measured = [
            np.log(box.width / line.size + SMALLEST),
            np.log(box.height / line.size + SMALLEST),
            (box.centre_y - line.axis) / line.size,
        ]
        known = slice(3 if seat.line else 2)
        fit = misfit(measured[known], self._means[:, known], self._spreads[:, known])
        costs: Floats = _FIT_WEIGHT * fit + self._after_role[_role(seat.before)] + self._before_role[_role(seat.after)]
        return costs


def _could_be_primes(item: Item) -> bool:
    """Whether it is in an exponent of nothing but ticks. Primes are far commoner than the powers 1 and 11."""
    base = item.owner
    exponent = base.attached.get(Place.SUP, []) if base and not base.text.isdigit() else []
    return item in exponent and all(other.text in _TICKS for other in exponent)


def _role(item: Item | None) -> int:
    """A fraction counts as a letter."""
    if item is None:
        return role_number(None)
    return role_number("A" if item.text == BAR and item.attached else item.text)
