"""What every math engine does: read strokes, around the writer's pins, into a layout tree."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

from ..recognizer.ink import Stroke
from .layout import Row


@dataclass(frozen=True)
class Pin:
    """The writer's word that exactly these strokes are one symbol, and which."""

    strokes: tuple[int, ...]
    """Ascending indices; no stroke is in two pins."""
    text: str


@dataclass(frozen=True)
class Reading:
    row: Row
    """Every stroke belongs to exactly one of its symbols."""
    confidence: float


class Engine(Protocol):
    def read(self, strokes: Sequence[Stroke], pins: Sequence[Pin] = ()) -> Reading:
        """The reading of a whole formula.

        It depends on the arguments alone. An engine keeps what it worked out for strokes that it has just seen,
        so reading again after one more stroke is cheap.
        """
        ...
