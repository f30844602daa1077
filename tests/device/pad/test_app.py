"""The real Kivy app, offscreen and in this process. A script is a generator that yields until the pad has settled."""

import io
import os
import time
from unittest import mock

import numpy as np
import pytest
from nibmath.analysis.engine import Reading
from nibmath.analysis.layout import Node, Symbol
from nibmath.device.pad import theme
from nibmath.device.pad.arrangement import Action
from nibmath.device.pad.display import OFFSCREEN, open_window
from nibmath.device.pad.geometry import Viewport
from nibmath.device.pad.replay import Replay
from nibmath.device.pad.store import Store
from nibmath.device.pen.calibration import UNCALIBRATED
from nibmath.device.pen.evemu_writer import write_evemu
from nibmath.device.pen.events import DeviceArrived, DeviceLost, Tool
from nibmath.device.pen.recording import read_recording
from nibmath.device.pen.sources import ReplaySource
from nibmath.output.formula import Formula
from nibmath.output.typeset import typeset
from nibmath.recognizer.alphabet import GLYPHS
from nibmath.recognizer.elastic.model import shipped_model
from nibmath.recognizer.ink import Box
from nibmath.training.corpora import formula_samples
from PIL import Image


@pytest.fixture(scope="module")
def kivy_window():
    with mock.patch.dict(os.environ, KCFG_GRAPHICS_WIDTH="800", KCFG_GRAPHICS_HEIGHT="480"):
        open_window(OFFSCREEN)
        from kivy.core.window import Window

        yield Window


class ScriptedPen:
    def start(self, deliver):
        self.deliver = deliver

    def stop(self):
        pass


@pytest.fixture
def play(kivy_window, open_session, make_hand):
    from kivy.clock import Clock
    from nibmath.device.pad.app import PadApp

    def run(script, link=None, **options):
        session, pen = open_session(link, **options), ScriptedPen()
        app = PadApp(session, pen, time.monotonic)
        hand = make_hand(app.controls, lambda event: pen.deliver(event))
        steps, settled_frames = script(hand), 0

        def advance(_):
            nonlocal settled_frames
            settled_frames = settled_frames + 1 if session.finish() else 0
            if settled_frames == 3:
                settled_frames = 0
                app.is_closing = next(steps, "end") == "end"

        event = Clock.schedule_interval(advance, 0)
        try:
            app.run()
        finally:
            event.cancel()
        return session

    return run


def pixels(box, colour):
    """How many in this part of the screen have the colour."""
    from nibmath.device.pad.app import png_of_window

    part = np.array(Image.open(io.BytesIO(png_of_window())).convert("RGB").crop(tuple(map(round, box))))
    return int((np.abs(part / 255 - colour).max(axis=2) < 0.05).sum())


def test_a_misreading_is_fixed_in_two_pen_taps_and_stays_fixed_to_the_host(play, host, open_link, tmp_path):
    link, picked = open_link(), []

    def script(hand):
        places = hand.controls.arrangement
        hand.write("2+3")
        yield
        assert (hand.sees(), hand.controls.shown.focus.text) == ("2+3", "3")
        assert pixels(places.board, theme.ACCENT) == pixels(places.formula, theme.HIGHLIGHT) // 50 == 0
        hand.tap_typeset("2")
        yield
        assert pixels(places.board, theme.ACCENT) > 50 and pixels(places.formula, theme.HIGHLIGHT) > 200
        picked.append(hand.tap_candidate(1))
        yield
        hand.write("=7", first_place=3)
        hand.press(Action.SEND)
        yield
        assert hand.sees() == f"{picked[0]}+3=7" != "2+3=7"

    play(script, link)
    line = host.line()
    assert line == (tmp_path / "formula-0001.mml").read_text()
    assert f">{picked[0]}<" in line and "<mn>7</mn>" in line and "<mn>2</mn>" not in line


def test_a_wrong_relation_is_fixed_in_two_taps_and_a_doubt_is_marked_until_it_is_settled(play, two_ways, tmp_path):
    def script(hand):
        places = hand.controls.arrangement
        for place in range(2):
            hand.drag([hand.spot(place), hand.spot(place, 0, 40)])
        yield
        assert pixels(places.formula, theme.DOUBT) > 0 == pixels(places.board, theme.HIGHLIGHT) // 50
        hand.press(Action.READINGS)
        yield
        assert pixels(places.sheet, theme.HIGHLIGHT) > 200
        hand.tap_offer(0)
        yield
        assert hand.controls.shown.offers is None and len(hand.controls.session.live.strokes) == 2
        hand.tap_candidate(0)
        hand.press(Action.SAVE)
        yield
        assert pixels(places.formula, theme.DOUBT) == 0

    play(script, engine=two_ways)
    assert "<msup><mn>1</mn><mn>1</mn></msup>" in (tmp_path / "formula-0001.mml").read_text()


