"""The math engines, by name."""

from ..recognizer.elastic.model import shipped_model
from ..recognizer.symbol_sets import symbol_set
from .elastic.engine import ElasticEngine
from .engine import Engine

ENGINES = ("elastic",)
DEFAULT_ENGINE = "elastic"
DEFAULT_SYMBOL_GAP_MS = 650.0


def make_engine(
    name: str = DEFAULT_ENGINE,
    *,
    precision: str = "fixed",
    symbols: str | None = None,
    symbol_gap_ms: float = DEFAULT_SYMBOL_GAP_MS,
) -> Engine:
    """`symbols` is a named set or a list of characters. Raises ValueError, in one line, for a bad choice."""
    if name not in ENGINES:
        raise ValueError(f"the engine must be {' or '.join(ENGINES)}, not {name!r}")
    if not symbol_gap_ms >= 0:
        raise ValueError(f"the pause between symbols must be 0 ms or more, not {symbol_gap_ms}")
    return ElasticEngine(shipped_model(), precision, symbol_set(symbols), symbol_gap_ms)
