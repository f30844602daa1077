"""Palm rejection, across all devices: no touch counts while a pen is near, or briefly after."""

from .contacts import Emit
from .events import Phase, Sample, Tool

GRACE_MS = 500.0


class PalmFilter:
    """Takes the samples of all devices in order of time, and passes on those that are meant."""

    def __init__(self, emit: Emit) -> None:
        self._emit = emit
        self._fingers: dict[int, Sample] = {}
        self._ignore_until_ms = float("-inf")

    def __call__(self, sample: Sample) -> None:
        if sample.tool is not Tool.FINGER:
            self._ignore_until_ms = sample.time_ms + GRACE_MS if sample.phase is Phase.LEAVE else float("inf")
            # The hand usually lands before the pen is in range.
            while self._fingers:
                _, finger = self._fingers.popitem()
                self._emit(finger._replace(phase=Phase.CANCEL, pressure=0.0, time_ms=sample.time_ms))
            self._emit(sample)
        elif sample.contact in self._fingers or (sample.phase is Phase.DOWN and sample.time_ms > self._ignore_until_ms):
            self._fingers[sample.contact] = sample
            if sample.phase in (Phase.UP, Phase.CANCEL):
                del self._fingers[sample.contact]
            self._emit(sample)
