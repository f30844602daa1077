"""The state machine that turns one device's raw events into samples, be they live or recorded."""

from collections.abc import Callable, Iterable

from .calibration import Calibration
from .codes import ABS_CNT, ABS_MT_SLOT, EV_ABS, EV_KEY, EV_SYN, SLOT_AXES, STATE_KEYS, SYN_DROPPED, SYN_REPORT
from .contacts import Emit
from .description import Description, RawEvent, State
from .events import Tool
from .pen_tracker import PenTracker
from .touch_tracker import SlotTracker, TouchTracker

MAX_SLOTS = 64

ReadState = Callable[[State], State]
"""Gives the device's state now, from the last one known. Called at the start and after each run of dropped events."""


class StateMachine:
    """Events only change the state. Everything is decided at the report that ends their frame."""

    def __init__(self, description: Description, read_state: ReadState, calibration: Calibration, emit: Emit) -> None:
        self._trackers: list[PenTracker | TouchTracker] = []
        if Tool.PEN in description.tools:
            self._trackers.append(PenTracker(description, calibration, emit))
        if Tool.FINGER in description.tools:
            self._trackers.append(
                SlotTracker(description, calibration, emit)
                if description.has_slots
                else TouchTracker(description, calibration, emit, description.position_axes)
            )
        self._read_state = read_state
        self._state = State()
        self._dropping = False
        self._last_frame_ms = 0.0
        self._resume()

    def feed(self, events: Iterable[RawEvent]) -> None:
        for time_ms, kind, code, value in events:
            state = self._state
            if self._dropping:
                if kind == EV_SYN and code == SYN_REPORT:
                    self._resume()
            elif kind == EV_ABS and code < ABS_CNT:
                state.axes[code] = value
                if code in SLOT_AXES and 0 <= (slot := state.axes.get(ABS_MT_SLOT, 0)) < MAX_SLOTS:
                    state.slots.setdefault(slot, {})[code] = value
                    state.changed_slots.add(slot)
            elif kind == EV_KEY and code in STATE_KEYS:
                (state.keys.add if value else state.keys.discard)(code)
            elif kind == EV_SYN and code == SYN_REPORT:
                self._frame(time_ms)
            elif kind == EV_SYN and code == SYN_DROPPED:
                self._dropping = True
                for tracker in self._trackers:
                    tracker.interrupt(self._last_frame_ms)

    def tick(self, now_ms: float) -> None:
        """End what a device has left open by falling silent."""
        for tracker in self._trackers:
            if now_ms - self._last_frame_ms > tracker.silence_ms:
                tracker.leave(self._last_frame_ms)

    def close(self) -> None:
        """End all that is open: there will be no more events."""
        self.tick(float("inf"))

    def _frame(self, time_ms: float) -> None:
        self.tick(time_ms)
        self._last_frame_ms = time_ms
        for tracker in self._trackers:
            tracker.frame(self._state, time_ms)
        self._state.changed_slots.clear()

    def _resume(self) -> None:
        self._dropping = False
        self._state = self._read_state(self._state)
        for tracker in self._trackers:
            tracker.resume(self._state)
