"""Drawing with Kivy. Each function adds to the canvas of the `with` block around it; y grows downward."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import lru_cache
from typing import Any

import numpy as np
from kivy.core.text import Label
from kivy.graphics import Canvas, Color, Ellipse, Mesh, Rectangle, RoundedRectangle
from kivy.graphics.tesselator import TYPE_POLYGONS, WINDING_NONZERO, Tesselator

from ...output.typeset import Outline, Typeset
from ...recognizer.ink import Box, Floats
from . import theme
from .geometry import Point, Viewport, inset
from .ribbon import ribbon
from .theme import Colour

_MESH_VERTICES = 65_535  # OpenGL ES 2 has 16-bit indices; this is also a multiple of three.
_INDICES = np.arange(_MESH_VERTICES, dtype=np.uint16)
_BOX_TRIANGLES = [[(0, 1), (2, 1), (2, 3)], [(0, 1), (2, 3), (0, 3)]]


class Layer:
    """A canvas that is painted again only when what it shows has changed, so that an idle screen draws nothing."""

    def __init__(self, parent: Any) -> None:
        self._canvas = Canvas()
        self._shown: tuple[object, ...] | None = None
        parent.add(self._canvas)

    def show(self, painter: Callable[..., None], *state: object) -> None:
        if state != self._shown:
            self._shown = state
            with repainting(self._canvas):
                painter(*state)


@contextmanager
def repainting(canvas: Any) -> Iterator[None]:
    canvas.clear()
    with canvas:
        yield


def fill(triangles: Floats) -> None:
    """In the current colour."""
    vertices = np.zeros((3 * len(triangles), 4), dtype=np.float32)
    vertices[:, :2] = triangles.reshape(-1, 2)
    for start in range(0, len(vertices), _MESH_VERTICES):
        part = vertices[start : start + _MESH_VERTICES]
        Mesh(vertices=part.ravel(), indices=_INDICES[: len(part)], mode="triangles")


def lines(polylines: list[Floats], width: float, colour: Colour) -> None:
    Color(*colour)
    fill(np.concatenate([ribbon(np.insert(line, 2, width / 2, axis=1)) for line in polylines]))


def disc(centre: Point, radius: float, colour: Colour) -> None:
    Color(*colour)
    Ellipse(pos=(centre[0] - radius, centre[1] - radius), size=(2 * radius, 2 * radius), segments=32)


def plate(box: Box, radius: float, colour: Colour) -> None:
    Color(*colour)
    RoundedRectangle(pos=box[:2], size=(box.width, box.height), radius=[max(radius, 0)])


def card(box: Box, unit: float, colour: Colour = theme.PAPER, edge: Colour = theme.EDGE) -> None:
    plate(box, 7 * unit, edge)
    plate(inset(box, 1), 7 * unit - 1, colour)


@lru_cache(maxsize=128)
def lettering(words: str, size: float, widest: float | None = None) -> Any:
    """A texture of white text, wrapped if it is too wide."""
    words = words.encode(errors="replace").decode()  # A file name need not be text.
    label = Label(text=words, font_size=max(round(size), 1))
    if widest and label.get_extents(words)[0] > widest:
        label = Label(text=words, font_size=max(round(size), 1), text_size=(max(widest, 4 * size), None))
    label.refresh()
    label.texture.bind()  # The texture is filled on its first use, and only while its label lives.
    return label.texture


def text(texture: Any, at: Point, colour: Colour, anchor: Point = (0.5, 0.5)) -> None:
    """Put the point `anchor` of the text, in fractions of its size, at `at`; on whole pixels, to keep it sharp."""
    width, height = texture.size
    left, top = round(at[0] - anchor[0] * width), round(at[1] - anchor[1] * height)
    Color(*colour)
    Rectangle(texture=texture, pos=(left, top + height), size=(width, -height))


def print_math(formula: Typeset, viewport: Viewport, colour: Colour) -> None:
    glyphs = [_triangles(glyph.outline) * glyph.scale + (glyph.x, glyph.y) for glyph in formula.glyphs]
    rules = [np.array(rule)[_BOX_TRIANGLES] for rule in formula.rules]
    Color(*colour)
    fill(viewport.place_all(np.concatenate([np.empty((0, 3, 2)), *glyphs, *rules])))


@lru_cache(maxsize=4096)
def _triangles(outline: Outline) -> Floats:
    tesselator = Tesselator()
    for contour in outline.contours:
        tesselator.add_contour(contour.ravel().tolist())
    tesselator.tesselate(WINDING_NONZERO, TYPE_POLYGONS, polysize=3)
    return np.array([vertices for vertices, _ in tesselator.meshes]).reshape(-1, 3, 4)[..., :2]
