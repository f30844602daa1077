import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from nibmath.device.pen import strokes as collecting
from nibmath.device.pen.calibration import UNCALIBRATED
from nibmath.device.pen.description import Axis
from nibmath.device.pen.evemu_writer import write_evemu
from nibmath.device.pen.events import Tool
from nibmath.device.pen.recording import is_recording, parse_recording, read_recording
from nibmath.recognizer.ink import MAX_FILE_BYTES, InkError, Stroke

from .takes import TOUCHPAD, Take, device, lines

EVTEST = """Input driver version is 1.0.1
Input device name: "Synthetic Pen"
Supported events:
  Event type 1 (EV_KEY)
    Event code 320 (BTN_TOOL_PEN)
    Event code 330 (BTN_TOUCH)
  Event type 3 (EV_ABS)
    Event code 0 (ABS_X)
      Value    100
      Min        0
      Max     1000
      Resolution      10
    Event code 1 (ABS_Y)
      Value    400
      Min        0
      Max     1000
      Resolution      20
Testing ... (interrupt to exit)
Event: time 1700000000.000000, type 4 (EV_MSC), code 4 (MSC_SCAN), value d0042
Event: time 1700000000.000000, type 1 (EV_KEY), code 320 (BTN_TOOL_PEN), value 1
Event: time 1700000000.000000, type 1 (EV_KEY), code 330 (BTN_TOUCH), value 1
Event: time 1700000000.000000, -------------- SYN_REPORT ------------
Event: time 1700000000.007500, type 3 (EV_ABS), code 0 (ABS_X), value 250
Event: time 1700000000.007500, -------------- SYN_REPORT ------------
"""
EVEMU = write_evemu([Stroke.from_points([(0, 0), (3, 1), (4, 4)]), Stroke.from_points([(5, 0), (5, 4)])])


def points(data, path=None):
    return [stroke.xy.round(6).tolist() for stroke in read_recording(data, path)]


@pytest.mark.parametrize("report", ["SYN_REPORT", "EV_SYN", "Report Sync"])
def test_evtest_gives_millimetres_from_the_values_at_open(report):
    (stroke,) = read_recording(EVTEST.replace("SYN_REPORT", report).encode())
    assert stroke.xy.round(6).tolist() == [[10, 20], [25, 20]]
    assert stroke.times.tolist() == [0, 7.5]


@pytest.mark.parametrize("text", [EVTEST, EVEMU], ids=["evtest", "evemu"])
@pytest.mark.parametrize(
    "save",
    [
        lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
        lambda text: text.replace("\n", "\r").encode(),
        lambda text: text.encode("utf-16"),
        lambda text: text.replace("Pen", "Pen®").replace("pen", "pen®").encode("latin-1"),
        lambda text: text.rstrip().encode(),
        lambda text: text.replace("\n", " \n\n    ").encode(),
        lambda text: f"pi@pad:~ $ sudo apt install x\nE: Unable to locate package x\n{text}^C\npi@pad:~ $ ".encode(),
    ],
    ids=["windows", "cr", "utf-16", "latin-1", "no last newline", "pasted", "terminal"],
)
def test_a_recording_as_users_save_it(text, save):
    assert is_recording(save(text))
    assert points(save(text)) == points(text.encode())


@pytest.mark.parametrize("text", [EVTEST, EVEMU], ids=["evtest", "evemu"])
def test_a_recording_cut_anywhere_keeps_its_whole_frames(text):
    whole = [point for stroke in points(text.encode()) for point in stroke]
    lengths = []
    for end in range(0, len(text), 3):
        try:
            cut = [point for stroke in points(text[:end].encode()) for point in stroke]
        except InkError:
            assert not lengths
        else:
            assert cut == whole[: len(cut)]
            lengths.append(len(cut))
    assert lengths == sorted(lengths)
    assert lengths[-1] == len(whole)


def test_a_recording_without_a_header_uses_the_description_beside_it(tmp_path):
    take = Take(device("Pen", "pen touch", "x y p", x=Axis(0, 1000, 10), y=Axis(0, 1000, 20)))
    header, events = take.frame(x=100, y=100, pen=1).frame(p=300, touch=1).evemu().split(b"E: ", 1)
    path = tmp_path / "Acme_Inc._6x9.tap.events"
    assert points(b"E: " + events, path) == [[[100, 100]]]
    (tmp_path / "Acme_Inc._6x9.desc").write_bytes(header)
    assert points(b"E: " + events, path) == [[[10, 5]]]


