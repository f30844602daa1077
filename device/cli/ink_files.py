"""From a FILE argument to strokes."""

import os
import stat
from pathlib import Path

from ...recognizer.ink import MAX_FILE_BYTES, MAX_STROKES, InkError, Stroke
from ...recognizer.inkml.reader import parse_inkml
from ..pen.calibration import UNCALIBRATED, Calibration

STANDARD_INPUT = "-"

_INPUT_DEVICE_MAJOR = 13


def is_input_device(name: str) -> bool:
    try:
        status = Path(name).stat()
    except OSError:
        return False
    return stat.S_ISCHR(status.st_mode) and os.major(status.st_rdev) == _INPUT_DEVICE_MAJOR


def read_ink(name: str, calibration: Calibration = UNCALIBRATED, max_strokes: int = MAX_STROKES) -> list[Stroke]:
    """The ink of an InkML file or a pen recording, told apart by content. Raises InkError."""
    data = _read_bytes(name)
    if not data.startswith(b"<"):  # spares most InkML the import of the pen's state machine
        from ..pen.recording import is_recording, read_recording

        if is_recording(data):
            return read_recording(data, None if name == STANDARD_INPUT else Path(name), calibration)
    strokes = parse_inkml(data, max_strokes).strokes
    if calibration != UNCALIBRATED:
        raise InkError("--rotate, --mirror and --calibration are for pens and their recordings, not for InkML")
    return strokes


def cause_of(error: Exception) -> str:
    """What to say of a file that could not be read."""
    if isinstance(error, InkError):
        return str(error)
    if isinstance(error, MemoryError):
        return "there is not enough memory to read it"
    return f"a fault in nibmath, not in the file: {error!r:.200}"


def _read_bytes(name: str) -> bytes:
    if is_input_device(name):
        raise InkError("it is a live device: `nibmath capture` makes a file of what is written on it")
    from_stdin = name == STANDARD_INPUT
    try:
        with open(0 if from_stdin else name, "rb", closefd=not from_stdin) as file:
            # One byte over the limit is enough to refuse a file, even one that never ends.
            data = file.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        raise InkError(os.strerror(error.errno or 0).lower()) from error
    if len(data) > MAX_FILE_BYTES:
        raise InkError(f"the file is larger than {MAX_FILE_BYTES // 2**20} MiB")
    return data