def test_the_eraser_and_undo_change_both_the_ink_and_the_formula(play):
    def script(hand):
        board = hand.controls.arrangement.board
        hand.write("236")
        yield
        written = pixels(board, theme.INK)
        hand.rub(2)
        yield
        assert hand.sees() == "23" and 0 < pixels(board, theme.INK) < written
        hand.press(Action.UNDO, Tool.ERASER)
        yield
        assert hand.sees() == "236" and pixels(board, theme.INK) == written
        hand.press(Action.CLEAR, Tool.FINGER)
        yield
        assert hand.sees() == "" and pixels(hand.controls.arrangement.screen, theme.INK) == 0

    play(script)


def test_wet_ink_is_drawn_whole_by_its_pressure_and_is_kept_if_the_pad_closes_under_it(play, tmp_path):
    def script(hand):
        board = hand.controls.arrangement.board
        light, hard = (np.linspace(hand.spot(0, 0, y), hand.spot(9, 0, y), 650) for y in (-80, 80))
        hand.drag(light, ending=None, pressure=0.3)
        hand.drag(hard, ending=None, pressure=1.0)
        yield
        above, below = board._replace(bottom=board.centre_y), board._replace(top=board.centre_y)
        assert 540 <= pixels(above, theme.INK) < 0.7 * pixels(below, theme.INK)

    play(script).close()
    assert [len(stroke.xy) for stroke in Store(tmp_path).load_draft().strokes] == [650, 650]


def test_the_mouse_writes_every_move_erases_and_presses_buttons(play, kivy_window, tmp_path):
    def drag(points, button="left"):
        kivy_window.dispatch("on_mouse_down", *points[0], button, [])
        for point in points[1:]:
            kivy_window.dispatch("on_mouse_move", *point, [])
        kivy_window.dispatch("on_mouse_up", *points[-1], button, [])

    def script(hand):
        [two], [three] = (shipped_model().drawing_of(text) for text in "23")
        drag(two * 50 + hand.spot(0))
        drag(three * 50 + hand.spot(1))
        drag([hand.spot(3)], "scrolldown")
        yield
        assert hand.sees() == "23"
        assert len(hand.controls.session.live.strokes[0].xy) == len(two)
        drag([hand.spot(0, 15, y) for y in (-60, 60)], "right")
        save = hand.controls.arrangement.buttons[Action.SAVE]
        drag([(save.centre_x, save.centre_y)])
        kivy_window.dispatch("on_key_down", ord("z"), 29, "z", ["ctrl"])
        yield
        assert hand.sees() == "23"

    play(script)
    assert "<mn>3</mn>" in (tmp_path / "formula-0001.mml").read_text()


def test_a_lost_pen_is_named_until_it_is_back_and_then_has_the_whole_screen(play, kivy_window):
    def script(hand):
        hand.deliver(DeviceLost("Some Pen", "event3"))
        yield
        assert "Some Pen" in hand.controls.session.messages[0].text
        hand.deliver(DeviceArrived("Some Pen", "event4", frozenset([Tool.PEN])))
        yield
        assert hand.controls.session.messages == [] and kivy_window.fullscreen
        hand.write("2")
        yield
        assert pixels(hand.controls.arrangement.board, theme.INK) > 50

    play(script)


def test_every_symbol_of_the_alphabet_leaves_ink(kivy_window):
    from kivy.graphics import Fbo
    from nibmath.device.pad import paint

    sheet = Fbo(size=(64, 64))
    looks = []
    for text in GLYPHS:
        symbol = typeset([Node(Symbol(text))])
        with paint.repainting(sheet):
            paint.print_math(
                symbol, Viewport.centring(Box(0, 0, symbol.width, symbol.height), Box(0, 0, 64, 64), 32), theme.INK
            )
        sheet.bind()
        sheet.clear_buffer()
        sheet.release()
        sheet.draw()
        looks.append(sheet.pixels)
        assert max(looks[-1]) > 100, text
    assert len(set(looks)) > 0.97 * len(GLYPHS)


def test_real_formulas_replayed_reach_a_file_and_the_host_as_recognize_reads_them(
    kivy_window, open_session, corpus, host, open_link, tmp_path, mathml_of
):
    from nibmath.device.pad.app import PadApp

    few = tmp_path / "math" / "val2014"
    few.mkdir(parents=True)
    for file in sorted((corpus("math") / "val2014").rglob("*.inkml"))[::120]:
        (few / file.name).symlink_to(file)
    link, right = open_link(), 0
    for number, sample in enumerate(formula_samples(tmp_path, "val2014"), 1):
        path = tmp_path / f"{number}.evemu"
        path.write_text(write_evemu(sample.strokes))
        session, pen = open_session(link, keeps_draft=False), ReplaySource(path, speed=200)
        PadApp(session, pen, time.monotonic, replay=Replay(pen.recording, UNCALIBRATED), ends_when_settled=True).run()
        line = host.line()
        assert line == (tmp_path / f"formula-{number:04d}.mml").read_text()
        assert line == mathml_of(read_recording(path.read_bytes()))
        right += bool(sample.row) and line == Formula(Reading(sample.row, 1.0)).mathml + "\n"
    assert right >= 1
