"""The layer over sysfs and python-evdev. Events pass through evdev's own reader; ioctls are stood in for."""

import os
import struct
import time

import pytest
from nibmath.device.pen import codes, kernel
from nibmath.device.pen.kernel import Candidate, Kernel, Node

from .takes import PEN, SCREEN, TOUCHPAD

evdev = pytest.importorskip("evdev")


class PipedScreen(evdev.InputDevice):
    def __init__(self):
        self.fd, self.far_end = os.pipe2(os.O_NONBLOCK)
        self.name, self._loop, self.grabbed = SCREEN.name, None, False
        self._rawcapabilities = {
            codes.EV_KEY: list(SCREEN.keys),
            codes.EV_ABS: [(code, tuple(self.absinfo(code))) for code in SCREEN.axes],
        }

    def absinfo(self, code):
        return evdev.AbsInfo(code + 1, SCREEN.axes[code].minimum, SCREEN.axes[code].maximum, 4, 8, 0)

    def input_props(self):
        return list(SCREEN.properties)

    def grab(self):
        self.grabbed = True


@pytest.fixture
def screen():
    screen = PipedScreen()
    yield screen
    screen.close()
    os.close(screen.far_end)


def test_our_codes_are_the_kernels():
    ours = {name: value for name, value in vars(codes).items() if name.isupper() and isinstance(value, int)}
    del ours["MT_TOOL_PEN"], ours["MT_TOOL_PALM"]  # python-evdev does not list these.
    assert ours == {name: getattr(evdev.ecodes, name) for name in ours}


def test_a_node_reads_its_description_and_all_waiting_events(screen):
    node = Node(screen)
    assert node.description == SCREEN
    assert node.read_events() == []
    os.write(screen.far_end, b"".join(struct.pack("llHHi", 2, 500, 3, 1, -value) for value in range(150)))
    assert node.read_events() == [(2000.5, 3, 1, -value) for value in range(150)]


def test_claiming_sets_the_clock_and_grabs(screen, monkeypatch):
    calls = []
    monkeypatch.setattr(kernel.fcntl, "ioctl", lambda file, *request: calls.append((file.fileno(), *request)))
    Node(screen).claim()
    assert calls == [(screen.fd, 0x400445A0, struct.pack("i", time.CLOCK_BOOTTIME))]
    assert screen.grabbed


def test_the_state_holds_keys_axes_and_every_slot(screen, monkeypatch):
    def get_slots(_, request, buffer):
        assert request == 0x802C450A  # EVIOCGMTSLOTS(44)
        for slot in range(10):
            buffer[1 + slot] = buffer[0] * 100 + slot

    monkeypatch.setattr(kernel.fcntl, "ioctl", get_slots)
    screen.active_keys = lambda: [codes.BTN_TOUCH]
    state = Node(screen).read_state()
    assert (state.keys, state.axes[codes.ABS_Y]) == ({codes.BTN_TOUCH}, 2)
    assert state.slots[9] == {code: code * 100 + 9 for code in codes.SLOT_AXES}


def test_a_failure_to_read_the_keys_is_an_ordinary_error(screen):
    with pytest.raises(OSError):
        Node(screen).read_state()


def test_devices_are_found_in_sysfs(tmp_path):
    def bitmap(bits):
        words = sum(1 << bit for bit in bits).to_bytes(96, "little")
        return " ".join(f"{word:x}" for word in reversed(memoryview(words).cast("L"))).lstrip("0 ") or "0"

    for number, description in enumerate([TOUCHPAD, PEN, SCREEN]):
        folder = tmp_path / f"sys/class/input/event{number}/device"
        (folder / "capabilities").mkdir(parents=True)
        (folder / "name").write_text(description.name + "\n")
        (folder / "properties").write_text(bitmap(description.properties))
        (folder / "capabilities/key").write_text(bitmap(description.keys))
        (folder / "capabilities/abs").write_text(bitmap(description.axes))
    (tmp_path / "sys/class/input/event3").mkdir()
    assert Kernel(tmp_path).find() == [
        Candidate(tmp_path / "dev/input/event1", "Pen"),
        Candidate(tmp_path / "dev/input/event2", "Screen"),
    ]
