"""A layout as print would set it: glyph outlines and rules to fill, and a box for each symbol.

Lengths are in em. The origin is the top left corner, and y grows downward.
"""

from dataclasses import dataclass
from typing import NamedTuple

from ..analysis.layout import Row, Symbol
from ..recognizer.ink import Box, Floats


@dataclass(frozen=True, eq=False)
class Outline:
    """The shape of a glyph. Made once and compared by identity, so it can key a cache of meshes."""

    contours: tuple[Floats, ...]
    """Closed polygons, each [n, 2], to be filled together by the non-zero winding rule."""


class PlacedGlyph(NamedTuple):
    """A point p of the outline is drawn at (x, y) + scale * p."""

    outline: Outline
    x: float
    y: float
    scale: float


class Leaf(NamedTuple):
    symbol: Symbol
    box: Box


@dataclass(frozen=True)
class Typeset:
    width: float
    height: float
    baseline: float
    """How far below the top the main baseline lies."""
    glyphs: list[PlacedGlyph]
    rules: list[Box]
    """Filled rectangles: fraction bars and the tops of roots."""
    leaves: list[Leaf]
    """One for each symbol of the layout."""

    def symbol_at(self, x: float, y: float, reach: float = 0.5) -> Symbol | None:
        """The symbol that a tap means: the nearest within `reach`, and the smallest of those that it is inside."""

        def distance(box: Box) -> float:
            return abs(complex(max(box.left - x, 0, x - box.right), max(box.top - y, 0, y - box.bottom)))

        near = [leaf for leaf in self.leaves if distance(leaf.box) <= reach]
        if not near:
            return None
        return min(near, key=lambda leaf: (distance(leaf.box), leaf.box.width * leaf.box.height)).symbol


def typeset(row: Row) -> Typeset:
    raise NotImplementedError
