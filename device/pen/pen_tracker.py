"""Follows a pen and its eraser from frame to frame."""

from collections.abc import Iterable

from . import codes
from .calibration import Calibration
from .contacts import Contacts, Emit
from .description import Description, State
from .events import Tool
from .nib import Nib, Reading, Verdict

_SLOT = 0


class PenTracker:
    silence_ms = 2_000.0
    """A pen in a hand always trembles, and some never say that they have left."""

    def __init__(self, description: Description, calibration: Calibration, emit: Emit) -> None:
        self._contacts = Contacts(description.axes[codes.ABS_X], description.axes[codes.ABS_Y], calibration, emit)
        self._pressure_axis = description.axes.get(codes.ABS_PRESSURE)
        self._has_switch = codes.BTN_TOUCH in description.keys
        self._shared_with_fingers = description.has_slots
        self._nibs = {Tool.PEN: Nib(), Tool.ERASER: Nib()}
        self._tool: Tool | None = None
        self._named_tools: set[int] = set()
        self._names_its_tools = False
        self._must_lift = False
        self._last_pressure = 0.0

    def resume(self, state: State) -> None:
        """Take up a state that was read, and not reported."""
        self._last_pressure = self._pressure(state)

    def frame(self, state: State, time_ms: float) -> None:
        x, y = state.axes.get(codes.ABS_X), state.axes.get(codes.ABS_Y)
        if x is None or y is None:
            return
        switch = codes.BTN_TOUCH in state.keys
        pressure = self._pressure(state)
        tool = self._choose_tool(state.keys)
        reading = Reading(x, y, pressure, switch and not self._must_lift if self._has_switch else None, time_ms)
        if tool is not self._tool:
            self.leave(time_ms)
            self._tool = tool
            if tool is not None:
                self._nibs[tool].approach(reading, pressure_is_new=pressure != self._last_pressure)
        self._last_pressure = pressure
        if tool is not None:
            self._report(tool, self._nibs[tool].sense(reading))

    def interrupt(self, time_ms: float) -> None:
        """End the stroke; the pen may still be near."""
        if self._tool is not None:
            self._report(self._tool, self._nibs[self._tool].withdraw())
            self._contacts.lift(_SLOT, time_ms)

    def leave(self, time_ms: float) -> None:
        self.interrupt(time_ms)
        self._contacts.leave(time_ms)

    def _pressure(self, state: State) -> float:
        if self._pressure_axis is None or codes.ABS_PRESSURE not in state.axes:
            return 0.0
        return min(max(self._pressure_axis.fraction(state.axes[codes.ABS_PRESSURE]), 0.0), 1.0)

    def _choose_tool(self, keys: set[int]) -> Tool | None:
        named, before = keys & codes.TOOL_KEYS, self._named_tools
        self._named_tools = named
        self._names_its_tools |= bool(named)
        # A tool that vanishes while pressed must not leave its press to the pen.
        if codes.BTN_TOUCH not in keys or codes.BTN_TOOL_RUBBER in named or (named and not before):
            self._must_lift = False
        elif codes.BTN_TOOL_RUBBER in before or (before and not named):
            self._must_lift = True
        if codes.BTN_TOOL_RUBBER in named:
            return Tool.ERASER
        if named or self._shared_with_fingers:
            return Tool.PEN if named & codes.WRITING_TOOLS else None
        # UC-Logic tablets never name a tool, and others sometimes forget to.
        pressed = codes.BTN_TOUCH in keys and not self._must_lift
        return Tool.PEN if pressed or not self._names_its_tools else None

    def _report(self, tool: Tool, verdicts: Iterable[Verdict]) -> None:
        for (x, y, _, _, time_ms), pressure in verdicts:
            if pressure is None:
                self._contacts.lift(_SLOT, time_ms)
                self._contacts.hover(tool, x, y, time_ms)
            else:
                self._contacts.touch(_SLOT, tool, x, y, pressure, time_ms)
