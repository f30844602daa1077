"""Strokes as the evemu recording that a pen would have made of them. The result is synthetic."""

from collections.abc import Iterator, Sequence

import numpy as np

from ...recognizer.ink import Box, Floats, Stroke
from .codes import ABS_PRESSURE, ABS_X, ABS_Y, BTN_TOOL_PEN, BTN_TOUCH, EV_ABS, EV_KEY, EV_SYN, SYN_REPORT

WIDTH, HEIGHT, UNITS_PER_MM, MAX_PRESSURE = 20_000, 12_000, 100, 4095
INK_AREA = (0.5 * WIDTH, 0.3 * HEIGHT)
SAMPLE_MS = 5.0
PEN_UP_MS = 150.0
LIGHTEST_PRESSURE = 0.1

_KEY_ROWS = ["00 00 00 00 00 00 00 00"] * 5 + ["03 04 00 00 00 00 00 00"]
_HEADER = [
    "# EVEMU 1.3",
    "N: nibmath synthetic pen",
    "I: 0006 0000 0000 0000",
    "P: 02 00 00 00 00 00 00 00",
    "B: 00 0b 00 00 00 00 00 00 00",
    *(f"B: 01 {row}" for row in _KEY_ROWS),
    "B: 03 03 00 00 01 00 00 00 00",
    f"A: {ABS_X:02x} 0 {WIDTH} 0 0 {UNITS_PER_MM}",
    f"A: {ABS_Y:02x} 0 {HEIGHT} 0 0 {UNITS_PER_MM}",
    f"A: {ABS_PRESSURE:02x} 0 {MAX_PRESSURE} 0 0 0",
]

_Frame = tuple[float, dict[tuple[int, int], int]]


def write_evemu(strokes: Sequence[Stroke]) -> str:
    """The ink, scaled to the middle of a 200 by 120 mm pen screen. Its own times and pressures are kept."""
    lines = list(_HEADER)
    state: dict[tuple[int, int], int] = {}
    for ms, values in _frames(strokes) if strokes else ():
        changes = [(*key, value) for key, value in values.items() if state.get(key, 0) != value]
        state |= values
        if changes:
            lines += (
                f"E: {ms / 1000:.6f} {kind:04x} {code:04x} {value:04d}"
                for kind, code, value in [*changes, (EV_SYN, SYN_REPORT, 0)]
            )
    return "\n".join(lines) + "\n"


def _frames(strokes: Sequence[Stroke]) -> Iterator[_Frame]:
    box = Box.around(stroke.box for stroke in strokes)
    scale = 1 / (max(box.width / INK_AREA[0], box.height / INK_AREA[1]) or 1)
    for stroke, times in zip(strokes, _times(strokes), strict=True):
        xy = np.rint((stroke.xy - (box.centre_x, box.centre_y)) * scale + (WIDTH / 2, HEIGHT / 2)).astype(int).tolist()
        swell = 0.3 + 0.3 * np.sin(np.linspace(0, np.pi, len(xy)))
        pressures = np.clip(swell if stroke.pressure is None else stroke.pressure, LIGHTEST_PRESSURE, 1)
        yield _frame(times[0] - 1, xy[0], 0)
        for ms, point, pressure in zip(times, xy, pressures, strict=True):
            yield _frame(ms, point, round(pressure * MAX_PRESSURE))
        yield _frame(times[-1] + 1, xy[-1], 0)
    yield times[-1] + PEN_UP_MS, {(EV_KEY, BTN_TOOL_PEN): 0}


def _frame(ms: float, point: Sequence[int], pressure: int) -> _Frame:
    x, y = point
    axes = {(EV_ABS, ABS_X): x, (EV_ABS, ABS_Y): y, (EV_ABS, ABS_PRESSURE): pressure}
    return ms, axes | {(EV_KEY, BTN_TOOL_PEN): 1, (EV_KEY, BTN_TOUCH): int(pressure > 0)}


def _times(strokes: Sequence[Stroke]) -> Iterator[Floats]:
    """Each stroke's times on a clock that starts near zero and never runs backward."""
    clock, last_ms = 0.0, None
    for stroke in strokes:
        if stroke.times is None:
            pause, elapsed, last_ms = PEN_UP_MS, np.arange(len(stroke.xy), dtype=np.float64) * SAMPLE_MS, None
        else:
            pause = PEN_UP_MS if last_ms is None else max(stroke.times[0] - last_ms, SAMPLE_MS)
            elapsed, last_ms = np.maximum.accumulate(stroke.times - stroke.times[0]), stroke.times[-1]
        yield clock + pause + elapsed
        clock += pause + elapsed[-1]
