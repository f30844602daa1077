"""Where a point of the sensing surface lies on the screen. Pen, eraser and fingers share one calibration."""

import math
from dataclasses import dataclass

ROTATIONS = (0, 90, 180, 270)


@dataclass(frozen=True)
class Calibration:
    """Applied in this order: the matrix, the rotation, the mirror. All positions are fractions from the top left."""

    rotation: int = 0
    """Degrees that positions are turned clockwise: at 90 the surface's top left is the screen's top right."""
    mirror: bool = False
    """Swap the screen's left and right."""
    matrix: tuple[float, ...] | None = None
    """libinput's calibration matrix (a, b, c, d, e, f): x' = a x + b y + c and y' = d x + e y + f."""

    def __post_init__(self) -> None:
        if self.rotation not in ROTATIONS:
            raise ValueError(f"the rotation must be 0, 90, 180 or 270 degrees, not {self.rotation}")
        if self.matrix is None:
            return
        if len(self.matrix) != 6 or not all(map(math.isfinite, self.matrix)):
            raise ValueError(f"a calibration is six finite numbers, not {self.matrix}")
        a, b, _, d, e, _ = self.matrix
        if a * e == b * d:
            raise ValueError(f"the calibration {self.matrix} puts the whole surface on one line")

    def place(self, x: float, y: float) -> tuple[float, float]:
        """The screen position of a surface position, held to the screen's edges."""
        if self.matrix is not None:
            a, b, c, d, e, f = self.matrix
            x, y = a * x + b * y + c, d * x + e * y + f
        for _ in range(self.rotation // 90):
            x, y = 1 - y, x
        if self.mirror:
            x = 1 - x
        return min(max(x, 0.0), 1.0), min(max(y, 0.0), 1.0)

    def screen_aspect(self, surface_aspect: float) -> float:
        """Width over height of the screen area on which ink from a surface of this shape is undistorted."""
        a, b, _, d, e, _ = self.matrix or (1, 0, 0, 0, 1, 0)
        aspect = math.hypot(d / surface_aspect, e) / math.hypot(a / surface_aspect, b)
        return 1 / aspect if self.rotation % 180 else aspect


UNCALIBRATED = Calibration()
