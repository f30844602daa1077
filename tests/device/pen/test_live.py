import errno

import pytest
from nibmath.device.pen import codes
from nibmath.device.pen.calibration import UNCALIBRATED
from nibmath.device.pen.description import State
from nibmath.device.pen.events import DeviceArrived, DeviceLost, Tool
from nibmath.device.pen.kernel import Candidate
from nibmath.device.pen.live import LiveDevices, describe
from nibmath.recognizer.ink import InkError

from .stand_ins import StandInKernel, node
from .takes import PEN, SCREEN, TOUCHPAD, Take, device, lines, story, xs


class Desk:
    """A pen at event0 and a touch screen at event1."""

    def __init__(self, only=None):
        self.kernel = StandInKernel()
        self.pen, self.screen = self.kernel.plug(0, PEN), self.kernel.plug(1, SCREEN)
        self._events = []
        self.devices = LiveDevices(self.kernel, only, UNCALIBRATED, self._events.append)

    def poll(self, after_ms=0):
        """What is delivered next."""
        self.kernel.ms += after_ms
        self._events.clear()
        self.devices.poll(0)
        return self._events.copy()

    def take(self):
        return Take(ms=self.kernel.ms)

    def start_stroke(self):
        self.pen.send(self.take().frame(x=100, y=100, pen=1).frame(p=500, touch=1))
        assert story(self.poll()).endswith("pen.hover pen.down")


@pytest.fixture
def desk():
    desk = Desk()
    desk.poll()
    return desk


def test_pens_and_screens_are_claimed_once_and_a_touchpad_is_not_even_opened():
    desk = Desk()
    touchpad = desk.kernel.plug(2, TOUCHPAD)
    assert desk.poll() == [
        DeviceArrived("Pen", str(node(0)), {Tool.PEN, Tool.ERASER}),
        DeviceArrived("Screen", str(node(1)), {Tool.FINGER}),
    ]
    assert desk.poll(5000) == []
    assert [(d.opened, d.claimed) for d in (desk.pen, desk.screen, touchpad)] == [(1, True), (1, True), (0, False)]
    desk.devices.close()
    assert not desk.pen.claimed and not desk.screen.claimed


def test_live_events_give_what_their_recording_gives(desk):
    take = Take().frame(x=1, y=2, pen=1, p=90, touch=1).press(90, 400, 500, 90).frame(eraser=1).press(600, 0)
    take.frame(pen=0, eraser=0, touch=0)
    recorded = take.samples()
    desk.pen.send(take)
    assert [s._replace(contact=0) for s in desk.poll()] == [s._replace(contact=0) for s in recorded]


def test_the_state_is_read_at_open():
    desk = Desk()
    desk.pen.state = State({codes.BTN_TOOL_RUBBER}, {codes.ABS_X: 300, codes.ABS_Y: 400})
    desk.screen.state = State(axes={codes.ABS_MT_SLOT: 2}, slots={2: {codes.ABS_MT_POSITION_X: 700}})
    desk.screen.send(Take().frame(id=5, my=800).frame(id=-1))
    desk.pen.send(Take(ms=50).frame(x=310, p=500, touch=1))
    events = desk.poll()
    assert (lines(events, Tool.FINGER), lines(events, Tool.ERASER)) == ([[(700, 800)]], [[(310, 400)]])


def test_after_dropped_events_the_state_is_read_again(desk):
    desk.start_stroke()
    desk.pen.state = State({codes.BTN_TOOL_PEN, codes.BTN_TOUCH}, {0: 600, 1: 700, codes.ABS_PRESSURE: 400})
    desk.pen.send(desk.take().wait(10).frame(x=110).drop().frame(x=400).frame(y=500))
    assert story(desk.poll()) == "pen.move pen.up"
    desk.pen.send(desk.take().wait(50).frame(x=610))
    assert lines(desk.poll()) == [[(610, 700)]]


def test_a_palm_that_lands_before_the_pen_is_cancelled(desk):
    desk.screen.send(Take().frame(id=1, mx=1, my=1).wait(100).frame(mx=2).wait(1000).frame(mx=3).frame(id=-1))
    desk.pen.send(Take(ms=50).frame(x=1, y=1, pen=1).frame(pen=0))
    assert story(desk.poll()) == "finger.down finger.cancel pen.hover pen.leave"


def test_touch_is_ignored_while_the_pen_is_near_and_briefly_after(desk):
    desk.pen.send(Take().frame(x=1, y=1, pen=1).wait(995).frame(pen=0))
    taps = Take()
    for ms in (800, 1400, 1600):
        taps.wait(ms - taps.ms).frame(id=ms, mx=ms // 10, my=1).frame(id=-1)
    desk.screen.send(taps)
    assert xs(desk.poll(), Tool.FINGER) == [[160]]


def test_a_pen_that_falls_silent_ends_its_stroke_and_frees_the_touch_screen(desk):
    desk.start_stroke()
    assert desk.poll(1900) == []
    assert story(desk.poll(200)) == "pen.up pen.leave"
    desk.screen.send(desk.take().frame(id=1, mx=1, my=1))
    assert story(desk.poll()) == "finger.down"


@pytest.mark.parametrize("only", [None, Candidate(node(0), "Pen")])
def test_a_replugged_pen_is_found_under_its_new_number(only):
    desk = Desk(only)
    desk.start_stroke()
    desk.kernel.unplug(0)
    events = desk.poll()
    assert (story(events), events[-1]) == ("pen.up pen.leave DeviceLost", DeviceLost("Pen", str(node(0))))
    newcomer = desk.kernel.plug(0, device("Other pen", "pen touch", "x y"))
    desk.pen = desk.kernel.plug(7, PEN)
    assert desk.poll(1000)[-1].path == str(node(7))
    desk.start_stroke()
    assert newcomer.claimed == desk.screen.claimed == (only is None)


def test_devices_are_opened_again_after_a_suspend(desk):
    desk.start_stroke()
    desk.kernel.slept += 600
    assert story(desk.poll(600)) == "pen.up pen.leave DeviceLost DeviceLost DeviceArrived DeviceArrived"
    desk.pen.state.keys.clear()
    desk.start_stroke()


@pytest.mark.parametrize(
    ("step", "number", "remedy"),
    [("open_errno", errno.EACCES, "usermod -aG input"), ("claim_errno", errno.EBUSY, "another program")],
)
def test_a_device_that_cannot_be_read_is_reported_once_and_tried_again(step, number, remedy):
    desk = Desk()
    setattr(desk.pen, step, number)
    assert story(desk.poll()) == "DeviceArrived"
    (problem,) = desk.poll(1000)
    assert str(node(0)) in problem.message and remedy in problem.message
    assert desk.poll(1000) == []
    setattr(desk.pen, step, None)
    assert story(desk.poll(1000)) == "DeviceArrived"


def test_a_path_to_a_touchpad_is_refused_with_the_pens_that_there_are(desk):
    touchpad = desk.kernel.plug(2, TOUCHPAD)
    with pytest.raises(InkError, match=r"Touchpad\) is not a pen or touch screen; try \S+event0 \(Pen\)"):
        describe(desk.kernel, node(2))
    assert not touchpad.claimed
