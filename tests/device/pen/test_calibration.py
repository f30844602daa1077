import numpy as np
import pytest
from nibmath.device.pen.calibration import ROTATIONS, Calibration
from nibmath.device.pen.description import Axis
from nibmath.device.pen.events import Tool
from nibmath.device.pen.recording import read_recording

from .takes import Take, device, lines


@pytest.mark.parametrize("mirror", [False, True])
@pytest.mark.parametrize(("rotation", "x", "y"), [(0, 150, 400), (90, 600, 150), (180, 850, 600), (270, 400, 850)])
def test_pen_eraser_and_finger_land_on_the_same_spot(rotation, x, y, mirror):
    calibration = Calibration(rotation, mirror, (1, 0, 0.05, 0, 2, 0))
    pen = device("Pen", "pen eraser touch", "x y", x=Axis(400, 20_400), y=Axis(-100, 900))
    screen = device("Screen", "touch", "slot id mx my", mx=Axis(0, 800), my=Axis(0, 480))
    takes = {
        Tool.PEN: Take(pen).frame(x=2400, y=100, pen=1, touch=1),
        Tool.ERASER: Take(pen).frame(x=2400, y=100, eraser=1, touch=1),
        Tool.FINGER: Take(screen).frame(id=1, mx=80, my=96),
    }
    for tool, take in takes.items():
        assert lines(take.samples(calibration), tool) == [[(1000 - x if mirror else x, y)]]


@pytest.mark.parametrize("matrix", [None, (0, 1, 0, 1, 0, 0), (0.5, 0, 0.1, 0, 1, 0)])
@pytest.mark.parametrize("rotation", ROTATIONS)
def test_a_square_stays_square_when_the_axes_differ_in_resolution(rotation, matrix):
    take = Take(device("Pen", "pen touch", "x y", x=Axis(0, 4000, 20), y=Axis(0, 4000, 40)))
    take.frame(x=1000, y=1000, pen=1, touch=1).frame(x=1200).frame(y=1400).frame(x=1000).frame(y=1000)
    (stroke,) = read_recording(take.evemu(), calibration=Calibration(rotation, matrix=matrix))
    sides = np.hypot(*np.diff(stroke.xy, axis=0).T)
    assert sides == pytest.approx([sides[0] if matrix else 10] * 4)


def test_positions_stay_on_the_screen():
    assert Calibration(matrix=(2, 0, -0.5, 0, 2, -0.5)).place(0, 1) == (0, 1)


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"rotation": 45}, "0, 90, 180 or 270"),
        ({"matrix": (1, 0, 0)}, "six finite"),
        ({"matrix": (1, 0, 0, 0, 1, float("nan"))}, "six finite"),
        ({"matrix": (1, 2, 0, 2, 4, 0)}, "one line"),
    ],
)
def test_a_useless_calibration_is_refused(settings, cause):
    with pytest.raises(ValueError, match=cause):
        Calibration(**settings)
