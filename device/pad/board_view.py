"""Draws the board's ink. A frame costs only the strokes that changed, and of a wet one only its end."""

from typing import Any

import numpy as np
from kivy.graphics import Canvas, Color, Rectangle, StencilPop, StencilPush, StencilUnUse, StencilUse

from ...recognizer.ink import Box, Floats, Stroke
from . import paint, theme
from .board import Board, WetStroke
from .geometry import Viewport, inset
from .meshes import ribbon, smoothed

_RADII = (0.6, 1.6)
"""Of the lightest and the hardest touch, in units."""
_PIECE = 200
"""Samples of a wet stroke that are drawn again as it grows."""


class BoardView:
    def __init__(self, parent: Any, board: Board) -> None:
        self._board = board
        self._canvas = Canvas()
        self._placing: tuple[Box, float, Viewport] | None = None
        self._shown: tuple[object, ...] = ()
        self._dry: dict[Stroke, tuple[Any, Any]] = {}
        self._wet: dict[WetStroke, tuple[Any, int]] = {}
        self._unit = 1.0
        parent.add(self._canvas)

    def show(self, area: Box, unit: float, strokes: tuple[Stroke, ...], selected: frozenset[Stroke]) -> None:
        if (placing := (area, unit, self._board.viewport)) != self._placing:
            self._placing, self._unit = placing, unit
            self._start_over(inset(area, 2))
        if (state := (strokes, selected, self._board.rubbed)) != self._shown:
            self._shown = state
            self._show_dry(*state)
        self._show_wet()

    def _start_over(self, area: Box) -> None:
        self._shown, self._dry, self._wet = (), {}, {}
        self._canvas.clear()
        with paint.repainting(self._canvas.before):
            StencilPush()
            Rectangle(pos=area[:2], size=(area.width, area.height))
            StencilUse()
        with paint.repainting(self._canvas.after):
            StencilUnUse()
            Rectangle(pos=area[:2], size=(area.width, area.height))
            StencilPop()

    def _show_dry(self, strokes: tuple[Stroke, ...], selected: frozenset[Stroke], rubbed: frozenset[Stroke]) -> None:
        for stroke in self._dry.keys() - strokes:
            self._canvas.remove(self._dry.pop(stroke)[0])
        for stroke in strokes:
            if stroke not in self._dry:
                canvas = self._new_canvas()
                with canvas:
                    self._dry[stroke] = canvas, Color(*theme.INK)
                    self._draw(stroke.xy, 0.5 if stroke.pressure is None else stroke.pressure)
            colour = theme.EDGE if stroke in rubbed else theme.ACCENT if stroke in selected else theme.INK
            self._dry[stroke][1].rgb = colour

    def _show_wet(self) -> None:
        for stroke in self._wet.keys() - self._board.wet.values():
            self._canvas.remove(self._wet.pop(stroke)[0])
        for stroke in self._board.wet.values():
            canvas, drawn = self._wet.get(stroke) or (self._new_canvas(), 0)
            self._wet[stroke] = canvas, len(stroke.points)
            if drawn == len(stroke.points):
                continue
            # Whole pieces are drawn once, before the canvas; the canvas itself holds the growing end.
            for start in range(max(drawn - 1, 0) // _PIECE * _PIECE, len(stroke.points), _PIECE):
                piece = slice(start, start + _PIECE + 1)
                pressure = np.array([sample.pressure for sample in stroke.samples[piece]])
                with canvas.before if len(pressure) > _PIECE else paint.repainting(canvas):
                    Color(*theme.INK)
                    self._draw(np.array(stroke.points[piece]), pressure)

    def _new_canvas(self) -> Any:
        canvas = Canvas()
        self._canvas.add(canvas)
        return canvas

    def _draw(self, xy: Floats, pressure: Floats | float) -> None:
        radii = self._unit * np.interp(np.broadcast_to(pressure, len(xy)), (0, 1), _RADII)
        paint.fill(ribbon(smoothed(np.column_stack([self._board.viewport.place_all(xy), radii]))))
