"""Times a formula stroke by stroke."""

from collections.abc import Iterator, Sequence
from time import process_time

from ..analysis.engine import Engine
from ..analysis.live import LiveFormula
from ..recognizer.ink import Stroke


def update_seconds(engine: Engine, strokes: Sequence[Stroke]) -> Iterator[float]:
    """The CPU time of each update, which is what `nibmath recognize --live` times."""
    formula = LiveFormula(engine)
    for stroke in strokes:
        started = process_time()
        formula.add(stroke)
        _ = formula.reading
        yield process_time() - started
