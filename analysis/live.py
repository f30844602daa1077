"""A formula while it is being written: its strokes, the writer's pins, and the history of both."""

from collections import deque
from collections.abc import Collection
from dataclasses import dataclass

from ..recognizer.ink import Stroke, check_formula_size
from .engine import Engine, Pin, Reading

MAX_UNDO = 1000


@dataclass(frozen=True, eq=False)
class Draft:
    """One state of the formula. Never changed once made, so another thread may read or store it."""

    strokes: tuple[Stroke, ...] = ()
    pins: tuple[Pin, ...] = ()

    def read(self, engine: Engine) -> Reading:
        return engine.read(self.strokes, self.pins) if self.strokes else Reading([], 1.0)


class LiveFormula:
    """Edits cost no recognition: the engine runs only when `reading` is asked for."""

    def __init__(self, engine: Engine, draft: Draft | None = None) -> None:
        self.engine = engine
        self.draft = draft or Draft()
        self._past: deque[Draft] = deque(maxlen=MAX_UNDO)
        self._future: list[Draft] = []
        self._last_read: tuple[Draft, Reading] | None = None

    @property
    def strokes(self) -> tuple[Stroke, ...]:
        return self.draft.strokes

    @property
    def reading(self) -> Reading:
        if self._last_read is None or self._last_read[0] is not self.draft:
            self._last_read = self.draft, self.draft.read(self.engine)
        return self._last_read[1]

    @property
    def can_undo(self) -> bool:
        return bool(self._past)

    @property
    def can_redo(self) -> bool:
        return bool(self._future)

    def add(self, stroke: Stroke) -> None:
        """Append a stroke; raises InkError, and changes nothing, past the limits on one formula."""
        strokes = (*self.strokes, stroke)
        check_formula_size(strokes)
        self._become(Draft(strokes, self.draft.pins))

    def pin(self, strokes: Collection[Stroke], text: str) -> None:
        """Declare that these strokes are the one symbol `text`, in place of earlier pins on any of them."""
        indices = {index for index, stroke in enumerate(self.strokes) if stroke in strokes}
        if indices:
            others = (pin for pin in self.draft.pins if indices.isdisjoint(pin.strokes))
            self._become(Draft(self.strokes, (*others, Pin(tuple(sorted(indices)), text))))

    def erase(self, strokes: Collection[Stroke]) -> None:
        """Remove strokes, as one step. A pin goes only when one of its own strokes does."""
        kept = [index for index, stroke in enumerate(self.strokes) if stroke not in strokes]
        if len(kept) == len(self.strokes):
            return
        renumbered = {old: new for new, old in enumerate(kept)}
        pins = tuple(
            Pin(tuple(renumbered[index] for index in pin.strokes), pin.text)
            for pin in self.draft.pins
            if all(index in renumbered for index in pin.strokes)
        )
        self._become(Draft(tuple(self.strokes[index] for index in kept), pins))

    def clear(self) -> None:
        self.erase(set(self.strokes))

    def undo(self) -> None:
        if self._past:
            self._future.append(self.draft)
            self.draft = self._past.pop()

    def redo(self) -> None:
        if self._future:
            self._past.append(self.draft)
            self.draft = self._future.pop()

    def _become(self, draft: Draft) -> None:
        self._past.append(self.draft)
        self._future.clear()
        self.draft = draft
