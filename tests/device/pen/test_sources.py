import errno
import signal
import threading
import time
from pathlib import Path
from queue import SimpleQueue

import pytest
from nibmath.device.pen.description import Axis
from nibmath.device.pen.sources import LiveSource, ReplaySource, capture_device, open_source
from nibmath.recognizer.ink import InkError

from .stand_ins import StandInKernel, node
from .takes import PEN, Take, device, story

WIDE_PEN = device("Pen", "pen touch", "x y p", x=Axis(0, 1000, 5), y=Axis(0, 1000, 10))


def open_stroke():
    return Take(WIDE_PEN).frame(x=100, y=100, pen=1).frame(p=500, touch=1)


def saved(take, folder):
    (folder / "take.evemu").write_bytes(take.evemu())
    return folder / "take.evemu"


def receive(queue, count):
    return [queue.get(timeout=20) for _ in range(count)]


def test_a_replay_keeps_its_pace_on_its_own_thread_and_then_says_that_it_ended(tmp_path):
    source = ReplaySource(saved(open_stroke().wait(390).frame(x=200), tmp_path), speed=2)
    queue, started = SimpleQueue(), time.monotonic()
    source.start(lambda event: queue.put((event, time.monotonic() - started, threading.current_thread())))
    events, seconds, threads = zip(*receive(queue, 6), strict=True)
    source.stop()
    assert story(events) == "pen.hover pen.down pen.move pen.up pen.leave ReplayEnded"
    assert seconds[2] > 0.19
    assert threading.current_thread() not in threads


def test_stopping_a_replay_ends_the_open_stroke(tmp_path):
    source, queue = ReplaySource(saved(open_stroke().wait(9000).frame(x=200), tmp_path)), SimpleQueue()
    source.start(queue.put)
    receive(queue, 2)
    source.stop()
    assert story(receive(queue, queue.qsize())) == "pen.up pen.leave"


def test_stopping_a_live_source_ends_the_open_stroke_and_releases_the_pen():
    kernel, queue = StandInKernel(), SimpleQueue()
    pen = kernel.plug(0, PEN)
    pen.send(open_stroke())
    source = LiveSource(kernel=kernel)
    source.start(queue.put)
    assert story(receive(queue, 3)) == "DeviceArrived pen.hover pen.down"
    source.stop()
    assert story(receive(queue, queue.qsize())) == "pen.up pen.leave DeviceLost"
    assert not pen.claimed


@pytest.mark.parametrize("ending", ["unplug", "interrupt"])
def test_a_capture_keeps_even_the_open_stroke(ending):
    kernel = StandInKernel()
    pen = kernel.plug(0, WIDE_PEN)
    pen.send(open_stroke().frame(x=200))
    pen.unplugged = ending == "unplug"

    def interrupt():
        while not pen.claimed:
            time.sleep(0.01)
        time.sleep(0.2)
        signal.pthread_kill(threading.main_thread().ident, signal.SIGUSR1)

    handler = signal.signal(signal.SIGUSR1, signal.default_int_handler)
    if ending == "interrupt":
        threading.Thread(target=interrupt, daemon=True).start()
    (stroke,) = capture_device(node(0), kernel=kernel)
    signal.signal(signal.SIGUSR1, handler)
    assert stroke.xy.round(6).tolist() == [[20, 10], [40, 10]]


def test_a_capture_without_permission_says_what_to_do():
    kernel = StandInKernel()
    kernel.plug(0, PEN).open_errno = errno.EACCES
    with pytest.raises(InkError, match=r"no permission.*usermod"):
        capture_device(node(0), kernel=kernel)


@pytest.mark.parametrize(
    ("pen", "cause"),
    [("missing.evemu", "no such file"), (".", "is a directory"), (__file__, "holds no input events")],
    ids=["missing", "folder", "other text"],
)
def test_a_pen_that_cannot_be_used_is_refused_by_name(pen, cause):
    with pytest.raises(InkError, match=f"{Path(pen).name}: .*{cause}"):
        open_source(pen)


def test_a_device_that_is_no_input_device_is_refused():
    pytest.importorskip("evdev")
    with pytest.raises(InkError, match="/dev/null: it is not an input device"):
        open_source("/dev/null")
