"""Threads that deliver pen and touch events, from live devices or from a recording."""

import contextlib
import threading
import time
from abc import ABC, abstractmethod
from collections.abc import Iterator
from pathlib import Path

from ...recognizer.ink import InkError, Stroke
from ...recognizer.ink_bytes import read_capped
from .calibration import UNCALIBRATED, Calibration
from .description import RawEvent
from .events import Deliver, DeviceLost, DeviceProblem, PenEvent, ReplayEnded, Sample
from .kernel import Candidate, Kernel
from .live import LiveDevices, describe
from .recording import parse_recording
from .strokes import StrokeCollector

POLL_S = 0.2
LONGEST_REPLAYED_PAUSE_MS = 10_000.0

_LINUX = Kernel()


class PenSource(ABC):
    """Reads on its own thread, and calls `deliver` there with every event, in order."""

    def __init__(self) -> None:
        self._stopping = threading.Event()
        self._thread: threading.Thread | None = None

    def start(self, deliver: Deliver) -> None:
        self._thread = threading.Thread(target=self._run, args=(deliver,), name="pen", daemon=True)
        self._thread.start()

    def stop(self) -> None:
        """End open contacts, release the devices and wait for the thread."""
        self._stopping.set()
        if self._thread is not None:
            self._thread.join()

    @abstractmethod
    def _run(self, deliver: Deliver) -> None: ...


class LiveSource(PenSource):
    """All pens and touch screens, found by capability as they come and go, or the one at `path`."""

    def __init__(
        self, path: Path | None = None, calibration: Calibration = UNCALIBRATED, *, kernel: Kernel = _LINUX
    ) -> None:
        super().__init__()
        self._kernel = kernel
        self._only = None if path is None else Candidate(path.resolve(), describe(kernel, path).name.strip())
        self._calibration = calibration

    def _run(self, deliver: Deliver) -> None:
        with contextlib.closing(LiveDevices(self._kernel, self._only, self._calibration, deliver)) as devices:
            while not self._stopping.is_set():
                devices.poll(POLL_S)


class ReplaySource(PenSource):
    """A recording at its own pace, then ReplayEnded."""

    def __init__(self, path: Path, calibration: Calibration = UNCALIBRATED, *, speed: float = 1.0) -> None:
        super().__init__()
        try:
            self.recording = parse_recording(read_capped(path), path)
        except InkError as error:
            raise InkError(f"{path}: {error}") from error
        self._calibration = calibration
        self._speed = speed

    def _run(self, deliver: Deliver) -> None:
        self.recording.play(self._calibration, deliver, self._pace)
        if not self._stopping.is_set():
            deliver(ReplayEnded())

    def _pace(self, events: Iterator[RawEvent]) -> Iterator[RawEvent]:
        due_s, reached_ms = time.monotonic(), 0.0
        for event in events:
            due_s += min(event[0] - reached_ms, LONGEST_REPLAYED_PAUSE_MS) / 1000 / self._speed
            reached_ms = event[0]
            if self._stopping.wait(due_s - time.monotonic()):
                return
            yield event


def open_source(pen: str | Path | None, calibration: Calibration = UNCALIBRATED) -> PenSource:
    """The source for `--pen`: a device, a recording, or None for all devices. Raises InkError if it cannot be used."""
    if pen is None:
        return LiveSource(None, calibration)
    path = Path(pen)
    return LiveSource(path, calibration) if path.is_char_device() else ReplaySource(path, calibration)


def capture_device(path: Path, calibration: Calibration = UNCALIBRATED, *, kernel: Kernel = _LINUX) -> list[Stroke]:
    """The ink written on a live device until Ctrl-C or until the device goes away. Raises InkError."""
    surface_size = describe(kernel, path).size
    collector = StrokeCollector()
    problems: list[str] = []
    ended = threading.Event()

    def receive(event: PenEvent) -> None:
        if isinstance(event, Sample):
            try:
                collector(event)
            except InkError:  # At the limit, keep the ink that there is.
                ended.set()
        elif isinstance(event, DeviceProblem):
            problems.append(event.message)
            ended.set()
        elif isinstance(event, DeviceLost):
            ended.set()

    # On its own thread, Ctrl-C cannot stop the reader between two halves of a step.
    source = LiveSource(path, calibration, kernel=kernel)
    source.start(receive)
    with contextlib.suppress(KeyboardInterrupt):
        ended.wait()
    source.stop()
    if problems:
        raise InkError(problems[0])
    return collector.strokes(surface_size, calibration)
