"""Starting the pad."""

from pathlib import Path

from ...analysis.engine import Engine


def run_pad(
    *,
    engine: Engine,
    pen: str | None,
    link: str | None,
    data: Path | None,
    screenshot: Path | None,
    rotation: int = 0,
    mirror: bool = False,
    calibration: tuple[float, ...] | None = None,
) -> int:
    """Run the pad until it is closed, and return the exit status."""
    raise NotImplementedError("the pad's screen is not built yet")
