"""The math engines, by name."""

from ..recognizer.profile import Profile
from ..recognizer.symbol_sets import symbol_set
from .engine import Engine

ENGINES = ("graph", "elastic")
DEFAULT_ENGINE = "graph"
DEFAULT_SYMBOL_GAP_MS = 650.0


def make_engine(
    name: str = DEFAULT_ENGINE,
    *,
    precision: str = "fixed",
    symbols: str | None = None,
    symbol_gap_ms: float = DEFAULT_SYMBOL_GAP_MS,
    profile: Profile | None = None,
) -> Engine:
    """`symbols` is a named set or a list of characters. Raises ValueError, in one line, for a bad choice.

    The timer is the elastic engine's. The profile is the graph engine's, which follows later changes to it.
    """
    if name not in ENGINES:
        raise ValueError(f"the engine must be {' or '.join(ENGINES)}, not {name!r}")
    if not symbol_gap_ms >= 0:
        raise ValueError(f"the pause between symbols must be 0 ms or more, not {symbol_gap_ms}")
    if name == "graph":
        from .graph.engine import GraphEngine

        return GraphEngine(precision, symbol_set(symbols), profile or Profile())
    from ..recognizer.elastic.model import shipped_model
    from .elastic.engine import ElasticEngine

    return ElasticEngine(shipped_model(), precision, symbol_set(symbols), symbol_gap_ms)
