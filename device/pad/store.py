"""The data folder: saved formulas, and the draft that the next start opens."""

import fcntl
import io
import os
import re
from collections.abc import Sequence
from contextlib import suppress
from itertools import count
from pathlib import Path

import numpy as np

from ...analysis.engine import Anchor, Pin
from ...analysis.live import Draft
from ...analysis.pins import checked_pins
from ...output.files import save_atomically
from ...recognizer.graph.outputs import Link
from ...recognizer.ink import Floats, Stroke
from ...recognizer.inkml.writer import write_inkml
from ..folder_lock import locked

DRAFT_VERSION = 1

_NO_ANCHOR = (-1, -1)
_NUMBERED = re.compile(r"formula-([0-9]+)\.")


class StoreError(Exception):
    """The message is one line that names the cause."""


class Store:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._draft_file = folder / "draft.npz"
        self._lock: io.BufferedWriter | None = None
        self._last_saved: tuple[bytes, str | None, Path] | None = None

    def claim_draft(self) -> None:
        """Raises StoreError if another pad keeps its draft here. The claim ends with `close`, or with the process."""
        try:
            self.folder.mkdir(parents=True, exist_ok=True)
            self._lock = (self.folder / ".draft.lock").open("ab")
            fcntl.flock(self._lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            self.close()
            raise StoreError(f"another pad is open on {self.folder}; close it, or give this one --data DIR") from None
        except OSError:
            pass  # The pad must open on a bad disk too, and its first write tells the cause.

    def close(self) -> None:
        if self._lock:
            self._lock.close()

    def load_draft(self) -> Draft:
        """Raises StoreError for a damaged draft, after putting it where the next one will not replace it."""
        try:
            return _decoded(self._draft_file.read_bytes())
        except (FileNotFoundError, NotADirectoryError):
            return Draft()
        except Exception as error:  # zipfile and NumPy raise a dozen kinds.
            names = (self.folder / f"draft-damaged-{number}.npz" for number in count(1))
            kept = self._draft_file
            with suppress(OSError):
                kept = kept.rename(next(name for name in names if not os.path.lexists(name)))
            cause = error if isinstance(error, StoreError) else "cannot be read"
            raise StoreError(f"the last draft {cause}, and is kept as {kept}") from error

    def keep_draft(self, draft: Draft) -> None:
        """Raises SaveError."""
        save_atomically(self._draft_file, _encoded(draft))

    def save(self, strokes: Sequence[Stroke], mathml: str | None) -> Path:
        """Write the ink, then its MathML if it has any, and return the last file written. Raises SaveError.

        Each formula takes the next number. Only the one just saved, when saved again unchanged, keeps its own.
        """
        inkml = write_inkml(strokes)
        with locked(self.folder):  # So that two processes never take the same number.
            last = self._last_saved
            if last and last[:2] == (inkml, mathml) and last[2].exists():
                path = last[2]
            else:
                numbers = (int(found[1]) for file in self.folder.iterdir() if (found := _NUMBERED.match(file.name)))
                path = self.folder / f"formula-{max(numbers, default=0) + 1:04d}.inkml"
                save_atomically(path, inkml)
                self._last_saved = inkml, mathml, path
            if mathml is not None:
                path = path.with_suffix(".mml")
                if not path.exists():
                    save_atomically(path, f"{mathml}\n".encode())
        return path


def _encoded(draft: Draft) -> bytes:
    """Arrays, not InkML: they hold the pins, and cost little enough to write after every stroke."""
    tables = [_table(stroke) for stroke in draft.strokes]
    pin_of_stroke = np.full(len(tables), -1)
    for number, pin in enumerate(draft.pins):
        pin_of_stroke[list(pin.strokes)] = number
    file = io.BytesIO()
    np.savez(
        file,
        version=DRAFT_VERSION,
        points=np.concatenate([np.empty((0, 4)), *tables]),
        lengths=np.array([len(table) for table in tables], dtype=int),
        pin_of_stroke=pin_of_stroke,
        pin_texts=np.array([pin.text or "" for pin in draft.pins], dtype=str),
        pin_anchors=np.array([pin.anchor or _NO_ANCHOR for pin in draft.pins], dtype=int),
    )
    return file.getvalue()


def _decoded(data: bytes) -> Draft:
    with np.load(io.BytesIO(data)) as arrays:
        if arrays["version"] != DRAFT_VERSION:
            raise StoreError("is from another version of nibmath")
        tables = np.split(arrays["points"], arrays["lengths"].cumsum())[:-1]
        pin_of_stroke, texts, anchors = (arrays[name] for name in ("pin_of_stroke", "pin_texts", "pin_anchors"))
    pins = [
        Pin(tuple(np.flatnonzero(pin_of_stroke == number).tolist()), text or None, _anchor(*anchor))
        for number, (text, anchor) in enumerate(zip(texts.tolist(), anchors.tolist(), strict=True))
    ]
    return Draft(tuple(map(_stroke, tables)), checked_pins(pins, len(tables)))


def _anchor(stroke: int, link: int) -> Anchor | None:
    return None if (stroke, link) == _NO_ANCHOR else Anchor(stroke, Link(link))


def _table(stroke: Stroke) -> Floats:
    absent = np.full(len(stroke.xy), np.nan)
    return np.column_stack([stroke.xy, *(absent if row is None else row for row in (stroke.times, stroke.pressure))])


def _stroke(table: Floats) -> Stroke:
    times, pressure = (None if np.isnan(row[0]) else row.copy() for row in table.T[2:])
    return Stroke(table[:, :2].copy(), times, pressure)