def test_a_clock_set_back_does_not_turn_time_around():
    take = Take(ms=9000).frame(x=1, y=1, p=500, pen=1, touch=1).frame(x=2).wait(-8000).frame(x=3).frame(x=4)
    assert read_recording(take.evemu())[0].times.tolist() == [0, 5, 5, 10]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "holds no input events"),
        (Take().evemu(), "describes a device but holds no events"),
        (Take().put(x=1).evemu(), "ends before its first complete report"),
        (Take(TOUCHPAD).frame(x=1, y=1, finger=1, touch=1).evemu(), "'Touchpad' .* pen or touch screen"),
        (b"E: 0.1 0001 001e 1\nE: 0.1 0000 0000 0\n", "pen or touch screen"),
        (b"Device:   Pen\nKernel:   /dev/input/event3\n", "libinput's output"),
        (EVTEST.replace("value 250", "value NaN").encode(), "line 23 .* damaged"),
        (EVTEST.replace("value 250", "value 2.5").encode(), "line 23 .* damaged"),
        (b"E: 0.1 0003 0000 1\nE: 0.1 0003 0001 " + b"9" * 5000 + b"\nE: 0.1 0000 0000 0\n", "line 2 .* damaged"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_cannot_be_read_says_why(data, cause):
    with pytest.raises(InkError, match=cause):
        read_recording(data)


def test_a_huge_file_is_refused():
    with pytest.raises(InkError, match="larger than 64 MiB"):
        read_recording(bytes(MAX_FILE_BYTES + 1))


@pytest.mark.parametrize(("limit", "needed"), [("MAX_STROKES", 2), ("MAX_POINTS", 5)])
def test_the_limits_on_ink(monkeypatch, limit, needed):
    monkeypatch.setattr(collecting, limit, needed)
    assert len(read_recording(EVEMU.encode())) == 2
    monkeypatch.setattr(collecting, limit, needed - 1)
    with pytest.raises(InkError, match=f"more than {needed - 1} "):
        read_recording(EVEMU.encode())


def test_inkml_is_no_recording_whatever_it_quotes():
    assert not is_recording(f"\ufeff<ink><annotation>\n{EVEMU}</annotation></ink>".encode())


@given(
    st.sampled_from([EVTEST, EVEMU]), st.integers(0, 1200), st.integers(0, 40), st.text("0129-af. \nE:A", max_size=9)
)
def test_a_mangled_recording_is_read_or_refused_in_one_line(text, start, length, insert):
    try:
        strokes = read_recording((text[:start] + insert + text[start + length :]).encode())
    except InkError as error:
        assert "\n" not in str(error)
    else:
        assert all(np.isfinite(stroke.xy).all() for stroke in strokes)


@given(st.lists(st.lists(st.tuples(st.integers(-99, 99), st.integers(-99, 99)), min_size=1), min_size=1, max_size=4))
def test_written_strokes_come_back_in_their_shape(ink):
    written = [Stroke.from_points([(x, y, 8 * i) for i, (x, y) in enumerate(stroke)]) for stroke in ink]
    read = read_recording(write_evemu(written).encode())
    assert [(s.times - s.times[0]).round(3).tolist() for s in read] == [s.times.tolist() for s in written]
    before, after = (np.vstack([stroke.xy for stroke in strokes]) for strokes in (written, read))
    assert (after - after[0]) / (np.ptp(after, axis=0).max() or 1) == pytest.approx(
        (before - before[0]) / (np.ptp(before, axis=0).max() or 1), abs=1e-3
    )


def test_recordings_need_no_evdev():
    program = "import sys, nibmath.device.pen.sources; sys.exit('evdev' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", program], check=False).returncode == 0


def real(corpus, name):
    (path,) = (corpus("formats") / "evdev").glob(f"*/{name}")
    return path.read_bytes(), path


@pytest.mark.parametrize(
    ("name", "pen", "eraser", "finger"),
    [
        ("Wacom_Cintiq_12WX.events", 1, 1, 0),
        ("x201t-evtest-full", 5, 3, 0),
        ("atmel_03eb_840b_1.ev", 3, 0, 0),
        ("Wacom_Intuos4_6x9.stylus-move.events", 0, 0, 0),
        ("Wacom_Intuos4_6x9.stylus-tap.events", 1, 0, 0),
        ("Wacom_Intuos4_6x9.stylus-drag.events", 1, 0, 0),
        ("Wacom_Cintiq_13HD_touch_Pen.events", 2, 0, 0),
        ("Wacom_Cintiq_22HDT_Pen.events", 29, 5, 0),
        ("UC-LOGIC_Tablet_WP5540U_Pen.events", 1, 0, 0),
        ("dell_canvas_pen.evemu", 2, 0, 0),
        ("eGalax_Inc._USB_TouchController.events", 2, 0, 0),
        ("n-trig_1b96_0c01_1.ev", 2, 0, 0),
        ("pen_capture.txt", 5, 0, 0),
        ("pen_hello.txt", 2, 0, 0),
        ("pen_shapes.txt", 40, 0, 0),
        ("Atmel_maXTouch_Touchscreen.1-finger-fast-taps.events", 0, 0, 9),
        ("ELAN_CANDO_Windows7.1-finger-drag-up-down.events", 0, 0, 1),
        ("EP0430M09.1-finger-drag-up-down.events", 0, 0, 1),
        ("EP0430M09.2-finger-scroll-down.events", 0, 0, 2),
        ("N-Trig_MultiTouch.1-finger-drag-NW-SE.events", 0, 0, 1),
        ("dell_canvas_touch.evemu", 0, 0, 12),
    ],
)
def test_real_recordings(corpus, name, pen, eraser, finger):
    data, path = real(corpus, name)
    samples = []
    parse_recording(data, path).play(UNCALIBRATED, samples.append)
    assert is_recording(data)
    assert [len(lines(samples, tool)) for tool in Tool] == [pen, eraser, finger]
    assert len(read_recording(data)) == pen + finger


def test_no_real_stroke_jumps_over_dropped_events(corpus):
    for stroke in read_recording(*real(corpus, "pen_shapes.txt")):
        assert np.diff(stroke.times).max() < 100
        assert np.hypot(*np.diff(stroke.xy, axis=0).T).max() < 1


def test_a_real_pen_whose_y_is_on_the_z_axis_draws_a_cross(corpus):
    _, across, down = read_recording(*real(corpus, "atmel_03eb_840b_1.ev"))
    assert across.box.width > 10 * across.box.height
    assert down.box.height > 10 * down.box.width


@pytest.mark.parametrize(("name", "cause"), [("pinenote-libinput.txt", "libinput"), ("N-Trig*.desc", "no events")])
def test_real_files_without_events(corpus, name, cause):
    data, path = real(corpus, name)
    assert is_recording(data)
    with pytest.raises(InkError, match=cause):
        read_recording(data, path)
