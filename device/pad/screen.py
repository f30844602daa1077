"""Draws the pad from the state of its controls."""

import unicodedata
from typing import Any

import numpy as np
from kivy.graphics import Color, Point, PopMatrix, PushMatrix, Scale, Translate

from ...output.typeset import Typeset
from ...recognizer.alphabet import TWINS
from ...recognizer.ink import Box
from . import icons, paint, theme
from .arrangement import Action, Arrangement
from .board import ERASER_RADIUS
from .board_view import BoardView
from .controls import Controls, Cursor, Target
from .geometry import Viewport, inset
from .preview import Offer, Preview
from .session import Message

DOUBTFUL = 0.8
"""A symbol whose confidence is below this is marked."""

_GRID_STEP = 22
_SMALL_TEXT = 10
_MESSAGE_TEXT = 11
_LONGEST_MESSAGE = 300
_MATH_AXIS_EM = 0.28
_LEAST_HIGHLIGHT_EM = 0.35


class PadScreen:
    def __init__(self, canvas: Any, controls: Controls) -> None:
        self._controls = controls
        with canvas.before:
            PushMatrix()
            self._top = Translate()
            Scale(1, -1, 1)
        with canvas.after:
            PopMatrix()
        self._cards, self._hint = paint.Layer(canvas), paint.Layer(canvas)
        self._board = BoardView(canvas, controls.board)
        self._messages, self._formula, self._symbols, self._offers = (paint.Layer(canvas) for _ in range(4))
        self._buttons = {action: paint.Layer(canvas) for action in Action}
        self._cursor = paint.Layer(canvas)

    def refresh(self) -> None:
        controls, session = self._controls, self._controls.session
        places, shown, strokes = controls.arrangement, controls.shown, session.live.strokes
        if self._top.y != places.screen.height:
            self._top.y = places.screen.height
        selected = shown.strokes_of(shown.focus) if shown.focus and shown.is_selected else frozenset()
        pressed = set(controls.pressed.values())
        self._cards.show(_paint_cards, places)
        self._hint.show(_paint_hint, places, not strokes and not controls.board.wet)
        self._messages.show(_paint_messages, places, session.messages)
        self._board.show(places.board, places.unit, strokes, selected)
        self._formula.show(_paint_formula, places, shown)
        self._symbols.show(_paint_symbols, places, shown, pressed | {controls.hovered})
        self._offers.show(_paint_offers, places, shown.offers, pressed | {controls.hovered})
        held = {Action.ERASE: controls.is_erasing, Action.READINGS: shown.offers is not None}
        main_action = Action.SEND if session.link else Action.SAVE
        for action, layer in self._buttons.items():
            is_down = action in pressed or held.get(action, False)
            colours = _button_colours(controls.can(action), action is main_action, is_down, controls.hovered is action)
            layer.show(_paint_button, action, places.buttons[action], places.unit, *colours)
        self._cursor.show(_paint_cursor, controls.cursor, places.unit)


