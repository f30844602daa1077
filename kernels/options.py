"""The two choices that every kernel offers: its precision and its code path."""

from ._cpu import available_paths

PRECISIONS = ("fixed", "float")

_PATH_NUMBERS = available_paths()
PATHS = tuple(_PATH_NUMBERS)
"""The code paths that this CPU runs, fastest first."""


def is_fixed(precision: str) -> bool:
    if precision not in PRECISIONS:
        raise ValueError(f"precision must be {' or '.join(PRECISIONS)}, not {precision!r}")
    return precision == "fixed"


def path_number(path: str) -> int:
    if path not in PATHS:
        raise ValueError(f"path must be {' or '.join(PATHS)} on this CPU, not {path!r}")
    return _PATH_NUMBERS[path]
