"""Follows the fingers on a touch screen from frame to frame."""

from . import codes
from .calibration import Calibration
from .contacts import Contacts, Emit
from .description import Description, State
from .events import Phase, Tool


class TouchTracker:
    """A single-touch screen, or the first finger of an old multitouch screen without slots."""

    silence_ms = 10_000.0
    """A finger that rests may send nothing."""

    def __init__(self, description: Description, calibration: Calibration, emit: Emit, axes: tuple[int, int]) -> None:
        self._axes = axes
        self._contacts = Contacts(description.axes[axes[0]], description.axes[axes[1]], calibration, emit)

    def resume(self, state: State) -> None:
        """Take up a state that was read, and not reported."""

    def frame(self, state: State, time_ms: float) -> None:
        x, y = map(state.axes.get, self._axes)
        if codes.BTN_TOUCH in state.keys and x is not None and y is not None:
            self._contacts.touch(0, Tool.FINGER, x, y, 1.0, time_ms)
        else:
            self._contacts.lift(0, time_ms)

    def interrupt(self, time_ms: float) -> None:
        self._contacts.lift_all(time_ms)
        self._contacts.leave(time_ms)

    def leave(self, time_ms: float) -> None:
        self.interrupt(time_ms)


class SlotTracker(TouchTracker):
    """A multitouch screen, which keeps each contact in a slot."""

    def __init__(self, description: Description, calibration: Calibration, emit: Emit) -> None:
        super().__init__(description, calibration, emit, (codes.ABS_MT_POSITION_X, codes.ABS_MT_POSITION_Y))
        self._tracking_ids: dict[int, int | None] = {}
        self._palms: set[int] = set()

    def frame(self, state: State, time_ms: float) -> None:
        for slot in sorted(state.changed_slots):
            values = state.slots[slot]
            # An unknown id is a finger that was down before the recording began: empty slots report nothing.
            tracking_id = values.get(codes.ABS_MT_TRACKING_ID)
            if tracking_id != self._tracking_ids.get(slot):
                self._tracking_ids[slot] = tracking_id
                self._palms.discard(slot)
                self._contacts.lift(slot, time_ms)
                self._contacts.leave(time_ms)
            if tracking_id is None or tracking_id >= 0:
                self._follow(slot, values, state, time_ms)

    def _follow(self, slot: int, values: dict[int, int], state: State, time_ms: float) -> None:
        tool_type = values.get(codes.ABS_MT_TOOL_TYPE)
        if tool_type == codes.MT_TOOL_PALM:
            self._palms.add(slot)
            self._contacts.lift(slot, time_ms, Phase.CANCEL)
        # A recording does not say what its slots held at the start, but the single-touch axes follow the first.
        first = state.axes if slot == 0 else {}
        x = values.get(codes.ABS_MT_POSITION_X, first.get(codes.ABS_X))
        y = values.get(codes.ABS_MT_POSITION_Y, first.get(codes.ABS_Y))
        if slot not in self._palms and x is not None and y is not None:
            self._contacts.touch(slot, Tool.PEN if tool_type == codes.MT_TOOL_PEN else Tool.FINGER, x, y, 1.0, time_ms)
