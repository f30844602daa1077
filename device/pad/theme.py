"""The pad's colours."""

from .session import Tone

Colour = tuple[float, ...]


def _colour(digits: str) -> Colour:
    return tuple(channel / 255 for channel in bytes.fromhex(digits))


DESK = _colour("eceef2")
PAPER = _colour("ffffff")
EDGE = _colour("d9dde4")
GRID = _colour("dde1e8")
INK = _colour("1b2333")
LABEL = _colour("3d4759")
MUTED = _colour("6b7587")
FADED = _colour("b4bbc7")
ACCENT = _colour("2458d3")
ACCENT_PRESSED = _colour("1941a0")
HOVER = _colour("f1f5fd")
HIGHLIGHT = _colour("dde7fc")
DOUBT = _colour("d98a00")

TONES = {
    Tone.PLAIN: (LABEL, DESK),
    Tone.DONE: (_colour("17663a"), _colour("e2f4e9")),
    Tone.WAITING: (_colour("7a4d00"), _colour("fdf1d6")),
    Tone.TROUBLE: (_colour("a32020"), _colour("fde6e4")),
}
"""The text and the ground of a message."""
