"""A symbol's strokes, made ready for elastic matching whatever their size, place and sample rate."""

from collections.abc import Sequence

import numpy as np

from .ink import Floats, Stroke

POINTS = 32
_HEADING_WEIGHT = 0.6
_LIFTED_WEIGHT = 0.4
_STOPS = np.linspace(0.0, 1.0, 2 * POINTS + 1)


def trace_of(strokes: Sequence[Stroke]) -> Floats:
    """The pen's whole way, lifts included, as evenly spaced and smoothed points: [65, (x, y, ink)].

    `ink` is the part of the step to each point that the pen was down for.
    """
    xy = np.concatenate([stroke.xy for stroke in strokes])
    xy = xy - xy[0]
    steps = np.concatenate([[0.0], np.hypot(*(xy[1:] - xy[:-1]).T)])
    travelled = steps.cumsum()
    if travelled[-1] < np.finfo(np.float64).tiny * len(_STOPS):
        return np.zeros((len(_STOPS), 3))
    steps[np.cumsum([len(stroke.xy) for stroke in strokes[:-1]], dtype=np.intp)] = 0.0
    length = travelled[-1]
    travelled /= length
    trace = np.stack([np.interp(_STOPS, travelled, values / length) for values in (*xy.T, steps.cumsum())], axis=1)
    trace[1:, 2] = (trace[1:, 2] - trace[:-1, 2]) * (len(_STOPS) - 1)
    trace[1:-1, :2] = (trace[:-2, :2] + 2 * trace[1:-1, :2] + trace[2:, :2]) / 4
    trace[:, :2] = in_unit_square(trace[:, :2])
    return trace


def in_unit_square(xy: Floats) -> Floats:
    """[..., n, 2] centred, and scaled alike on both axes to fill -1..1 on the longer."""
    low, high = xy.min(axis=-2, keepdims=True), xy.max(axis=-2, keepdims=True)
    half = (high - low).max(axis=-1, keepdims=True) / 2
    scaled: Floats = (xy - (low + high) / 2) / np.where(half > 0, half, 1.0)
    return scaled


def path_of(trace: Floats) -> Floats:
    """What is matched: [..., 32, (x, y, heading x, heading y)], the heading shortened where the pen was up."""
    heading = trace[..., 2::2, :2] - trace[..., :-2:2, :2]
    ink = (trace[..., 1::2, 2:] + trace[..., 2::2, 2:]) / 2
    weight = _HEADING_WEIGHT * (_LIFTED_WEIGHT + (1 - _LIFTED_WEIGHT) * ink)
    heading *= weight / (np.hypot(heading[..., :1], heading[..., 1:]) + 1e-3)
    return np.concatenate([trace[..., 1::2, :2], heading], axis=-1).clip(-1.0, 1.0)