def _paint_cards(places: Arrangement) -> None:
    for box in (places.formula, places.board, places.latest, places.candidates):
        paint.card(box, places.unit)
    board, step = places.board, max(round(_GRID_STEP * places.unit), 4)
    columns = np.arange(board.left + (board.width % step + step) // 2, board.right - step / 4, step)
    rows = np.arange(board.top + (board.height % step + step) // 2, board.bottom - step / 4, step)
    Color(*theme.GRID)
    for y in rows.tolist():
        Point(points=[value for x in columns.tolist() for value in (x, y)], pointsize=max(round(places.unit / 2), 1))


def _paint_hint(places: Arrangement, is_empty: bool) -> None:
    if is_empty:
        words, board = paint.lettering("Write a formula here", 16 * places.unit), places.board
        centre = Box(board.centre_x, board.centre_y, board.centre_x, board.centre_y)
        paint.plate(inset(centre, -0.55 * words.width, -words.height), 1, theme.PAPER)
        paint.text(words, centre[:2], theme.MUTED)


def _paint_messages(places: Arrangement, messages: list[Message]) -> None:
    """In rows from the board's bottom left corner. Ink shows through them."""
    unit = places.unit
    area = inset(places.board, 6 * unit)
    left, bottom, top = area.left, area.bottom, area.bottom
    for message in messages:
        words = paint.lettering(message.text[:_LONGEST_MESSAGE], _MESSAGE_TEXT * unit, area.width - 16 * unit)
        width, height = words.width + 16 * unit, words.height + 7 * unit
        if left > area.left and left + width > area.right:
            left, bottom = area.left, top - 4 * unit
        box = Box(left, bottom - height, left + width, bottom)
        colour, ground = theme.TONES[message.tone]
        paint.plate(box, 5 * unit, (*ground, 0.85))
        paint.text(words, (box.centre_x, box.centre_y), colour)
        left, top = box.right + 4 * unit, min(top, box.top)


def _paint_formula(places: Arrangement, shown: Preview) -> None:
    window, unit = places.formula, places.unit
    if not shown.formula:
        if not shown.trouble:
            for words, side in (("Your formula appears here.", 1), ("Tap a symbol to correct it.", 0)):
                paint.text(
                    paint.lettering(words, 12 * unit), (window.centre_x, window.centre_y), theme.MUTED, (0.5, side)
                )
        return
    viewport = places.formula_viewport(shown.formula)
    for leaf in shown.formula.leaves:
        if shown.is_selected and leaf.symbol == shown.focus:
            _paint_highlight(leaf.box, viewport, 3 * unit)
        if leaf.symbol.confidence < DOUBTFUL:
            _paint_doubt(viewport.place_box(leaf.box), viewport.scale)
    paint.print_math(shown.formula, viewport, theme.INK)


def _paint_highlight(box: Box, viewport: Viewport, margin: float) -> None:
    """Plain to see behind a minus sign or a point too."""
    box = inset(box, *(min(side - _LEAST_HIGHLIGHT_EM, 0) / 2 for side in (box.width, box.height)))
    paint.plate(inset(viewport.place_box(box), -margin), margin, theme.HIGHLIGHT)


def _paint_doubt(box: Box, em: float) -> None:
    """A dotted underline, as a spelling checker draws."""
    size = max(0.07 * em, 2.0)
    count = max(round(box.width / (2 * size)), 3)
    steps = np.arange(count) - (count - 1) / 2
    dots = [np.array([(box.centre_x + 2 * size * step, box.bottom + 1.4 * size)]) for step in steps.tolist()]
    paint.lines(dots, size, theme.DOUBT)


def _paint_offers(places: Arrangement, offers: tuple[Offer, ...] | None, lit: set[Target | None]) -> None:
    if offers is None:
        return
    sheet, unit = places.sheet, places.unit
    paint.plate(inset(sheet, -1), 1, theme.DESK)
    paint.card(sheet, unit, edge=theme.ACCENT)
    caption = "Tap the reading that you meant" if offers else "No other reading is likely. Tap here to go back."
    paint.text(
        paint.lettering(caption, _SMALL_TEXT * unit), (sheet.left + 8 * unit, sheet.top + 4 * unit), theme.MUTED, (0, 0)
    )
    formulas = [offer.formula for offer in offers]
    for offer, cell, viewport in zip(
        offers, places.offer_cells(formulas), places.offer_viewports(formulas), strict=True
    ):
        paint.card(inset(cell, 2 * unit), unit, *((theme.HOVER, theme.ACCENT) if offer in lit else ()))
        for leaf in offer.formula.leaves:
            if offer.changes(leaf.symbol):
                _paint_highlight(leaf.box, viewport, 2 * unit)
        paint.print_math(offer.formula, viewport, theme.INK)


def _paint_symbols(places: Arrangement, shown: Preview, lit: set[Target | None]) -> None:
    unit = places.unit
    caption = paint.lettering("Selected" if shown.is_selected else "Latest", _SMALL_TEXT * unit)
    top = places.latest.top + 3 * unit
    paint.text(caption, (places.latest.centre_x, top), theme.ACCENT if shown.is_selected else theme.MUTED, (0.5, 0))
    caption = paint.lettering("Candidates", _SMALL_TEXT * unit)
    paint.text(caption, (places.candidates.left + 8 * unit, top), theme.MUTED, (0, 0))
    if not shown.focus:
        return
    colour = theme.ACCENT if shown.is_selected else theme.INK
    _paint_symbol(shown.candidates[shown.focus.text], places.below_caption(places.latest), 31 * unit, colour)
    cells = places.candidate_cells(len(shown.candidates))
    for (text, symbol), cell in zip(shown.candidates.items(), cells, strict=False):
        is_current = text == shown.focus.text
        if is_current or text in lit:
            paint.plate(inset(cell, unit, 0), 5 * unit, theme.HIGHLIGHT if is_current else theme.HOVER)
        _paint_symbol(symbol, cell, 24 * unit, theme.ACCENT if is_current else theme.INK)
        if text in TWINS and unicodedata.name(text).startswith("GREEK"):  # Or it could not be told from its twin.
            paint.text(paint.lettering("Greek", 8 * unit), (cell.centre_x, cell.bottom), theme.MUTED, (0.5, 1))


def _paint_symbol(symbol: Typeset, cell: Box, em: float, colour: theme.Colour) -> None:
    """On a baseline that neighbours share, since only size and height tell c from C or a comma from a prime."""
    axis = symbol.baseline - _MATH_AXIS_EM
    reach = max(axis, symbol.height - axis)
    subject = Box(0, axis - reach, symbol.width, axis + reach)
    paint.print_math(symbol, Viewport.centring(subject, inset(cell, 0.08 * cell.height), em), colour)


def _button_colours(is_on: bool, is_main: bool, is_down: bool, is_hovered: bool) -> tuple[theme.Colour, ...]:
    """The lettering, the face and the edge."""
    if not is_on:
        return theme.FADED, theme.DESK, theme.EDGE
    if is_main:
        face = theme.ACCENT_PRESSED if is_down else theme.ACCENT
        return theme.PAPER, face, face
    if is_down:
        return theme.ACCENT, theme.HIGHLIGHT, theme.ACCENT
    return theme.LABEL, theme.HOVER if is_hovered else theme.PAPER, theme.EDGE


def _paint_button(
    action: Action, box: Box, unit: float, colour: theme.Colour, face: theme.Colour, edge: theme.Colour
) -> None:
    paint.card(box, unit, face, edge)
    side = 20 * unit
    viewport = Viewport(box.centre_x - side / 2, box.centre_y - 17 * unit, side / icons.SIDE)
    paint.lines([viewport.place_all(line) for line in icons.ICONS[action]], 1.4 * unit, colour)
    paint.text(paint.lettering(action.value, _SMALL_TEXT * unit), (box.centre_x, box.centre_y + 11 * unit), colour)


def _paint_cursor(cursor: Cursor | None, unit: float) -> None:
    if cursor and cursor.erases:
        turn = np.linspace(0, 2 * np.pi, 33)
        paint.lines(
            [np.column_stack([np.cos(turn), np.sin(turn)]) * ERASER_RADIUS * unit + cursor.at], unit, theme.MUTED
        )
    elif cursor:
        paint.disc(cursor.at, 3.2 * unit, theme.PAPER)
        paint.disc(cursor.at, 2.2 * unit, theme.ACCENT)
