"""Lines and filled shapes as triangles with soft edges, since not every GPU or buffer can multisample.

A mesh is [n, 3, 3]: triangles whose corners are x, y and cover. A pixel is inked by its cover, held between 0 and 1.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...recognizer.ink import Floats

_STEP_PIXELS = 3.0
_SMOOTHINGS = 2
_CORNER_COSINE = 0.9
_RIM = np.exp(2j * np.pi * np.arange(13) / 12)
_DISC = np.column_stack([np.zeros(len(_RIM) - 1), _RIM[:-1], _RIM[1:]])
_QUAD = [[0, 1, 2], [1, 2, 3]]
_SHARPEST_MITRE = 0.5


def smoothed(line: Floats) -> Floats:
    """Rows of x, y and radius, rid of the pixel grid's steps and with corners cut (Chaikin). The ends stay put."""
    travelled = np.hypot(*np.diff(line[:, :2], axis=0, prepend=line[:1, :2]).T).cumsum()
    is_kept = np.diff(travelled // _STEP_PIXELS, prepend=-1) > 0
    is_kept[-1] = True
    line = line[is_kept]
    for _ in range(_SMOOTHINGS):
        quarters = np.diff(line, axis=0) / 4
        cuts = np.stack([line[:-1] + quarters, line[1:] - quarters], axis=1).reshape(-1, line.shape[1])
        line = np.concatenate([line[:1], cuts, line[-1:]])
    return line


def ribbon(line: Floats) -> Floats:
    """From rows of x, y and radius. Ends and corners are round."""
    points = line[:, 0] + 1j * line[:, 1]
    moves = np.diff(points, prepend=np.inf) != 0
    points, radii = points[moves], line[moves, 2] + 0.5
    headings = np.exp(1j * np.angle(np.diff(points)))
    is_round = np.ones(len(points), dtype=bool)
    is_round[1:-1] = (headings[1:] * headings[:-1].conj()).real < _CORNER_COSINE
    # Segments meet along the bisector of a gentle bend. At a corner each ends square, under a disc.
    bisectors = np.concatenate([headings[:1], np.exp(1j * np.angle(headings[1:] + headings[:-1])), headings[-1:]])
    start = 1j * radii[:-1] * np.where(is_round[:-1], headings, bisectors[:-1])
    end = 1j * radii[1:] * np.where(is_round[1:], headings, bisectors[1:])
    none = np.zeros(len(start))
    halves = [
        np.column_stack([points[:-1], points[:-1] + side * start, points[1:], points[1:] + side * end])
        for side in (1, -1)
    ]
    half_cover = np.column_stack([radii[:-1], none, radii[1:], none])[:, _QUAD]
    discs = points[is_round, None, None] + radii[is_round, None, None] * _DISC
    disc_cover = radii[is_round, None, None] * (_DISC == 0)
    corners = np.concatenate([*(half[:, _QUAD] for half in halves), discs], axis=None)
    cover = np.concatenate([half_cover, half_cover, disc_cover], axis=None)
    return np.column_stack([corners.real, corners.imag, cover]).reshape(-1, 3, 3)


class Shape(NamedTuple):
    """A filled shape that can be drawn at any size. Its inside shrinks by half a pixel, and a rim fades out from it."""

    corners: Floats
    """[n, 3, 2], in the shape's own units."""
    offsets: Floats
    """[n, 3, 3]: pixels to add to each corner, and its cover."""

    @classmethod
    def of(cls, contours: Sequence[Floats], inside: Floats) -> "Shape":
        """`inside` is the contours' triangles, [n, 3, 2]. Holes must wind against what surrounds them."""
        rings = [ring[ring != np.roll(ring, 1)] for ring in (contour @ (1, 1j) for contour in contours)]
        turning = np.sign(sum((ring.conj() * np.roll(ring, -1)).imag.sum() for ring in rings))
        points = np.concatenate(rings)
        outward = np.concatenate([_mitres(ring) for ring in rings]) * turning / 2
        following = np.concatenate([np.roll(np.arange(len(ring)), -1) for ring in rings])
        following += np.repeat(np.cumsum([0, *map(len, rings[:-1])]), [len(ring) for ring in rings])
        rim = np.column_stack([np.arange(len(points)), following]).repeat(2, axis=1)[:, _QUAD].reshape(-1, 3)
        rim_cover = np.tile(np.array([1, 0, 1, 0])[_QUAD], (len(points), 1))
        corners = np.concatenate([inside @ (1, 1j), points[rim]])
        nearest = np.concatenate([np.abs(corners[: len(inside), :, None] - points).argmin(axis=2), rim])
        cover = np.concatenate([np.ones((len(inside), 3)), rim_cover])
        shifts = outward[nearest] * (1 - 2 * cover)
        return cls(np.stack([corners.real, corners.imag], axis=2), np.stack([shifts.real, shifts.imag, cover], axis=2))

    def mesh(self, x: float = 0, y: float = 0, scale: float = 1) -> Floats:
        mesh = self.offsets.copy()
        mesh[..., :2] += self.corners * scale + (x, y)
        return mesh


def _mitres(ring: NDArray[np.complex128]) -> NDArray[np.complex128]:
    """How each corner moves if both of its sides move out by 1, for a ring that turns from x toward y."""
    after = -1j * np.exp(1j * np.angle(np.roll(ring, -1) - ring))
    middle = (after + np.roll(after, 1)) / 2
    mitres: NDArray[np.complex128] = middle / np.maximum(np.abs(middle), _SHARPEST_MITRE) ** 2
    return mitres
