"""How a recording lies on the pad: it was written for no screen, so all of its ink goes on the board."""

from dataclasses import dataclass
from pathlib import Path

from ...recognizer.ink import Box
from ..pen.calibration import Calibration
from ..pen.events import Phase, Sample, Tool
from ..pen.recording import parse_recording, read_limited
from ..pen.strokes import StrokeCollector
from .geometry import Point


@dataclass(frozen=True)
class Replay:
    size: Point
    """Of the whole surface, in the units of `nibmath recognize`, so that both read the very same numbers."""
    extent: Box
    """Of the ink."""
    ignores_fingers: bool
    """Beside a pen they are no ink."""

    @classmethod
    def of(cls, path: Path, calibration: Calibration) -> "Replay":
        recording = parse_recording(read_limited(path), path)
        collector, touching = StrokeCollector(), set()

        def receive(sample: Sample) -> None:
            collector(sample)
            if sample.phase is Phase.DOWN:
                touching.add(sample.tool)

        recording.play(calibration, receive)
        corner = StrokeCollector()
        corner(Sample(Phase.DOWN, Tool.PEN, 1, 1.0, 1.0, 1.0, 0.0))
        width, height = corner.strokes(recording.description.size, calibration)[0].xy[0].tolist()
        boxes = [stroke.box for stroke in collector.strokes(recording.description.size, calibration)]
        return cls((width, height), Box.around(boxes or [Box(0, 0, width, height)]), touching != {Tool.FINGER})

    def ink_point(self, sample: Sample) -> Point:
        return sample.x * self.size[0], sample.y * self.size[1]
