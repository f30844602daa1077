"""Threads that deliver pen and touch events, from live devices or from a recording."""

from pathlib import Path

from ...recognizer.ink import Stroke
from .calibration import UNCALIBRATED, Calibration
from .events import Deliver


class PenSource:
    """Reads on its own thread, and calls `deliver` there with every event, in order."""

    aspect: float | None = None
    """For a replay, width over height of the screen area on which it is undistorted. Live input fills the screen."""

    def start(self, deliver: Deliver) -> None:
        raise NotImplementedError

    def stop(self) -> None:
        """End open contacts, release the devices and wait for the thread."""
        raise NotImplementedError


class LiveSource(PenSource):
    """All pens and touch screens, found by capability as they come and go, or the one at `path`."""

    def __init__(self, path: Path | None = None, calibration: Calibration = UNCALIBRATED) -> None:
        raise NotImplementedError


class ReplaySource(PenSource):
    """A recording at its own pace, then ReplayEnded."""

    def __init__(self, path: Path, calibration: Calibration = UNCALIBRATED, *, speed: float = 1.0) -> None:
        raise NotImplementedError


def open_source(pen: str | Path | None, calibration: Calibration = UNCALIBRATED) -> PenSource:
    """The source for `--pen`: a device, a recording, or None for all devices. Raises InkError if it cannot be used."""
    raise NotImplementedError


def capture_device(path: Path, calibration: Calibration = UNCALIBRATED) -> list[Stroke]:
    """The ink written on a live device until Ctrl-C or until the device goes away. Raises InkError."""
    raise NotImplementedError
