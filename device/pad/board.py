"""The drawing board's logic: contacts become strokes or rub them out. It draws nothing."""

from dataclasses import dataclass, field

import numpy as np

from ...recognizer.ink import Box, Floats, Stroke
from ..pen.events import Phase, Sample
from .geometry import Point, Viewport, holds, inset
from .replay import Replay
from .session import Session

ERASER_RADIUS = 7
_SHOWCASE_MARGINS = (0.08, 0.2)
_MOST_ERASER_STEPS = 200


@dataclass(eq=False)
class WetStroke:
    """A stroke that is still being written."""

    replay: Replay | None
    samples: list[Sample] = field(default_factory=list)
    points: list[Point] = field(default_factory=list)

    def dried(self) -> Stroke:
        if self.replay:
            return self.replay.strokes_of(self.samples)[0]
        times, pressure = np.array([(sample.time_ms, sample.pressure) for sample in self.samples]).T
        return Stroke(np.round(self.points, 3), times.round(3), pressure.round(4))


@dataclass
class _Rubbing:
    at: Point
    strokes: set[Stroke] = field(default_factory=set)


class Board:
    """`showcase` is the extent of ink to come, as from a recording; it is shown in the middle, at a fitting size."""

    def __init__(self, session: Session, showcase: Box | None = None) -> None:
        self.viewport = Viewport(0, 0, 1)
        self.wet: dict[int, WetStroke] = {}
        self._session = session
        self._showcase = showcase
        self._rubbings: dict[int, _Rubbing] = {}
        self._eraser_pixels = float(ERASER_RADIUS)

    @property
    def rubbed(self) -> frozenset[Stroke]:
        """What goes when the eraser lifts."""
        return frozenset().union(*(rubbing.strokes for rubbing in self._rubbings.values()))

    def fit(self, area: Box, unit: float) -> None:
        """Ink is written in pixels, and shrinks only if it would not fit otherwise."""
        self._eraser_pixels = ERASER_RADIUS * unit
        self.viewport = Viewport(area.left, area.top, 1)
        if self._showcase:
            middle = inset(area, _SHOWCASE_MARGINS[0] * area.width, _SHOWCASE_MARGINS[1] * area.height)
            is_dot = not self._showcase.width and not self._showcase.height
            self.viewport = Viewport.centring(self._showcase, middle, 1.0 if is_dot else np.inf)
        elif strokes := self._session.live.strokes:
            ink = Box.around(stroke.box for stroke in strokes)
            placed = self.viewport.place_box(ink)
            if not (holds(area, placed[:2]) and holds(area, placed[2:])):
                self.viewport = Viewport.centring(ink, inset(area, 10 * unit), 1.0)

    def touch(self, sample: Sample, at: Point, *, erases: bool, replay: Replay | None = None) -> None:
        """One sample of a contact that began on the board; `at` is in the ink's units."""
        contact = sample.contact
        if sample.phase is Phase.DOWN and erases:
            self._rubbings[contact] = _Rubbing(at)
        elif sample.phase is Phase.DOWN:
            self.wet[contact] = WetStroke(replay)
        if sample.phase is Phase.UP:
            self._lift(contact)
        elif sample.phase is Phase.CANCEL:
            self.wet.pop(contact, None)
            self._rubbings.pop(contact, None)
        elif contact in self.wet:
            self.wet[contact].samples.append(sample)
            self.wet[contact].points.append(at)
        else:
            self._rub(self._rubbings[contact], at)

    def lift_all(self) -> None:
        for contact in [*self.wet, *self._rubbings]:
            self._lift(contact)

    def _lift(self, contact: int) -> None:
        if contact in self.wet:
            self._session.write(self.wet.pop(contact).dried())
        else:
            self._session.erase(self._rubbings.pop(contact).strokes)

    def _rub(self, rubbing: _Rubbing, to: Point) -> None:
        radius = self._eraser_pixels / self.viewport.scale
        steps = min(int(np.hypot(*np.subtract(to, rubbing.at)) / radius), _MOST_ERASER_STEPS)
        path = np.linspace(rubbing.at, to, 2 + steps)
        reach = inset(Box(*path.min(axis=0).tolist(), *path.max(axis=0).tolist()), -radius)
        rubbing.strokes.update(
            stroke
            for stroke in self._session.live.strokes
            if stroke not in rubbing.strokes and _overlap(stroke.box, reach) and _distance(stroke.xy, path) <= radius
        )
        rubbing.at = to


def _overlap(a: Box, b: Box) -> bool:
    return a.left <= b.right and b.left <= a.right and a.top <= b.bottom and b.top <= a.bottom


def _distance(line: Floats, points: Floats) -> float:
    """From a polyline to the nearest of some points. A quick stroke has few samples, so its segments count."""
    spans = np.diff(line, axis=0, append=line[-1:])
    offsets = points[:, None] - line
    along = (offsets * spans).sum(axis=2) / np.maximum((spans**2).sum(axis=1), np.finfo(float).tiny)
    return float(np.linalg.norm(offsets - along.clip(0, 1)[..., None] * spans, axis=2).min())
