"""What the networks' outputs stand for."""

from enum import IntEnum

from ..alphabet import GLYPHS, shape_of

SHAPES = tuple(dict.fromkeys(map(shape_of, GLYPHS)))
"""One class for each shape. A shipped model stores the list that it was trained with."""


class Link(IntEnum):
    """How a symbol hangs from its parent. A link to a row goes to the row's first symbol."""

    RIGHT = 0
    SUP = 1
    SUB = 2
    ABOVE = 3
    BELOW = 4
    INSIDE = 5
    """From a root sign to its radicand, or from an opening bracket to its table."""
    NEXT_CELL = 6
    """From the last symbol on a cell's baseline."""
    NEXT_LINE = 7
    """From the first symbol of a table's line."""
