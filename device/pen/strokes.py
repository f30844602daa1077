"""Collects samples into ink."""

import math
from array import array

import numpy as np

from ...recognizer.ink import MAX_POINTS, MAX_STROKES, InkError, Stroke
from .calibration import Calibration
from .events import Phase, Sample, Tool


class StrokeCollector:
    """Keeps what the pen wrote, or what fingers wrote if no pen touched. The eraser is neither kept nor applied."""

    def __init__(self) -> None:
        self._contacts: dict[int, tuple[Tool, array[float]]] = {}
        self._points = 0

    def __call__(self, sample: Sample) -> None:
        phase, tool, contact, x, y, pressure, time_ms = sample
        if phase is Phase.CANCEL:
            self._contacts.pop(contact, None)
        elif phase is Phase.DOWN or phase is Phase.MOVE:
            if self._points == MAX_POINTS:
                raise InkError(f"the recording has more than {MAX_POINTS:,} points")
            if contact not in self._contacts:
                if len(self._contacts) == MAX_STROKES:
                    raise InkError(f"the recording has more than {MAX_STROKES:,} strokes")
                self._contacts[contact] = tool, array("d")
            self._contacts[contact][1].extend((x, y, pressure, time_ms))
            self._points += 1

    def strokes(self, surface_size: tuple[float, float], calibration: Calibration) -> list[Stroke]:
        """In the order in which they began, undistorted, and in the unit of the size."""
        width, height = surface_size
        stretch = math.sqrt(calibration.screen_aspect(width / height))
        screen_size = math.sqrt(width * height) * np.array([stretch, 1 / stretch])
        only_fingers = all(tool is Tool.FINGER for tool, _ in self._contacts.values())
        writer = Tool.FINGER if only_fingers else Tool.PEN
        tables = (np.reshape(points, (-1, 4)) for tool, points in self._contacts.values() if tool is writer)
        # Rounded far below any sensor's step, so that 81.39 is not saved as 81.38999999999999.
        return [Stroke((t[:, :2] * screen_size).round(6), t[:, 3].round(3), t[:, 2].round(6)) for t in tables]
