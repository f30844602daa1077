"""Boxes and viewports. Like ink, the screen has its origin at the top left and y growing downward."""

from typing import NamedTuple

from ...recognizer.ink import Box, Floats

Point = tuple[float, float]


def holds(box: Box, point: Point) -> bool:
    return box.left <= point[0] <= box.right and box.top <= point[1] <= box.bottom


def inset(box: Box, x: float, y: float | None = None) -> Box:
    y = x if y is None else y
    return Box(box.left + x, box.top + y, box.right - x, box.bottom - y)


class Viewport(NamedTuple):
    """Puts ink or print on the screen, undistorted: a point p lands at (x, y) + scale * p."""

    x: float
    y: float
    scale: float

    @classmethod
    def centring(cls, subject: Box, area: Box, largest_scale: float) -> "Viewport":
        sides = ((area.width, subject.width), (area.height, subject.height))
        scale = min([largest_scale, *(max(room, 1) / length for room, length in sides if length > 0)])
        return cls(area.centre_x - scale * subject.centre_x, area.centre_y - scale * subject.centre_y, scale)

    def place(self, point: Point) -> Point:
        return self.x + self.scale * point[0], self.y + self.scale * point[1]

    def place_all(self, points: Floats) -> Floats:
        return points * self.scale + (self.x, self.y)

    def place_box(self, box: Box) -> Box:
        return Box(*self.place((box.left, box.top)), *self.place((box.right, box.bottom)))

    def source_of(self, pixel: Point) -> Point:
        return (pixel[0] - self.x) / self.scale, (pixel[1] - self.y) / self.scale
