"""Drawing with Kivy. Each function adds to the canvas of the `with` block around it; y grows downward."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache, lru_cache
from typing import Any

import numpy as np
from kivy.core.text import Label
from kivy.graphics import Canvas, Color, Mesh, Rectangle
from kivy.graphics.tesselator import TYPE_POLYGONS, WINDING_NONZERO, Tesselator
from kivy.graphics.texture import Texture

from ...output.typeset import Outline, Typeset
from ...recognizer.ink import Box, Floats
from . import theme
from .geometry import Point, Viewport, inset
from .meshes import Shape, ribbon
from .theme import Colour

_MESH_VERTICES = 65_535  # OpenGL ES 2 has 16-bit indices; this is also a multiple of three.
_INDICES = np.arange(_MESH_VERTICES, dtype=np.uint16)
_ANGLES = np.pi / 2 * (np.arange(4)[:, None] + np.linspace(0, 1, 7))
_CORNERS = np.stack([np.cos(_ANGLES), np.sin(_ANGLES)], axis=2)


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


def fill(mesh: Floats) -> None:
    """In the current colour."""
    vertices = np.zeros((3 * len(mesh), 4), dtype=np.float32)
    vertices[:, :3] = mesh.reshape(-1, 3)
    vertices[:, 2] = 0.25 + vertices[:, 2] / 2  # From the middle of the ramp's clear texel to that of its solid one.
    for start in range(0, len(vertices), _MESH_VERTICES):
        part = vertices[start : start + _MESH_VERTICES]
        Mesh(vertices=part.ravel(), indices=_INDICES[: len(part)], mode="triangles", texture=_ramp())


@cache
def _ramp() -> Any:
    ramp = Texture.create(size=(2, 1))
    ramp.blit_buffer(bytes.fromhex("ffffff00 ffffffff"), colorfmt="rgba")
    return ramp


def lines(polylines: list[Floats], width: float, colour: Colour) -> None:
    Color(*colour)
    fill(np.concatenate([ribbon(np.insert(line, 2, width / 2, axis=1)) for line in polylines]))


def disc(centre: Point, radius: float, colour: Colour) -> None:
    lines([np.array([centre])], 2 * radius, colour)


def plate(box: Box, radius: float, colour: Colour) -> None:
    """A rounded rectangle, on whole pixels."""
    box = Box(*map(round, box))
    middle = inset(box, radius)
    centres = [middle[2:], (middle.left, middle.bottom), middle[:2], (middle.right, middle.top)]
    outline = (np.array(centres)[:, None] + radius * _CORNERS).reshape(-1, 2)
    fan = np.stack(np.broadcast_arrays(outline[0], outline[1:-1], outline[2:]), axis=1)
    Color(*colour)
    fill(Shape.of([outline], fan).mesh())


def card(box: Box, unit: float, colour: Colour = theme.PAPER, edge: Colour = theme.EDGE) -> None:
    plate(box, 7 * unit, edge)
    plate(inset(box, 1), 7 * unit - 1, colour)


@lru_cache(maxsize=128)
def lettering(words: str, size: float, widest: float | None = None) -> Any:
    """A texture of white text, wrapped if it is too wide."""
    words = words.encode(errors="replace").decode()  # A file name need not be text.
    style = {"text": words, "font_size": max(round(size), 1), "font_hinting": "light"}
    label = Label(**style)
    if widest and label.get_extents(words)[0] > widest:
        label = Label(**style, text_size=(max(widest, 4 * size), None))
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
    Color(*colour)
    for rule in map(viewport.place_box, formula.rules):
        Rectangle(pos=(rule.left, round(rule.top)), size=(rule.width, max(round(rule.height), 1)))
    glyphs = [
        _shape(glyph.outline).mesh(*viewport.place((glyph.x, glyph.y)), glyph.scale * viewport.scale)
        for glyph in formula.glyphs
        if glyph.outline.contours
    ]
    if glyphs:
        fill(np.concatenate(glyphs))


@lru_cache(maxsize=4096)
def _shape(outline: Outline) -> Shape:
    tesselator = Tesselator()
    for contour in outline.contours:
        tesselator.add_contour(contour.ravel().tolist())
    tesselator.tesselate(WINDING_NONZERO, TYPE_POLYGONS, polysize=3)
    triangles = np.array([vertices for vertices, _ in tesselator.meshes]).reshape(-1, 3, 4)[..., :2]
    return Shape.of(outline.contours, triangles)
