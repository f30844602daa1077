"""Handwritten mathematics to MathML."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from .api import recognize
    from .output.formula import Formula
    from .recognizer.ink import InkError

__all__ = ["Formula", "InkError", "recognize"]
__version__ = "0.1.0"

_HOMES = {"Formula": ".output.formula", "InkError": ".recognizer.ink", "recognize": ".api"}


def __getattr__(name: str) -> object:
    """Load a public name on first use, so that importing one part does not import them all."""
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(_HOMES[name], __name__), name)


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
