"""What an input device is, by its capabilities, and the state that it is in."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from . import codes
from .events import Tool

RawEvent = tuple[float, int, int, int]
"""Milliseconds, type, code and value."""


class Axis(NamedTuple):
    minimum: int
    maximum: int
    resolution: int = 0
    """Units per millimetre; 0 where the device does not say."""

    @property
    def span(self) -> int:
        return max(self.maximum - self.minimum, 1)

    def fraction(self, value: int) -> float:
        return (value - self.minimum) / self.span


@dataclass(frozen=True)
class Description:
    name: str
    keys: frozenset[int]
    axes: Mapping[int, Axis]
    properties: frozenset[int]

    @property
    def tools(self) -> frozenset[Tool]:
        return tools_of(self.keys, self.axes, self.properties)

    @property
    def has_slots(self) -> bool:
        return {codes.ABS_MT_SLOT, codes.ABS_MT_POSITION_X, codes.ABS_MT_POSITION_Y} <= self.axes.keys()

    @property
    def position_axes(self) -> tuple[int, int]:
        """The codes of X and Y, for a pen or a single touch."""
        if codes.ABS_X in self.axes and codes.ABS_Y in self.axes:
            return codes.ABS_X, codes.ABS_Y
        return codes.ABS_MT_POSITION_X, codes.ABS_MT_POSITION_Y

    @property
    def size(self) -> tuple[float, float]:
        """The surface's width and height: in millimetres, or without resolutions in its units, taken as square."""
        x, y = (self.axes[code] for code in self.position_axes)
        if x.resolution > 0 and y.resolution > 0:
            return x.span / x.resolution, y.span / y.resolution
        return x.span, y.span


@dataclass
class State:
    """The keys that are down and the last value of each axis. A value that nobody knows is absent."""

    keys: set[int] = field(default_factory=set)
    axes: dict[int, int] = field(default_factory=dict)
    slots: dict[int, dict[int, int]] = field(default_factory=dict)
    """The multitouch axes of each slot."""
    changed_slots: set[int] = field(default_factory=set)
    """The slots that this frame has written to."""


def tools_of(keys: Collection[int], axes: Collection[int], properties: Collection[int]) -> frozenset[Tool]:
    """What a device senses on a screen or tablet. Nothing, for a touchpad, mouse, keyboard or a tablet's buttons."""
    single = codes.ABS_X in axes and codes.ABS_Y in axes
    multi = codes.ABS_MT_POSITION_X in axes and codes.ABS_MT_POSITION_Y in axes
    switch = codes.BTN_TOUCH in keys
    # Some cheap tablets announce no tool, only the buttons on their pen.
    stylus = any(key in keys for key in (*codes.WRITING_TOOLS, codes.BTN_TOOL_RUBBER, codes.BTN_STYLUS))
    screen = codes.INPUT_PROP_DIRECT in properties or not (
        codes.INPUT_PROP_POINTER in properties or codes.BTN_TOOL_FINGER in keys
    )
    tools = set()
    if single and stylus and (switch or codes.ABS_PRESSURE in axes):
        tools = {Tool.PEN, Tool.ERASER} if codes.BTN_TOOL_RUBBER in keys else {Tool.PEN}
    if screen and ((multi and codes.ABS_MT_SLOT in axes) or ((single or multi) and switch and not tools)):
        tools.add(Tool.FINGER)
    return frozenset(tools)
