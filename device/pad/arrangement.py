"""Where each part of the pad lies on a screen of a given size."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum
from math import ceil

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
_OFFER_EM = 26
_OFFER_HEIGHTS = (38, 104)
_MOST_OFFER_COLUMNS = 3


class Action(Enum):
    UNDO = "Undo"
    REDO = "Redo"
    ERASE = "Erase"
    CLEAR = "Clear"
    SAVE = "Save"
    SEND = "Send"
    READINGS = "Readings"


_BAR = [action for action in Action if action is not Action.READINGS]


@dataclass(frozen=True)
class Arrangement:
    screen: Box
    unit: float
    formula: Box
    board: Box
    latest: Box
    candidates: Box
    buttons: dict[Action, Box]

    @property
    def sheet(self) -> Box:
        """Where the other readings are offered, over the board and the candidates."""
        return Box.around([self.board, self.candidates])

    def offer_cells(self, formulas: Sequence[Typeset]) -> list[Box]:
        """A cell for each formula, in the grid that prints them largest; of equals, the one with fewest columns."""
        if not formulas:
            return []
        area = inset(self.below_caption(self.sheet), self.unit)
        lowest, tallest = (height * self.unit for height in _OFFER_HEIGHTS)

        def grid(columns: int) -> list[Box]:
            width, height = area.width / columns, min(tallest, area.height / ceil(len(formulas) / columns))
            corners = (
                (area.left + n % columns * width, area.top + n // columns * height) for n in range(len(formulas))
            )
            return [Box(left, top, left + width, top + height) for left, top in corners]

        grids = [grid(columns) for columns in range(1, min(len(formulas), _MOST_OFFER_COLUMNS) + 1)]
        return max(grids, key=lambda cells: (cells[0].height >= lowest, self._offer_scale(formulas, cells[0])))

    def offer_viewports(self, formulas: Sequence[Typeset]) -> list[Viewport]:
        """All at one size, since size is part of what tells them apart."""
        return [
            Viewport.centring(_frame(formula), cell, self._offer_scale(formulas, cell))
            for formula, cell in zip(formulas, self.offer_cells(formulas), strict=True)
        ]

    def _offer_scale(self, formulas: Sequence[Typeset], cell: Box) -> float:
        room = inset(cell, 8 * self.unit, 6 * self.unit)
        return min(Viewport.centring(_frame(formula), room, _OFFER_EM * self.unit).scale for formula in formulas)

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
        return Viewport.centring(_frame(formula), area, _LARGEST_EM * self.unit)


def _frame(formula: Typeset) -> Box:
    return Box(0, 0, formula.width, formula.height)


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
    readings = formula._replace(left=formula.right - button)
    formula = formula._replace(right=readings.left - gap)
    latest = page._replace(top=page.bottom - strip, right=page.left + strip)
    candidates = latest._replace(left=latest.right + gap, right=page.right)
    board = page._replace(top=formula.bottom + gap, bottom=latest.top - gap)
    boxes = dict(zip(_BAR, buttons, strict=True)) | {Action.READINGS: readings}
    return Arrangement(screen, unit, formula, board, latest, candidates, boxes)


def _button_spans(start: float, end: float, longest: float, gap: float) -> list[tuple[float, float]]:
    """The editing buttons from the start, and Save and Send up to the end."""
    step = min(longest + gap, (end - start + gap) / len(_BAR))
    starts = [start + n * step for n in range(len(_BAR) - 2)] + [end + gap - n * step for n in (2, 1)]
    return [(round(first), round(first + step - gap)) for first in starts]
