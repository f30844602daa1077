"""Handwritten mathematics to MathML."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from .analysis.engine import Anchor, Pin
    from .api import recognize, teach
    from .device.profile_folder import load_profile
    from .output.formula import Formula
    from .recognizer.graph.outputs import Link
    from .recognizer.ink import InkError
    from .recognizer.profile import Profile

__all__ = ["Anchor", "Formula", "InkError", "Link", "Pin", "Profile", "load_profile", "recognize", "teach"]
__version__ = "0.1.0"

_HOMES = {
    "Anchor": ".analysis.engine",
    "Formula": ".output.formula",
    "InkError": ".recognizer.ink",
    "Link": ".recognizer.graph.outputs",
    "Pin": ".analysis.engine",
    "Profile": ".recognizer.profile",
    "load_profile": ".device.profile_folder",
    "recognize": ".api",
    "teach": ".api",
}


def __getattr__(name: str) -> object:
    """Load a public name on first use, so that importing one part does not import them all."""
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(_HOMES[name], __name__), name)


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
