"""What a screen receives from pens and touch screens."""

from collections.abc import Callable
from enum import Enum, auto
from typing import NamedTuple


class Tool(Enum):
    PEN = auto()
    ERASER = auto()
    FINGER = auto()


class Phase(Enum):
    """A contact is one DOWN, any number of MOVEs, then exactly one UP or CANCEL, whatever happens to the device."""

    HOVER = auto()
    """A pen or eraser is near the surface without touching it."""
    DOWN = auto()
    MOVE = auto()
    UP = auto()
    """Repeats the contact's last position, so it adds no point to a stroke."""
    CANCEL = auto()
    """Ends a finger's contact that turned out to be a palm: undo what it did. Never sent for a pen or eraser."""
    LEAVE = auto()
    """A pen or eraser is no longer near: hide its cursor."""


class Sample(NamedTuple):
    phase: Phase
    tool: Tool
    contact: int
    """The same from a DOWN to its UP or CANCEL, and shared with no other contact of the source; 0 outside one."""
    x: float
    """From 0 at the screen's left to 1 at its right, after rotation and calibration."""
    y: float
    """From 0 at the screen's top to 1 at its bottom."""
    pressure: float
    """From 0 to 1. A device that reports none gives 1 in contact."""
    time_ms: float
    """The kernel's time stamp, on one clock for the whole source. Only differences mean anything.

    It never runs backward within a contact, but a DOWN may be older than the HOVER before it.
    """


class DeviceArrived(NamedTuple):
    """A pen or touch screen is being read, and nothing else gets its events. Also sent for those present at start."""

    name: str
    path: str
    tools: frozenset[Tool]


class DeviceLost(NamedTuple):
    """A device went away. Its contacts have already ended, and it arrives again when it comes back."""

    name: str
    path: str


class DeviceProblem(NamedTuple):
    """A device cannot be read. The source carries on; the message is one line for the user, with the remedy."""

    message: str


class ReplayEnded:
    """The last event of a replay."""


PenEvent = Sample | DeviceArrived | DeviceLost | DeviceProblem | ReplayEnded
Deliver = Callable[[PenEvent], object]
