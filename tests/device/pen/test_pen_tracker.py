import pytest
from nibmath.device.pen.events import Phase, Tool

from .takes import POINTER, Take, device, lines, story, xs


def hovering(**changes):
    return Take().frame(x=100, y=200, pen=1, **changes)


def test_every_sample_arrives_with_its_time_and_pressure():
    samples = hovering().frame(p=250, touch=1).frame(x=110).frame(p=500).frame(p=0, touch=0).frame(pen=0).samples()
    assert story(samples) == "pen.hover pen.down pen.move pen.move pen.up pen.hover pen.leave"
    assert [(s.pressure, s.time_ms) for s in samples[1:5]] == [(0.25, 5), (0.25, 10), (0.5, 15), (0, 20)]


def test_axes_that_a_frame_leaves_out_keep_their_values():
    take = hovering().frame(p=300, touch=1).frame(x=150).frame(y=250).frame(p=0, touch=0).frame(p=300, touch=1)
    assert lines(take.samples()) == [[(100, 200), (150, 200), (150, 250)], [(150, 250)]]


def test_no_point_is_made_up_before_both_axes_are_known():
    take = Take().frame(x=100, p=500, pen=1, touch=1).frame(x=110, y=200).frame(p=0, touch=0)
    assert lines(take.samples()) == [[(110, 200)]]


def test_a_light_touch_cannot_chatter():
    take = hovering().put(touch=1).press(20, 49, 20, 50, 20, 60, 11, 40, 10, 30, 49)
    assert xs(take.samples()) == [[104, 105, 106, 107, 108]]


@pytest.mark.parametrize("rest", [30, 80, 190])
@pytest.mark.parametrize("wobble", [0, 4])
def test_a_worn_nib_does_not_join_strokes(rest, wobble):
    resting = [rest + wobble, rest, rest + wobble]
    take = hovering(p=rest, touch=1).press(*resting, 500, 600, *resting, 500, 400, *resting).frame(p=0, touch=0, pen=0)
    assert xs(take.samples()) == [[104, 105], [109, 110]]


def test_a_worn_nib_is_remembered_and_its_pressure_starts_from_zero():
    take = hovering(p=100, touch=1).press(*[100] * 6).frame(p=0, touch=0, pen=0)
    samples = take.frame(p=100, touch=1, pen=1).press(550, 1000, 100).samples()
    assert [s.pressure for s in samples if s.phase in (Phase.DOWN, Phase.MOVE)] == pytest.approx([0.5, 1])


def test_a_worn_nib_that_hovers_for_long_draws_nothing():
    assert xs(hovering(p=100, touch=1).press(*[100] * 300, 500, 100).samples()) == [[401]]


def test_a_worn_nib_whose_switch_sticks_after_the_first_stroke():
    take = hovering(p=100).press(100).put(touch=1).press(500, 100, 100, 500, 100)
    assert xs(take.samples()) == [[102], [105]]


def test_a_new_nib_is_noticed():
    take = hovering(p=150, touch=1).press(150, 500, 150).frame(p=0, touch=0, pen=0)
    take.frame(pen=1).put(touch=1).press(100, 0)
    assert xs(take.samples()) == [[102], [104]]


@pytest.mark.parametrize(
    "pressures",
    [
        [100],
        [100, 100, 100],
        [100, 110, 130, 140, 120],
        [60, 80, 100, 300, 100, 30],
        [100, 105, 110, 70, 30],
        [600] * 9,
    ],
)
def test_a_pen_that_arrives_already_writing_loses_no_point(pressures):
    take = hovering(p=pressures[0], touch=1).press(*pressures[1:]).frame(p=0, touch=0, pen=0)
    assert xs(take.samples()) == [list(range(100, 100 + len(pressures)))]


def test_a_pen_that_keeps_its_pressure_while_it_hovers():
    take = hovering().frame(p=150, touch=1).frame(touch=0).frame(x=120).frame(pen=0)
    take.frame(pen=1).frame(x=130).frame(touch=1).frame(x=140).frame(touch=0)
    assert xs(take.samples()) == [[100], [130, 140]]


@pytest.mark.parametrize("axes", ["x y", "x y p"])
def test_a_pen_without_pressure_writes_by_its_switch(axes):
    take = Take(device("Pen", "pen touch", axes)).frame(x=1, y=2, pen=1).frame(touch=1).frame(x=3).frame(touch=0)
    assert xs(take.samples()) == [[1, 3]]
    assert take.samples()[1].pressure == 1


