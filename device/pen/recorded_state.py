"""A recording cannot be asked for the device's state, but the events that follow give it away."""

from collections.abc import Iterable

from . import codes
from .description import RawEvent, State


def state_before(events: Iterable[RawEvent], last: State, *, after_drop: bool) -> State:
    """The state in which an unbroken run of events began, given the last that was known."""
    first_keys: dict[int, int] = {}
    next_axes: dict[int, int] = {}
    frame: dict[int, int] = {}
    for _, kind, code, value in events:
        if kind == codes.EV_KEY and code in codes.STATE_KEYS:
            first_keys.setdefault(code, value)
        elif kind == codes.EV_ABS and code < codes.ABS_CNT:
            frame[code] = value
        elif kind == codes.EV_SYN and code == codes.SYN_REPORT:
            if not first_keys:  # From the first press, lift or change of tool on, values belong to something else.
                next_axes = frame | next_axes
            frame = {}

    # The kernel reports only changes, so a key that is released was down, and one that is pressed was not.
    keys = {key for key in last.keys if key not in first_keys} | {key for key in first_keys if not first_keys[key]}
    if codes.BTN_TOUCH not in first_keys:
        if first_keys or (codes.ABS_PRESSURE not in next_axes and codes.ABS_DISTANCE in next_axes):
            keys.discard(codes.BTN_TOUCH)
        elif codes.ABS_PRESSURE in next_axes:
            keys.add(codes.BTN_TOUCH)  # This leaves it to the pressure.

    axes = dict(last.axes)
    if after_drop:
        # An axis may have moved in the gap and then stayed put; its next value is one small step from there.
        axes |= {code: next_axes[code] for code in (codes.ABS_X, codes.ABS_Y, codes.ABS_PRESSURE) if code in next_axes}
    return State(keys, axes)
