from nibmath.device.pen.codes import MT_TOOL_PALM, MT_TOOL_PEN
from nibmath.device.pen.events import Tool
from nibmath.device.pen.recording import read_recording

from .takes import PEN_AND_TOUCH, SCREEN, SINGLE_TOUCH, Take, lines, story, xs


def test_each_slot_is_its_own_contact():
    take = Take(SCREEN).frame(id=7, mx=100, my=100).frame(slot=1, id=8, mx=500, my=500)
    take.put(slot=0, mx=110).frame(slot=1, my=510).frame(my=520).frame(slot=0, id=-1).frame(slot=1, mx=530)
    assert lines(take.samples(), Tool.FINGER) == [
        [(100, 100), (110, 100)],
        [(500, 500), (500, 510), (500, 520), (530, 520)],
    ]


def test_a_slot_keeps_its_position_for_the_next_finger():
    take = Take(SCREEN).frame(id=1, mx=100, my=200).frame(id=-1).frame(id=2, my=300).frame(id=3, mx=900)
    assert lines(take.samples(), Tool.FINGER) == [[(100, 200)], [(100, 300)], [(900, 300)]]


def test_a_single_touch_screen():
    take = Take(SINGLE_TOUCH).frame(x=1, y=2, p=3, touch=1).frame(x=4).frame(touch=0).frame(y=5, touch=1)
    assert lines(take.samples(), Tool.FINGER) == [[(1, 2), (4, 2)], [(4, 5)]]


def test_a_finger_that_the_screen_calls_a_palm_is_cancelled_for_good():
    take = Take(SCREEN).frame(id=1, mx=1, my=2).frame(type=MT_TOOL_PALM).frame(type=0, mx=3).frame(id=-1)
    assert story(take.samples()) == "finger.down finger.cancel"
    assert read_recording(take.evemu()) == []
    assert xs(take.frame(id=2).samples(), Tool.FINGER) == [[1], [3]]


def test_a_stylus_in_a_slot_is_a_pen_and_rejects_the_palm():
    take = Take(SCREEN).frame(id=1, mx=1, my=2).frame(slot=1, id=2, type=MT_TOOL_PEN, mx=5, my=6)
    take.frame(slot=0, id=-1).frame(slot=1, mx=7).frame(id=-1)
    assert story(take.samples()) == "finger.down finger.cancel pen.down pen.move pen.up pen.leave"


def test_no_line_crosses_dropped_events():
    take = Take(SCREEN).frame(id=1, mx=1, my=2).drop().frame().frame(mx=500, my=600).frame(mx=510).frame(id=-1)
    assert lines(take.samples(), Tool.FINGER) == [[(1, 2)], [(500, 600), (510, 600)]]


def test_one_device_for_both_does_not_take_a_finger_for_the_pen():
    take = Take(PEN_AND_TOUCH).frame(id=1, mx=1, my=2, x=1, y=2, touch=1).frame(id=-1, touch=0)
    take.frame(x=50, pen=1).frame(p=300, touch=1).frame(p=0, touch=0, pen=0)
    assert story(take.samples()) == "finger.down finger.up pen.hover pen.down pen.up pen.leave"
    assert [stroke.xy.round().tolist() for stroke in read_recording(take.evemu())] == [[[50, 2]]]
