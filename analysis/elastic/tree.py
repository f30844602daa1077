"""The tree while it is being built, and its boxes."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from ...recognizer.alphabet import ROOT
from ...recognizer.elastic.proportions import SMALLEST, Proportion
from ...recognizer.ink import Box
from ..layout import Place

_REMEMBERED = 6
_FADING = 0.6
_UNIT_TRUST = 3.0


@dataclass(eq=False)
class Item:
    """A symbol in the tree. Lengths are in units of the formula's writing size."""

    number: int
    """Its rank in writing order."""
    text: str
    box: Box
    proportion: Proportion
    owner: "Item | None" = None
    attached: dict[Place, list["Item"]] = field(default_factory=dict)
    extent: Box = field(init=False)
    """The box around the symbol and everything under it."""
    levels: int = 0
    """How many rows deep it reaches."""

    def __post_init__(self) -> None:
        self.extent = self.box
        self.log_size = math.log(self.box.height + SMALLEST) - self.proportion.log_height
        self.size_trust = self.proportion.height_spread**-2

    def lineage(self) -> Iterator["Item"]:
        """The item, then its ancestors from the lowest up."""
        item: Item | None = self
        while item:
            yield item
            item = item.owner

    def refresh(self) -> None:
        """Bring the item and its ancestors up to date after a change under it."""
        for item in self.lineage():
            item.attached = {place: row for place, row in item.attached.items() if row}
            children = [child for row in item.attached.values() for child in row]
            item.extent = Box.around([item.box, *(child.extent for child in children)])
            item.levels = max((child.levels + 1 for child in children), default=0)

    def axis_beside(self, size: float) -> float:
        """The height of the line that this symbol stands on, next to writing of that size."""
        blend = (self.log_size * self.size_trust + math.log(size) * _UNIT_TRUST) / (self.size_trust + _UNIT_TRUST)
        return self.box.centre_y - self.proportion.drop * math.exp(blend)


class Line(NamedTuple):
    """The box that a row shows to the symbol that comes next."""

    axis: float
    """The height of a minus sign in this row."""
    size: float
    """The height of a digit in this row."""
    last: Box


LineRule = Callable[[list[Item]], Line]


def conditional_line(row: list[Item]) -> Line:
    """The line at the end of a row, which takes from each item only what that item can tell.

    Scripts, limits, numerators and denominators never move it, so a long formula keeps its baseline. A root counts
    as its radicand. A flat sign tells the height but not the size, and a bracket tells little of either.
    """
    witnesses = [_witness(item) for item in reversed(row[-_REMEMBERED:])]
    sizes = [item.size_trust * _FADING**age for age, item in enumerate(witnesses)]
    log_size = sum(trust * item.log_size for trust, item in zip(sizes, witnesses, strict=True))
    size = math.exp(log_size / (sum(sizes) + _UNIT_TRUST))
    heights = [item.proportion.drop_spread**-2 * _FADING**age for age, item in enumerate(witnesses)]
    axis = sum(trust * item.axis_beside(size) for trust, item in zip(heights, witnesses, strict=True))
    return Line(axis / sum(heights), size, row[-1].box)


def _witness(item: Item) -> Item:
    while item.text == ROOT and Place.INSIDE in item.attached:
        item = item.attached[Place.INSIDE][-1]
    return item


def gap_between(a: Box, b: Box) -> float:
    return math.hypot(max(a.left - b.right, b.left - a.right, 0.0), max(a.top - b.bottom, b.top - a.bottom, 0.0))
