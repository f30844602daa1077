import pytest
from nibmath.device.pen.events import Tool

from .takes import PEN, PEN_AND_TOUCH, POINTER, SCREEN, SINGLE_TOUCH, TOUCHPAD, device


@pytest.mark.parametrize(
    ("description", "tools"),
    [
        (PEN, {Tool.PEN, Tool.ERASER}),
        (SCREEN, {Tool.FINGER}),
        (SINGLE_TOUCH, {Tool.FINGER}),
        (PEN_AND_TOUCH, set(Tool)),
        (device("Graphics tablet", "pen finger mouse touch", "x y p", POINTER), {Tool.PEN}),
        (device("Screen that counts fingers", "finger touch", "x y"), {Tool.FINGER}),
        (device("Screen with slots only", "", "slot id mx my"), {Tool.FINGER}),
        (TOUCHPAD, set()),
        (device("Old touchpad", "finger touch left", "x y p", set()), set()),
        (device("Mouse", "left", "", set()), set()),
        (device("Virtual machine's mouse", "left", "x y", set()), set()),
        (device("Tablet's buttons", "stylus", "x y", set()), set()),
        (device("Accelerometer", "", "x y", set()), set()),
    ],
    ids=lambda value: getattr(value, "name", ""),
)
def test_devices_are_told_apart_by_capability(description, tools):
    assert description.tools == tools
