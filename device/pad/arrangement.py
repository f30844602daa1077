"""Where each part of the pad lies on a screen of a given size."""

from dataclasses import dataclass
from enum import Enum

from ...output.typeset import Typeset
from ...recognizer.ink import Box
from .geometry import Viewport, inset

# Lengths are in units, which are pixels on the smallest screen.
_SMALLEST_SIDE = 320
_GAP = 6
_BUTTON = 54
_STRIP = 60
_CAPTION = 14
_CELL_WIDTHS = (38, 50)
_FORMULA_SHARE = 0.23
_TALLEST_FORMULA = 130
_LARGEST_EM = 32


class Action(Enum):
    UNDO = "Undo"
    REDO = "Redo"
    ERASE = "Erase"
    CLEAR = "Clear"
    SAVE = "Save"
    SEND = "Send"


@dataclass(frozen=True)
class Arrangement:
    screen: Box
    unit: float
    formula: Box
    board: Box
    latest: Box
    candidates: Box
    buttons: dict[Action, Box]

    def below_caption(self, window: Box) -> Box:
        return inset(window._replace(top=window.top + _CAPTION * self.unit), 3 * self.unit)

    def candidate_cells(self, count: int) -> list[Box]:
        """A cell for each candidate, or for as many as fit."""
        area = self.below_caption(self.candidates)
        narrowest, widest = (width * self.unit for width in _CELL_WIDTHS)
        count = min(count, int(area.width / narrowest))
        width = min(widest, area.width / max(count, 1))
        return [area._replace(left=area.left + n * width, right=area.left + (n + 1) * width) for n in range(count)]

    def formula_viewport(self, formula: Typeset) -> Viewport:
        area = inset(self.formula, 10 * self.unit, 0.1 * self.formula.height)
        return Viewport.centring(Box(0, 0, formula.width, formula.height), area, _LARGEST_EM * self.unit)


def arrange(width: float, height: float) -> Arrangement:
    """Buttons stand down the right of a wide screen, and along the bottom of a tall one."""
    ratio = min(width, height) / _SMALLEST_SIDE
    unit = min(ratio, ratio**0.55)  # A larger screen gives most of its gain to the board.
    gap, button, strip = (round(length * unit) for length in (_GAP, _BUTTON, _STRIP))
    screen = Box(0, 0, width, height)
    page = inset(screen, gap)
    if width > height:
        bar = page._replace(left=page.right - button)
        page = page._replace(right=bar.left - gap)
        spans = _button_spans(bar.top, bar.bottom, strip, gap)
        buttons = [bar._replace(top=start, bottom=end) for start, end in spans]
    else:
        bar = page._replace(top=page.bottom - round(0.9 * button))
        page = page._replace(bottom=bar.top - gap)
        spans = _button_spans(bar.left, bar.right, round(1.3 * button), gap)
        buttons = [bar._replace(left=start, right=end) for start, end in spans]
    formula = page._replace(bottom=page.top + round(min(_FORMULA_SHARE * height, _TALLEST_FORMULA * unit)))
    latest = page._replace(top=page.bottom - strip, right=page.left + strip)
    candidates = latest._replace(left=latest.right + gap, right=page.right)
    board = page._replace(top=formula.bottom + gap, bottom=latest.top - gap)
    return Arrangement(screen, unit, formula, board, latest, candidates, dict(zip(Action, buttons, strict=True)))


def _button_spans(start: float, end: float, longest: float, gap: float) -> list[tuple[float, float]]:
    """The editing buttons from the start, and Save and Send up to the end."""
    step = min(longest + gap, (end - start + gap) / len(Action))
    starts = [start + n * step for n in range(len(Action) - 2)] + [end + gap - n * step for n in (2, 1)]
    return [(round(first), round(first + step - gap)) for first in starts]
