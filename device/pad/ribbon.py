"""Lines of varying width as triangles, [n, 3, 2], in pixels."""

import numpy as np

from ...recognizer.ink import Floats

_STEP_PIXELS = 3.0
_SMOOTHINGS = 2
_CORNER_COSINE = 0.9
_RIM = np.exp(2j * np.pi * np.arange(13) / 12)
_DISC = np.column_stack([np.zeros(len(_RIM) - 1), _RIM[:-1], _RIM[1:]])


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
    points, radii = points[moves], line[moves, 2]
    headings = np.exp(1j * np.angle(np.diff(points)))
    is_round = np.ones(len(points), dtype=bool)
    is_round[1:-1] = (headings[1:] * headings[:-1].conj()).real < _CORNER_COSINE
    # Segments meet along the bisector of a gentle bend. At a corner each ends square, under a disc.
    bisectors = np.concatenate([headings[:1], np.exp(1j * np.angle(headings[1:] + headings[:-1])), headings[-1:]])
    start = 1j * radii[:-1] * np.where(is_round[:-1], headings, bisectors[:-1])
    end = 1j * radii[1:] * np.where(is_round[1:], headings, bisectors[1:])
    corners = np.column_stack([points[:-1] + start, points[:-1] - start, points[1:] + end, points[1:] - end])
    discs = points[is_round, None, None] + radii[is_round, None, None] * _DISC
    triangles = np.concatenate([corners[:, :3], corners[:, 1:], discs.reshape(-1, 3)])
    return np.stack([triangles.real, triangles.imag], axis=-1)
