"""The Kivy app: each frame it takes what the pen has sent and draws what has changed."""

import io
from collections.abc import Callable
from contextlib import suppress
from queue import Empty, SimpleQueue
from typing import Any

import numpy as np
from kivy.app import App
from kivy.clock import Clock
from kivy.core.image.img_sdl2 import ImageLoaderSDL2
from kivy.core.window import Window
from kivy.graphics.opengl import GL_RGBA, GL_UNSIGNED_BYTE, glReadPixels
from kivy.uix.widget import Widget

from ..pen.events import DeviceArrived, DeviceLost, DeviceProblem, PenEvent, ReplayEnded, Sample
from ..pen.sources import PenSource
from . import theme
from .arrangement import Action
from .controls import Controls
from .mouse import Mouse
from .replay import Replay
from .screen import PadScreen
from .session import Message, Session, Tone

LINK_PATIENCE_S = 10.0
QUIET_S = 3.0
NAP_S = 0.1

_CONTROL_KEYS = {
    "z": Action.UNDO,
    "y": Action.REDO,
    "e": Action.ERASE,
    "l": Action.CLEAR,
    "r": Action.READINGS,
    "s": Action.SAVE,
    "\r": Action.SEND,
}


class PadApp(App):  # type: ignore[misc]
    """With `ends_when_settled` it stops once any replay is over and the formula is read, saved and sent."""

    title = "nibmath"

    def __init__(
        self,
        session: Session,
        pen: PenSource | None,
        clock: Callable[[], float],
        *,
        replay: Replay | None = None,
        ends_when_settled: bool = False,
    ) -> None:
        super().__init__()
        self.controls = Controls(session, Window.size, replay)
        self.is_closing = False
        """Set from anywhere, a signal handler too, to stop at the next frame."""
        self.last_screen: bytes | None = None
        """The settled screen, as PNG."""
        self._session = session
        self._pen = pen
        self._seconds = clock
        self._ends_when_settled = ends_when_settled
        self._is_replaying = replay is not None
        self._events: SimpleQueue[PenEvent] = SimpleQueue()
        self._active_at = self._worked_at = clock()

    def build(self) -> Any:
        root = Widget()
        self._screen = PadScreen(root.canvas, self.controls)
        self._mouse = Mouse(Window, self._seconds, self._from_mouse)
        Window.clearcolor = (*theme.DESK, 1)
        Window.bind(on_key_down=self._from_keyboard, mouse_pos=self._on_mouse_moved)
        return root

    def load_kv(self, filename: str | None = None) -> None:
        """There is no kv file to look for."""

    def open_settings(self) -> None:
        """Kivy's own settings, on F1, are none of the writer's."""

    def run(self) -> None:
        frames = Clock.schedule_interval(self._frame, 0)
        if self._pen:
            self._pen.start(self._events.put)
        try:
            super().run()
        finally:
            frames.cancel()
            if self._pen:
                self._pen.stop()
            self._take_events(wait_s=0)
            self.controls.board.lift_all()

    def _frame(self, _elapsed: float) -> None:
        is_settled = self._session.finish()
        # Kivy never waits for input, so an idle pad waits here. A pen ends the wait at once.
        self._take_events(NAP_S if is_settled and self._seconds() - self._active_at > QUIET_S else 0)
        is_done = self._ends_when_settled and self._is_done()
        if self.controls.arrangement.screen[2:] != tuple(Window.size):
            self.controls.resize(Window.size)
        self.controls.catch_up()
        self._screen.refresh()
        if is_done:
            self.last_screen = png_of_window()
        if is_done or self.is_closing:
            self.stop()

    def _is_done(self) -> bool:
        if self._is_replaying or not self._session.finish():
            self._worked_at = self._seconds()
            return False
        link = self._session.link
        return not (link and link.status.waiting) or self._seconds() - self._worked_at > LINK_PATIENCE_S

    def _take_events(self, wait_s: float) -> None:
        with suppress(Empty):
            self._from_pen(self._events.get(timeout=wait_s))
            for _ in range(self._events.qsize()):
                self._from_pen(self._events.get())

    def _from_pen(self, event: PenEvent) -> None:
        self._stay_awake()
        match event:
            case Sample():
                self.controls.from_pen(event)
            case ReplayEnded():
                self._is_replaying, self.controls.cursor = False, None
                self._session.send()
            case DeviceArrived():
                Window.fullscreen, Window.show_cursor = "auto", False  # Its surface stands for the whole screen.
                if self._session.note and self._session.note.tone is Tone.WAITING:
                    self._session.note = None
            case DeviceLost():
                self._session.note = Message(f"Waiting for {event.name} to be connected again", Tone.WAITING)
            case DeviceProblem():
                self._session.note = Message(f"Waiting for the pen: {event.message}", Tone.WAITING)

    def _from_mouse(self, sample: Sample) -> None:
        self._stay_awake()
        self.controls.from_screen(sample)

    def _on_mouse_moved(self, *_: object) -> None:
        self._stay_awake()
        Window.show_cursor = True

    def _from_keyboard(self, _window: Any, key: int, _scancode: int, _text: str | None, modifiers: list[str]) -> None:
        self._stay_awake()
        if "ctrl" in modifiers and key < 128:
            self.is_closing |= chr(key) == "q"
            if action := _CONTROL_KEYS.get(chr(key)):
                self.controls.act(Action.REDO if action is Action.UNDO and "shift" in modifiers else action)

    def _stay_awake(self) -> None:
        self._active_at = self._seconds()


def png_of_window() -> bytes:
    """Kivy's own screenshot changes the file's name, and reads the buffer after a flip has left it undefined."""
    Window.dispatch("on_draw")
    width, height = Window.size
    pixels = np.frombuffer(glReadPixels(0, 0, width, height, GL_RGBA, GL_UNSIGNED_BYTE), dtype=np.uint8)
    file = io.BytesIO()
    upright = pixels.reshape(height, width, 4)[::-1, :, :3].tobytes()
    ImageLoaderSDL2.save(file, width, height, "rgb", upright, False, "png")
    return file.getvalue()
