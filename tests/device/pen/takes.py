"""Synthetic devices and their events, for live stand-ins and for recordings alike."""

from nibmath.device.pen import codes
from nibmath.device.pen.calibration import UNCALIBRATED
from nibmath.device.pen.description import Axis, Description
from nibmath.device.pen.events import Phase, Tool
from nibmath.device.pen.recording import parse_recording

KEYS = {
    "pen": codes.BTN_TOOL_PEN,
    "eraser": codes.BTN_TOOL_RUBBER,
    "brush": codes.BTN_TOOL_BRUSH,
    "finger": codes.BTN_TOOL_FINGER,
    "mouse": codes.BTN_TOOL_MOUSE,
    "touch": codes.BTN_TOUCH,
    "stylus": codes.BTN_STYLUS,
    "left": 0x110,
}
AXES = {
    "x": codes.ABS_X,
    "y": codes.ABS_Y,
    "p": codes.ABS_PRESSURE,
    "distance": codes.ABS_DISTANCE,
    "slot": codes.ABS_MT_SLOT,
    "id": codes.ABS_MT_TRACKING_ID,
    "mx": codes.ABS_MT_POSITION_X,
    "my": codes.ABS_MT_POSITION_Y,
    "type": codes.ABS_MT_TOOL_TYPE,
}
DIRECT, POINTER = {codes.INPUT_PROP_DIRECT}, {codes.INPUT_PROP_POINTER}


def device(name, keys, axes, properties=DIRECT, **ranges):
    """Axes run from 0 to 1000 unless given."""
    return Description(
        name,
        frozenset(KEYS[key] for key in keys.split()),
        {AXES[axis]: ranges.get(axis, Axis(0, 9 if axis == "slot" else 1000)) for axis in axes.split()},
        frozenset(properties),
    )


PEN = device("Pen", "pen eraser touch", "x y p distance")
SCREEN = device("Screen", "touch", "x y slot id mx my type")
SINGLE_TOUCH = device("Resistive screen", "touch", "x y p", set())
PEN_AND_TOUCH = device("Pen and touch", "pen eraser touch", "x y p slot id mx my type")
TOUCHPAD = device("Touchpad", "finger touch left", "x y slot id mx my", POINTER)


class Take:
    """Events written a frame at a time, 5 ms apart."""

    def __init__(self, description=PEN, ms=0):
        self.description, self.ms, self.events = description, ms, []

    def put(self, **changes):
        for name, value in changes.items():
            kind, code = (codes.EV_KEY, KEYS[name]) if name in KEYS else (codes.EV_ABS, AXES[name])
            self.events.append((self.ms, kind, code, value))
        return self

    def frame(self, **changes):
        self.put(**changes).events.append((self.ms, codes.EV_SYN, codes.SYN_REPORT, 0))
        return self.wait(5)

    def press(self, *pressures):
        """A frame for each pressure, each one unit further right than the last."""
        for pressure in pressures:
            x = next(value for _, kind, code, value in reversed(self.events) if (kind, code) == (codes.EV_ABS, 0))
            self.frame(x=x + 1, p=pressure)
        return self

    def drop(self):
        self.events.append((self.ms, codes.EV_SYN, codes.SYN_DROPPED, 0))
        return self

    def wait(self, ms):
        self.ms += ms
        return self

    def evemu(self):
        def bitmap(bits, length):
            return sum(1 << bit for bit in bits).to_bytes(length, "little")

        keys = bitmap(self.description.keys, 48)
        lines = ["# EVEMU 1.3", f"N: {self.description.name}", f"P: {bitmap(self.description.properties, 8).hex(' ')}"]
        lines += (f"B: 01 {keys[start : start + 8].hex(' ')}" for start in range(0, 48, 8))
        lines += (f"A: {c:02x} {low} {high} 0 0 {res}" for c, (low, high, res) in self.description.axes.items())
        lines += (f"E: {ms / 1000:.6f} {kind:04x} {code:04x} {value:04d}" for ms, kind, code, value in self.events)
        return "\n".join([*lines, ""]).encode()

    def samples(self, calibration=UNCALIBRATED):
        samples = []
        parse_recording(self.evemu()).play(calibration, samples.append)
        return samples


def lines(samples, tool=Tool.PEN):
    """The points of each of the tool's contacts, in thousandths of the screen."""
    contacts = {}
    for sample in samples:
        if getattr(sample, "tool", None) is tool and sample.phase in (Phase.DOWN, Phase.MOVE):
            contacts.setdefault(sample.contact, []).append((round(sample.x * 1000), round(sample.y * 1000)))
    return list(contacts.values())


def xs(samples, tool=Tool.PEN):
    return [[x for x, _ in line] for line in lines(samples, tool)]


def story(events):
    return " ".join(
        f"{event.tool.name}.{event.phase.name}".lower() if hasattr(event, "phase") else type(event).__name__
        for event in events
    )
