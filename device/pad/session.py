"""What the writer can do with a formula, and what there is to tell them. It knows no screen."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import replace
from enum import Enum, auto
from functools import partial
from pathlib import Path
from typing import NamedTuple

from ...analysis.engine import Engine
from ...analysis.layout import Node, Symbol
from ...analysis.live import Draft, LiveFormula
from ...output.formula import Formula
from ...output.plain_link import LinkError, PlainLink
from ...output.typeset import typeset
from ...recognizer.ink import InkError, Stroke
from .keeper import Keeper
from .learner import Learner
from .preview import Offer, Preview, Selection, preview_of
from .store import Store, StoreError
from .worker import Worker

CLOSING_S = 10.0
LONG_PAUSE_MS = 60_000.0
LONGEST_SHOWN_PATH = 48


class Tone(Enum):
    PLAIN = auto()
    DONE = auto()
    WAITING = auto()
    TROUBLE = auto()


class Message(NamedTuple):
    text: str
    tone: Tone


class Session:
    """Called on the screen's thread, and never waits. Workers publish results by replacing whole attributes.

    With `keeps_draft`, the ink of the last session is restored and every edit goes to the disk. Without it, as in a
    replay, the stored draft is left alone and unsaved ink is saved on closing. With a `learner`, corrections
    become lessons.
    """

    def __init__(
        self, engine: Engine, store: Store, link: PlainLink | None, *, keeps_draft: bool, learner: Learner | None = None
    ) -> None:
        self.link = link
        self.note: Message | None = None
        """Shown until the next edit."""
        self.preview = Preview()
        self.live = LiveFormula(engine, self._restored(store) if keeps_draft else None)
        self._keeps_draft = keeps_draft
        self._learner = learner
        self._wants_offers = False
        self._selection: Selection | None = None
        self._clock_shift_ms = 0.0
        self._delivered: Draft | None = None
        self._sent: Draft | None = None
        self._keeper = Keeper(store, self.live.draft)
        self._reader = Worker("reader")
        self._reader.submit(_load_font)
        self._show()

    def write(self, stroke: Stroke) -> None:
        try:
            with self._edit():
                self.live.add(self._on_the_formulas_clock(stroke))
        except InkError as error:
            self.note = Message(f"The formula is full: {error}. Save it and clear the board.", Tone.TROUBLE)

    def erase(self, strokes: Collection[Stroke]) -> None:
        with self._edit():
            self.live.erase(strokes)

    def clear(self) -> None:
        with self._edit():
            self.live.clear()

    def undo(self) -> None:
        with self._edit():
            self.live.undo()

    def redo(self) -> None:
        with self._edit():
            self.live.redo()

    def select(self, shown: Preview, symbol: Symbol | None) -> None:
        """Focus on a symbol of the preview that the writer saw, or with None on the latest again."""
        self._selection = Selection(shown.strokes_of(symbol)) if symbol else None
        self._wants_offers = False
        self._show()

    def pick(self, shown: Preview, text: str) -> None:
        """Pin the symbol in focus as `text`."""
        if shown.focus and (strokes := shown.strokes_of(shown.focus)).issubset(self.live.strokes):
            with self._edit(Selection(strokes, tuple(shown.candidates))):
                self.live.pin(strokes, text)

    def offer(self, is_wanted: bool) -> None:
        """Show the formula's other readings until the next edit, or put them away."""
        self._wants_offers = is_wanted
        self._show()

    def choose(self, shown: Preview, offer: Offer) -> None:
        """Take another reading, unless the ink has changed since it was offered."""
        if shown.draft is self.live.draft:
            with self._edit():
                self.live.choose(offer.pins)
        self.offer(False)

    def save(self) -> None:
        self._deliver_soon(None)

    def send(self) -> None:
        """Save, and send as well."""
        self._deliver_soon(self.link)

    def finish(self, timeout_s: float = 0.0) -> bool:
        """Wait until the preview is up to date and the disk has been tried; False if the time ran out."""
        return self._reader.finish(timeout_s) and self._keeper.finish(timeout_s)

    def close(self) -> list[Draft]:
        """Returns the ink that the disk would not take."""
        if not self._keeps_draft and self._delivered is not self.live.draft:
            self.save()
        self._reader.finish(CLOSING_S)
        self._reader.close()
        return self._keeper.close(CLOSING_S)

    @property
    def has_unstored_lessons(self) -> bool:
        return self._keeper.holds_lessons

    @property
    def messages(self) -> list[Message]:
        messages = [self.note] if self.note else []
        if self.preview.trouble:
            messages.append(Message(self.preview.trouble, Tone.TROUBLE))
        if trouble := self._keeper.trouble:
            messages.append(Message(f"Not on the disk yet: {trouble}", Tone.TROUBLE))
        if (saved := self._keeper.saved) and saved[0] is self.live.draft:
            messages.append(Message(f"Saved as {_shown(saved[1])}", Tone.DONE))
        return messages + self._link_messages()

    def _link_messages(self) -> list[Message]:
        if not self.link:
            return []
        status = self.link.status
        if status.waiting:
            waiting = "Waiting" if status.waiting == 1 else f"{status.waiting} formulas are waiting"
            return [Message(f"{waiting} for {status.trouble or self.link.port}", Tone.WAITING)]
        if self._sent is self.live.draft:
            return [Message(f"Sent to {self.link.port}", Tone.DONE)]
        return [Message(f"No link to {status.trouble}", Tone.WAITING)] if status.trouble else []

    def _restored(self, store: Store) -> Draft:
        try:
            return store.load_draft()
        except StoreError as error:
            self.note = Message(f"Starting afresh: {error}", Tone.TROUBLE)
            return Draft()

    @contextmanager
    def _edit(self, selection: Selection | None = None) -> Iterator[None]:
        before = self.live.draft
        yield
        if self.live.draft is not before:
            self.note, self._selection, self._wants_offers = None, selection, False
            self._learn_from(before)
            if self._keeps_draft:
                self._keeper.keep(self.live.draft)
            self._show()

    def _learn_from(self, before: Draft) -> None:
        try:
            if self._learner:
                self._learner.follow(before, self.live.draft, self._keeper.change_profile)
        except InkError as error:
            self.note = Message(f"Corrected, but not learned: {error}", Tone.WAITING)

    def _on_the_formulas_clock(self, stroke: Stroke) -> Stroke:
        """Pen, mouse and a restored draft each have their own clock. One that is behind is set forward."""
        last_times = self.live.strokes[-1].times if self.live.strokes else None
        if last_times is None or stroke.times is None:
            self._clock_shift_ms = 0.0
            return stroke
        if stroke.times[-1] + self._clock_shift_ms < last_times[0]:
            self._clock_shift_ms = last_times[-1] + LONG_PAUSE_MS - stroke.times[0]
        return replace(stroke, times=stroke.times + self._clock_shift_ms)

    def _show(self) -> None:
        self._reader.submit(
            partial(self._make_preview, self.live.draft, self._selection, self._wants_offers), key="preview"
        )

    def _deliver_soon(self, link: PlainLink | None) -> None:
        if self.live.strokes:
            self._delivered = self.live.draft
            self._reader.submit(partial(self._deliver, self.live.draft, link))

    # The rest runs on the reader's thread, which alone uses the engine.

    def _make_preview(self, draft: Draft, selection: Selection | None, with_offers: bool) -> None:
        try:
            self.preview = preview_of(draft, self.live.engine, selection, with_offers)
        except Exception as error:
            self.preview = Preview(draft, trouble=f"This ink cannot be read ({error!r}). It can still be saved.")

    def _deliver(self, draft: Draft, link: PlainLink | None) -> None:
        try:
            mathml = Formula(draft.read(self.live.engine)).mathml
        except Exception as error:
            self.note = Message(f"There is no MathML to save or send, only the ink: {error!r}", Tone.TROUBLE)
            self._keeper.save(draft, None)
            return
        self._keeper.save(draft, mathml)
        if link:
            try:
                link.send(mathml)
                self._sent = draft
            except LinkError as error:
                self.note = Message(f"Not sent: {error}", Tone.TROUBLE)


def _load_font() -> None:
    """Ahead of the first stroke, which would otherwise wait for it."""
    typeset([Node(Symbol("x"))])


def _shown(path: Path) -> str:
    text = f"~/{path.relative_to(Path.home())}" if path.is_relative_to(Path.home()) else str(path)
    return text if len(text) <= LONGEST_SHOWN_PATH else path.name
