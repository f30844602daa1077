"""Turns positions in a device's units into samples on the screen, and sees that every contact begins and ends."""

from collections.abc import Callable
from itertools import count

from .calibration import Calibration
from .description import Axis
from .events import Phase, Sample, Tool

Emit = Callable[[Sample], object]

_numbers = count(1)


class Contacts:
    """The open contacts of one pen or touch surface, by slot."""

    def __init__(self, x_axis: Axis, y_axis: Axis, calibration: Calibration, emit: Emit) -> None:
        self._x_axis = x_axis
        self._y_axis = y_axis
        self._calibration = calibration
        self._emit = emit
        self._open: dict[int, Sample] = {}
        self._near: Sample | None = None

    def hover(self, tool: Tool, x: int, y: int, time_ms: float) -> None:
        self._near = Sample(Phase.HOVER, tool, 0, *self._place(x, y), 0.0, time_ms)
        self._emit(self._near)

    def touch(self, slot: int, tool: Tool, x: int, y: int, pressure: float, time_ms: float) -> None:
        last = self._open.get(slot)
        if last is None or last.tool is not tool:
            self.lift(slot, time_ms)
            phase, number = Phase.DOWN, next(_numbers)
        else:
            phase, number = Phase.MOVE, last.contact
        sample = self._open[slot] = Sample(phase, tool, number, *self._place(x, y), pressure, time_ms)
        if tool is not Tool.FINGER:
            self._near = sample
        self._emit(sample)

    def lift(self, slot: int, time_ms: float, phase: Phase = Phase.UP) -> None:
        """End the slot's contact, if it has one. Only a finger's can be cancelled."""
        last = self._open.pop(slot, None)
        if last is not None:
            phase = phase if last.tool is Tool.FINGER else Phase.UP
            self._emit(last._replace(phase=phase, pressure=0.0, time_ms=time_ms))

    def lift_all(self, time_ms: float) -> None:
        for slot in list(self._open):
            self.lift(slot, time_ms)

    def leave(self, time_ms: float) -> None:
        """Say that the pen or eraser is gone, if one was near and no longer touches."""
        if self._near is not None and all(sample.tool is Tool.FINGER for sample in self._open.values()):
            self._emit(self._near._replace(phase=Phase.LEAVE, contact=0, pressure=0.0, time_ms=time_ms))
            self._near = None

    def _place(self, x: int, y: int) -> tuple[float, float]:
        return self._calibration.place(self._x_axis.fraction(x), self._y_axis.fraction(y))
