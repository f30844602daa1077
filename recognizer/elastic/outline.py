"""A symbol's structure in a few numbers, cheap to compare with every prototype's before any elastic matching."""

import numpy as np
from numpy.typing import ArrayLike

from ..ink import Floats

_ZONES = np.linspace(-0.9, 0.9, 4)
_ZONE_WIDTH = 0.7
_NARROWEST = 0.4
_SLANTS = np.exp(-2j * np.pi * np.arange(4) / 4)
_COUNTS = np.arange(1, 5)


def outline_of(trace: Floats, stroke_count: ArrayLike) -> Floats:
    """Strokes, ends, aspect and ink length, then for each of 16 zones its lines by slant, its loops and its lifts."""
    xy, ink = trace[..., :2], trace[..., 1:, 2]
    half = xy.max(axis=-2)
    steps = (xy[..., 1:, 0] - xy[..., :-1, 0]) + 1j * (xy[..., 1:, 1] - xy[..., :-1, 1])
    lengths = np.abs(steps)
    headings = steps / (lengths + 1e-3)
    slants = np.maximum(((headings**2)[..., None] * _SLANTS).real, 0.0) * (lengths * ink)[..., None]
    turns = np.zeros_like(ink)
    turns[..., 1:] = (headings[..., 1:] * headings[..., :-1].conj()).imag * ink[..., 1:] * ink[..., :-1] / 3
    others = np.stack([np.maximum(turns, 0.0), np.maximum(-turns, 0.0), lengths * np.abs(1 - ink)], axis=-1)

    middles = (xy[..., 1:, :] + xy[..., :-1, :]) / (2 * np.maximum(half, _NARROWEST))[..., None, :]
    nearness = np.maximum(1 - np.abs(middles[..., None] - _ZONES) / _ZONE_WIDTH, 0.0)
    zones = (nearness[..., 0, :, None] * nearness[..., 1, None, :]).reshape(*ink.shape, -1)
    zoned = zones.swapaxes(-1, -2) @ np.concatenate([np.abs(slants), others], axis=-1)

    whole = [
        np.minimum(np.asarray(stroke_count), _COUNTS[-1])[..., None] == _COUNTS,
        xy[..., 0, :],
        xy[..., -1, :],
        half,
        np.log1p((lengths * ink).sum(axis=-1, keepdims=True)),
    ]
    # The offset keeps the root's slope finite, so that rounding noise in an empty zone stays small.
    return np.concatenate([*whole, np.sqrt(zoned + 0.01).reshape(*ink.shape[:-1], -1)], axis=-1)