@pytest.mark.parametrize("pressure", [5, 30, 100, 1000])
def test_a_pen_whose_pressure_never_changes_writes_by_its_switch(pressure):
    take = hovering(p=pressure).frame(touch=1).frame(x=110).frame(touch=0).frame(x=120).frame(touch=1)
    assert xs(take.samples()) == [[100, 110], [120]]


def test_a_recorded_pen_that_never_sends_its_switch_writes_by_its_pressure():
    assert xs(hovering().press(300, 300, 0, 300).samples()) == [[101, 102], [104]]
    assert xs(hovering().press(80, 120, 0, 80).samples()) == []


def test_pressure_that_starts_after_the_switch_does_not_split_the_stroke():
    assert xs(hovering().frame(touch=1).press(5, 30, 300, 0).samples()) == [[100, 101, 102, 103]]


def test_a_pen_without_a_switch_writes_by_its_pressure():
    take = Take(device("Pen", "pen", "x y p")).frame(x=1, y=2, pen=1).press(300, 300, 0, 300)
    assert xs(take.samples()) == [[2, 3], [5]]


def test_a_tablet_that_names_no_tool():
    take = Take(device("Tablet", "stylus touch", "x y p")).frame(x=1, y=2).frame(p=300, touch=1).frame(p=0, touch=0)
    assert story(take.samples()) == "pen.hover pen.down pen.up pen.hover pen.leave"


def test_a_pen_that_forgets_to_name_its_tool():
    assert xs(hovering().frame(pen=0).frame(x=120, p=300, touch=1).frame(x=130).samples()) == [[120, 130]]


def test_a_brush_writes_and_a_tablets_mouse_does_not():
    take = Take(device("Tablet", "pen brush mouse touch", "x y p", POINTER))
    take.frame(x=1, y=2, mouse=1).frame(p=300, touch=1).frame(p=0, touch=0, mouse=0)
    assert xs(take.frame(x=5, brush=1).frame(p=300, touch=1).samples()) == [[5]]


def test_the_eraser_wins_over_the_pen():
    samples = hovering(eraser=1).frame(p=300, touch=1).frame(x=110).frame(p=0, touch=0).samples()
    assert (xs(samples), xs(samples, Tool.ERASER)) == ([], [[100, 110]])


@pytest.mark.parametrize("pen", [0, 1])
def test_an_eraser_that_vanishes_while_pressed_leaves_no_ink(pen):
    take = Take().frame(x=1, y=2, eraser=1, pen=pen).frame(p=300, touch=1).frame(eraser=0).frame(x=3)
    take.frame(p=0, touch=0).frame(x=9, pen=1).frame(p=300, touch=1)
    assert xs(take.samples()) == [[9]]


def test_no_line_crosses_dropped_events():
    take = hovering().frame(p=300, touch=1).frame(x=110).put(x=111).drop().frame(x=999, y=999)
    take.frame(x=500).frame(x=510, y=600).frame(p=0, touch=0)
    assert lines(take.samples()) == [[(100, 200), (110, 200)], [(500, 600), (510, 600)]]


def test_an_axis_that_did_not_move_in_the_gap_stays():
    take = hovering().frame(p=300, touch=1).drop().frame().frame(x=500).frame(x=510).frame(p=0, touch=0).frame(y=900)
    assert lines(take.samples()) == [[(100, 200)], [(500, 200), (510, 200)]]


@pytest.mark.parametrize("ending", [lambda take: take.frame(p=0, touch=0), Take.drop])
def test_a_press_lost_in_the_gap_still_writes(ending):
    take = hovering().drop().frame().frame(x=500, p=300).frame(x=510)
    assert xs(ending(take).samples()) == [[500, 510]]


@pytest.mark.parametrize("sign", [{"pen": 0}, {"distance": 40}, {"touch": 1}])
def test_a_lift_lost_in_the_gap_does_not_write(sign):
    take = hovering().frame(p=300, touch=1).drop().frame().frame(x=500).frame(x=510).frame(x=520, **sign)
    assert not {500, 510} & {x for line in xs(take.samples()) for x in line}


def test_a_recording_that_starts_in_the_middle_of_erasing():
    samples = Take().frame(x=1, y=2, p=600).frame(x=3).frame(p=0, touch=0).frame(eraser=0).samples()
    assert (xs(samples), xs(samples, Tool.ERASER)) == ([], [[1, 3]])


def test_a_pause_keeps_the_stroke_and_a_long_silence_ends_it():
    take = hovering().frame(p=300, touch=1).wait(1500).frame(x=110).wait(60_000).frame(x=800).frame(p=0, touch=0)
    assert xs(take.samples()) == [[100, 110], [800]]
