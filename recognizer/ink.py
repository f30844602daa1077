"""Ink: strokes as they were written, and the limits on how much of it is accepted."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]

MAX_FILE_BYTES = 64 * 2**20
MAX_STROKES = 100_000
MAX_POINTS = 4_000_000
MAX_FORMULA_STROKES = 600
MAX_COORDINATE = 1e15


class InkError(ValueError):
    """Ink that cannot be used. The message is one line that names the cause."""


class Box(NamedTuple):
    """An upright rectangle; y grows downward."""

    left: float
    top: float
    right: float
    bottom: float

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.bottom - self.top

    @property
    def centre_x(self) -> float:
        return (self.left + self.right) / 2

    @property
    def centre_y(self) -> float:
        return (self.top + self.bottom) / 2

    @classmethod
    def around(cls, boxes: Iterable["Box"]) -> "Box":
        lefts, tops, rights, bottoms = zip(*boxes, strict=True)
        return cls(min(lefts), min(tops), max(rights), max(bottoms))


@dataclass(frozen=True, eq=False)
class Stroke:
    """The samples from pen-down to pen-up. Never changed once made, and compared by identity, so it keys caches."""

    xy: Floats
    """[n, 2], in any unit but the same on both axes; y grows downward."""
    times: Floats | None = None
    """[n] milliseconds, on one clock for the whole ink."""
    pressure: Floats | None = None
    """[n], from 0 to 1."""

    def __post_init__(self) -> None:
        if len(self.xy) == 0:
            raise InkError("a stroke has no points")
        for channel, values in (("coordinate", self.xy), ("time", self.times), ("pressure", self.pressure)):
            if values is not None and not np.abs(values).max() <= MAX_COORDINATE:
                raise InkError(f"a stroke has a {channel} that is NaN, infinite or beyond {MAX_COORDINATE:g}")

    @cached_property
    def box(self) -> Box:
        return Box(*self.xy.min(axis=0).tolist(), *self.xy.max(axis=0).tolist())

    @classmethod
    def from_points(cls, points: Sequence[Sequence[float]]) -> "Stroke":
        """A stroke from (x, y) or (x, y, ms) points."""
        expected = "a stroke must be a list of points, all (x, y) or all (x, y, ms)"
        try:
            table = np.array(points, dtype=np.float64)
        except (TypeError, ValueError, OverflowError) as error:
            raise InkError(expected) from error
        if table.shape == (0,):
            raise InkError("a stroke has no points")
        if table.ndim != 2 or table.shape[1] not in (2, 3):
            raise InkError(expected)
        return cls(np.ascontiguousarray(table[:, :2]), table[:, 2].copy() if table.shape[1] == 3 else None)


def check_formula_size(strokes: Sequence[Stroke]) -> None:
    """Refuse more ink than one formula may hold."""
    if len(strokes) > MAX_FORMULA_STROKES:
        raise InkError(f"{len(strokes):,} strokes are more than one formula may have ({MAX_FORMULA_STROKES})")
    points = sum(len(stroke.xy) for stroke in strokes)
    if points > MAX_POINTS:
        raise InkError(f"{points:,} points are more than one formula may have ({MAX_POINTS:,})")
