import signal

import numpy as np
import pytest
from nibmath.device.cli import capture
from nibmath.device.pen import sources
from nibmath.recognizer.ink import Stroke
from nibmath.recognizer.inkml.reader import parse_inkml


def strokes_of(outcome):
    assert outcome.status == 0
    return parse_inkml("\n".join(outcome.out).encode()).strokes


def test_a_recording_keeps_its_shape_times_and_pressure(nibmath, recording):
    one, bar, _, _ = strokes_of(nibmath("capture", recording))
    assert bar.box.width / one.box.height == pytest.approx(0.6, abs=0.01)
    assert one.xy[0, 1] < one.xy[-1, 1]
    assert one.times[-1] < bar.times[0] and one.pressure.min() > 0


def test_rotation_turns_a_recording(nibmath, recording):
    one = strokes_of(nibmath("capture", "--rotate", 90, recording))[0]
    assert one.box.height == pytest.approx(0) and one.xy[0, 0] > one.xy[-1, 0]


def test_rotation_is_refused_for_inkml_rather_than_ignored(nibmath, inkml):
    status, out, (message,) = nibmath("capture", "--rotate", 90, inkml)
    assert (status, out) == (1, [])
    assert "not for InkML" in message


def test_plain_inkml_comes_out_as_it_went_in(nibmath, inkml):
    assert nibmath("capture", inkml) == (0, inkml.read_text().splitlines(), [])


@pytest.mark.parametrize(
    ("name", "count"),
    [
        ("Wacom_Cintiq_12WX.events", 1),
        ("x201t-evtest-full", 5),
        ("Wacom_Intuos4_6x9.stylus-move.events", 0),
        ("Wacom_Intuos4_6x9.stylus-tap.events", 1),
        ("IMG_002_2_traceDiff.inkml", 4),
        ("ink1.xml", 13),
        ("onenote_multiple_contexts.xml", 555),
    ],
)
def test_real_files(nibmath, corpus, name, count):
    assert len(strokes_of(nibmath("capture", next(corpus("formats").rglob(name))))) == count


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
def test_a_signal_ends_a_live_capture_and_a_second_does_not_lose_the_ink(nibmath, monkeypatch, request, stop):
    def pen_until_interrupted(path, calibration):
        with pytest.raises(KeyboardInterrupt):
            signal.raise_signal(stop)
        signal.raise_signal(stop)
        return [Stroke(np.array([[1.0, 2.0]]))]

    handlers = {number: signal.getsignal(number) for number in capture._STOP_SIGNALS}
    request.addfinalizer(lambda: [signal.signal(*pair) for pair in handlers.items()])
    monkeypatch.setattr(capture, "is_input_device", lambda name: True)
    monkeypatch.setattr(sources, "capture_device", pen_until_interrupted)
    assert [stroke.xy.tolist() for stroke in strokes_of(nibmath("capture", "pen"))] == [[[1, 2]]]
