"""What every math engine does: read strokes, around the writer's pins, into a layout tree."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, Protocol

from ..recognizer.graph.outputs import Link
from ..recognizer.ink import Stroke
from .layout import Row


class Anchor(NamedTuple):
    """Where a symbol hangs in the tree."""

    stroke: int
    """A stroke of its parent, or -1 where it starts the formula."""
    link: Link


@dataclass(frozen=True)
class Pin:
    """The writer's word that exactly these strokes are one symbol, and perhaps which one and where it hangs."""

    strokes: tuple[int, ...]
    """Ascending indices; no stroke is in two pins."""
    text: str | None = None
    anchor: Anchor | None = None
    """Only the graph engine heeds it."""


class Alternative(NamedTuple):
    """Another reading of the whole formula, with the pins that make it the reading."""

    row: Row
    pins: tuple[Pin, ...]


@dataclass(frozen=True)
class Reading:
    row: Row
    """Every stroke belongs to exactly one of its symbols."""
    confidence: float
    alternatives: Callable[[], list[Alternative]] = field(default=list, compare=False)
    """Works them out, likeliest first. Any thread may call it."""


class Engine(Protocol):
    def read(self, strokes: Sequence[Stroke], pins: Sequence[Pin] = ()) -> Reading:
        """The reading of a whole formula.

        It depends on the arguments and the writer's profile alone. An engine keeps what it worked out for strokes
        that it has just seen, so reading again after one more stroke is cheap.
        """
        ...
