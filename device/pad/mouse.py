"""The mouse, and the touches that SDL turns into it, as pen samples. The right button erases."""

from collections.abc import Callable
from typing import Any

from ..pen.events import Phase, Sample, Tool

_TOOLS = {"left": Tool.PEN, "right": Tool.ERASER}
_CONTACT = -1  # Those of pen sources are positive.
_PRESSURE = 0.5


class Mouse:
    """Listens to the window itself, because Kivy's touches keep only one move a frame."""

    def __init__(self, window: Any, clock: Callable[[], float], deliver: Callable[[Sample], None]) -> None:
        self._window = window
        self._clock = clock
        self._deliver = deliver
        self._held: Tool | None = None
        window.bind(on_mouse_down=self._press, on_mouse_move=self._drag, on_mouse_up=self._release)

    def _press(self, _window: Any, x: float, y: float, button: str, _modifiers: list[str]) -> None:
        if not self._held and button in _TOOLS:
            self._held = _TOOLS[button]
            self._emit(Phase.DOWN, x, y)

    def _drag(self, _window: Any, x: float, y: float, _modifiers: list[str]) -> None:
        self._emit(Phase.MOVE, x, y)

    def _release(self, _window: Any, x: float, y: float, button: str, _modifiers: list[str]) -> None:
        if self._held is _TOOLS.get(button):
            self._emit(Phase.UP, x, y)
            self._held = None

    def _emit(self, phase: Phase, x: float, y: float) -> None:
        if self._held:
            width, height = self._window.system_size
            self._deliver(Sample(phase, self._held, _CONTACT, x / width, y / height, _PRESSURE, 1000 * self._clock()))
