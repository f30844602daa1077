"""The buttons' icons, as lines in a square from 0 to 24."""

import numpy as np

from ...recognizer.ink import Floats
from .arrangement import Action

SIDE = 24


def _lines(*lines: str) -> list[Floats]:
    return [np.array(line.split(), dtype=float).reshape(-1, 2) for line in lines]


_turn = np.linspace(-np.pi / 2, np.pi / 2, 13)
_bend = np.column_stack([14.5 + 5.5 * np.cos(_turn), 14.5 + 5.5 * np.sin(_turn)])
_undo = [np.array([(4, 9), *_bend, (10, 20)]), *_lines("9 4 4 9 9 14")]

ICONS = {
    Action.UNDO: _undo,
    Action.REDO: [line * (-1, 1) + (SIDE, 0) for line in _undo],
    Action.ERASE: _lines("21 20 7.5 20 3 15.5 14.5 4 21.5 11 12.5 20", "8 10.5 15 17.5"),
    Action.CLEAR: _lines(
        "4 7 20 7", "9 7 9.5 3.5 14.5 3.5 15 7", "6 7 7 21 17 21 18 7", "10.2 11 10.2 17", "13.8 11 13.8 17"
    ),
    Action.SAVE: _lines("12 3.5 12 15", "7.5 10.5 12 15 16.5 10.5", "4 15 4 20.5 20 20.5 20 15"),
    Action.SEND: _lines("6.5 12 3.5 4 21.5 12 3.5 20 6.5 12 13 12"),
    Action.READINGS: _lines(
        "12 3.5 21.5 8 12 12.5 2.5 8 12 3.5", "2.5 12.3 12 16.8 21.5 12.3", "2.5 16.5 12 21 21.5 16.5"
    ),
}
