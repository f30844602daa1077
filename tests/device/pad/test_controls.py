import itertools
from functools import partial

import pytest
from hypothesis import given
from hypothesis import strategies as st
from nibmath.analysis.layout import Node, Symbol
from nibmath.device.pad.arrangement import Action, arrange
from nibmath.device.pad.controls import Controls
from nibmath.device.pad.geometry import holds
from nibmath.device.pen.events import Phase, Tool
from nibmath.output.typeset import typeset
from nibmath.recognizer.ink import Box


@pytest.fixture
def hand(open_session, make_hand):
    controls = Controls(open_session(), (800, 480))
    return make_hand(controls, controls.from_pen)


def seen(hand):
    assert hand.controls.session.finish(30)
    hand.controls.catch_up()
    return hand.sees()


@given(st.integers(320, 2200), st.integers(480, 2200), st.booleans())
def test_the_board_covers_the_middle_and_no_parts_overlap(short, long, is_wide):
    size = sorted((short, long), reverse=is_wide)
    places = arrange(*size)
    cells = places.candidate_cells(6)
    parts = [places.formula, places.board, places.latest, *cells, *places.buttons.values()]
    assert holds(places.board, (size[0] / 2, size[1] / 2))
    assert len(cells) == 6
    for part in parts:
        assert min(part.width, part.height) >= 38
        assert holds(places.screen, part[:2]) and holds(places.screen, part[2:])
    for a, b in itertools.combinations(parts, 2):
        assert a.right <= b.left or b.right <= a.left or a.bottom <= b.top or b.bottom <= a.top


def test_a_stroke_keeps_every_sample_even_over_a_button_and_presses_nothing(hand):
    hand.write("2")
    clear = hand.controls.arrangement.buttons[Action.CLEAR]
    hand.drag([hand.spot(2)] * 5 + [(clear.centre_x, clear.centre_y)], pressure=0.75)
    assert hand.controls.session.live.strokes[1].pressure.tolist() == [0.75] * 6


def test_a_press_that_slides_off_or_was_a_palm_does_nothing(hand):
    hand.write("2")
    undo = hand.controls.arrangement.buttons[Action.UNDO]
    hand.drag([(undo.centre_x, undo.centre_y), hand.spot(3)])
    hand.drag([(undo.centre_x, undo.centre_y)], Tool.FINGER, Phase.CANCEL)
    hand.drag([hand.spot(3), hand.spot(4)], Tool.FINGER, Phase.CANCEL)
    assert seen(hand) == "2"
    assert not hand.controls.pressed and not hand.controls.board.wet


@pytest.mark.parametrize("tool", Tool)
def test_every_tool_works_the_buttons(hand, tool):
    hand.write("23")
    for action, left in ((Action.UNDO, "2"), (Action.REDO, "23"), (Action.CLEAR, ""), (Action.UNDO, "23")):
        hand.press(action, tool)
        assert seen(hand) == left


def test_a_finger_erases_through_the_button_until_the_board_is_empty(hand):
    hand.write("23", tool=Tool.FINGER)
    hand.press(Action.ERASE, Tool.FINGER)
    hand.rub(0, Tool.FINGER)
    assert seen(hand) == "3"
    hand.rub(1, Tool.FINGER)
    hand.write("6", tool=Tool.FINGER)
    assert seen(hand) == "6"


def test_the_eraser_finds_a_line_between_its_samples_and_spares_what_it_misses(hand):
    hand.drag([hand.spot(0), hand.spot(6)])
    hand.drag([hand.spot(0, 0, 30), hand.spot(6, 0, 30)])
    lower = hand.controls.session.live.strokes[1]
    hand.drag([hand.spot(3)], Tool.ERASER)
    assert hand.controls.session.live.strokes == (lower,)


def test_candidates_keep_their_places_and_a_tap_beside_the_formula_returns_to_the_latest(hand):
    hand.write("2+3")
    seen(hand)
    hand.tap_typeset("2")
    seen(hand)
    offered = list(hand.controls.shown.candidates)
    for index in (2, 1):
        assert hand.tap_candidate(index) == offered[index] == seen(hand)[0]
    assert list(hand.controls.shown.candidates) == offered
    window = hand.controls.arrangement.formula
    hand.drag([(window.left + 5, window.top + 5)])
    seen(hand)
    assert (hand.controls.shown.focus.text, hand.controls.shown.is_selected) == ("3", False)


def test_a_hovering_pen_has_a_cursor_and_lights_the_button_under_it(hand):
    save = hand.controls.arrangement.buttons[Action.SAVE]
    hand.sample(Phase.HOVER, (save.centre_x, save.centre_y))
    assert hand.controls.hovered is Action.SAVE
    assert hand.controls.cursor.at == pytest.approx((save.centre_x, save.centre_y))
    hand.sample(Phase.LEAVE, (0, 0))
    assert hand.controls.cursor is hand.controls.hovered is None


def test_ink_stays_on_the_board_when_the_screen_shrinks(hand):
    hand.write("23", first_place=9)
    hand.controls.resize((320, 480))
    for stroke in hand.controls.session.live.strokes:
        assert all(holds(hand.controls.arrangement.board, p) for p in hand.controls.board.viewport.place_all(stroke.xy))


def test_a_wrong_pick_can_be_replaced_after_writing_on(hand):
    hand.write("2")
    seen(hand)
    wrong = hand.tap_candidate(1)
    hand.write("+3", first_place=1)
    assert seen(hand)[0] == wrong != "2"
    hand.tap_typeset(wrong)
    seen(hand)
    hand.tap_candidate(list(hand.controls.shown.candidates).index("2"))
    assert seen(hand) == "2+3"


@given(st.integers(320, 2200), st.integers(480, 2200), st.booleans(), st.integers(1, 5), st.integers(1, 40))
def test_every_offer_is_large_enough_to_tap_and_is_printed_within_its_cell(short, long, is_wide, count, length):
    places, formulas = arrange(*sorted((short, long), reverse=is_wide)), [typeset([Node(Symbol("x"))] * length)] * count
    cells = places.offer_cells(formulas)
    assert len(set(cells)) == count
    for cell, viewport in zip(cells, places.offer_viewports(formulas), strict=True):
        printed = viewport.place_box(Box(0, 0, formulas[0].width, formulas[0].height))
        assert min(cell.width, cell.height) >= 38
        assert Box.around([places.sheet, cell]) == places.sheet and Box.around([cell, printed]) == cell


def test_the_offers_take_no_ink_and_are_put_away_by_a_tap_beside_them_or_any_button(open_session, make_hand, two_ways):
    controls = Controls(open_session(engine=two_ways), (480, 320))
    hand, sheet = make_hand(controls, controls.from_pen), controls.arrangement.sheet
    for place in range(2):
        assert seen(hand) == "1" * place and not controls.can(Action.READINGS)
        hand.drag([hand.spot(place), hand.spot(place, 0, 40)])
    draft = controls.session.live.draft
    for leave in (
        lambda: hand.drag([(sheet.centre_x, sheet.bottom - 5)]),
        *(partial(hand.press, action) for action in (Action.READINGS, Action.SAVE)),
    ):
        seen(hand)
        hand.press(Action.READINGS)
        seen(hand)
        assert len(controls.shown.offers) == 1
        leave()
        seen(hand)
        assert controls.shown.offers is None and controls.session.live.draft is draft
