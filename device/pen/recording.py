"""Pen recordings, as evemu-record and evtest write them, read into ink."""

from pathlib import Path

from ...recognizer.ink import Stroke
from .calibration import UNCALIBRATED, Calibration


def is_recording(data: bytes) -> bool:
    """Whether this is the text of an input tool, so that `read_recording` has the best answer or error for it."""
    return b"\nE: " in data or b"\nEvent: " in data


def read_recording(data: bytes, path: Path | None = None, calibration: Calibration = UNCALIBRATED) -> list[Stroke]:
    """The ink strokes, on one scale with y downward; none if the pen only hovered. Raises InkError.

    Give the file's `path` where there is one: a recording without a header is described by a .desc file beside it.
    """
    raise NotImplementedError
