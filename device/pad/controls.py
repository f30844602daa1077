"""Takes the samples of pen, eraser, finger and mouse to the board, a button, a candidate, an offer or the formula."""

from collections.abc import Callable
from typing import NamedTuple

from ..pen.events import Phase, Sample, Tool
from .arrangement import Action, arrange
from .board import Board
from .geometry import Point, holds, inset
from .preview import Offer, Preview
from .replay import Replay
from .session import Message, Session, Tone

TAP_REACH = 16

Target = Action | str | Offer
"""A button, the text of a candidate, or another reading."""


class Cursor(NamedTuple):
    at: Point
    erases: bool


class Controls:
    def __init__(self, session: Session, size: Point, replay: Replay | None = None) -> None:
        self.session = session
        self.board = Board(session, replay.extent if replay else None)
        self.shown = Preview()
        """The preview on the screen. Taps refer to it, even if a newer one is ready."""
        self.is_erasing = False
        self.cursor: Cursor | None = None
        self.hovered: Target | None = None
        self.pressed: dict[int, Target] = {}
        self._replay = replay
        self._on_board: set[int] = set()
        self._on_formula: set[int] = set()
        self._commands: dict[Action, Callable[[], None]] = {
            Action.UNDO: session.undo,
            Action.REDO: session.redo,
            Action.ERASE: self._toggle_eraser,
            Action.CLEAR: session.clear,
            Action.SAVE: session.save,
            Action.SEND: self._send,
            Action.READINGS: lambda: session.offer(self.shown.offers is None),
        }
        self.resize(size)

    def resize(self, size: Point) -> None:
        self.arrangement = arrange(*size)
        self.board.fit(self.arrangement.board, self.arrangement.unit)

    def catch_up(self) -> None:
        """Take the newest preview, unless the symbols would change under a tap."""
        if not self.pressed and not self._on_formula:
            self.shown = self.session.preview

    def can(self, action: Action) -> bool:
        if action is Action.READINGS:
            return self.shown.has_alternatives or self.shown.offers is not None
        live = self.session.live
        return {Action.UNDO: live.can_undo, Action.REDO: live.can_redo}.get(action, bool(live.strokes))

    def act(self, action: Action) -> None:
        if action is not Action.READINGS and self.shown.offers is not None:
            self.session.offer(False)  # They cover the board, where the outcome shows.
        if self.can(action):
            self._commands[action]()
        self.is_erasing &= self.can(Action.ERASE)

    def from_pen(self, sample: Sample) -> None:
        if not self._replay:
            self.from_screen(sample)
        elif not (sample.tool is Tool.FINGER and self._replay.ignores_fingers):
            ink_point = self._replay.ink_point(sample)
            self._follow(sample, self.board.viewport.place(ink_point))
            if sample.phase not in (Phase.HOVER, Phase.LEAVE):
                self.board.touch(sample, ink_point, erases=sample.tool is Tool.ERASER, replay=self._replay)

    def from_screen(self, sample: Sample) -> None:
        """A contact belongs to the part on which it began. A tap acts when it lifts, if it is still there."""
        screen, contact = self.arrangement.screen, sample.contact
        at = sample.x * screen.width, sample.y * screen.height
        self._follow(sample, at)
        target = self._target_at(at)
        self.hovered = target if sample.phase is Phase.HOVER else None
        if sample.phase is Phase.DOWN:
            if self._is_on_board(at):
                self._on_board.add(contact)
            elif holds(self.arrangement.formula, at):
                self._on_formula.add(contact)
            elif target:
                self.pressed[contact] = target
        if contact in self._on_board:
            self.board.touch(sample, self.board.viewport.source_of(at), erases=self._erases(sample))
        if sample.phase is Phase.UP:
            self._tap(contact, at, target)
        if sample.phase in (Phase.UP, Phase.CANCEL):
            self._on_board.discard(contact)
            self._on_formula.discard(contact)
            self.pressed.pop(contact, None)
            self.is_erasing &= self.can(Action.ERASE)

    def _is_on_board(self, at: Point) -> bool:
        return self.shown.offers is None and holds(self.arrangement.board, at)

    def _erases(self, sample: Sample) -> bool:
        return self.is_erasing or sample.tool is Tool.ERASER

    def _follow(self, sample: Sample, at: Point) -> None:
        erases = self._erases(sample) and self._is_on_board(at)
        is_shown = sample.phase is Phase.HOVER or (erases and sample.phase in (Phase.DOWN, Phase.MOVE))
        self.cursor = Cursor(at, erases) if is_shown else None

    def _target_at(self, at: Point) -> Target | None:
        if (offers := self.shown.offers) is not None and holds(self.arrangement.sheet, at):
            cells = self.arrangement.offer_cells([offer.formula for offer in offers])
            under = (offer for offer, cell in zip(offers, cells, strict=True) if holds(cell, at))
            return next(under, Action.READINGS)  # A tap beside them puts them away.
        cells = self.arrangement.candidate_cells(len(self.shown.candidates))
        for text, cell in zip(self.shown.candidates, cells, strict=False):
            if holds(cell._replace(top=self.arrangement.candidates.top, bottom=self.arrangement.candidates.bottom), at):
                return text
        slack = 3 * self.arrangement.unit
        return next((action for action, box in self.arrangement.buttons.items() if holds(inset(box, -slack), at)), None)

    def _tap(self, contact: int, at: Point, target: Target | None) -> None:
        if contact in self._on_formula and self.shown.formula:
            viewport = self.arrangement.formula_viewport(self.shown.formula)
            reach = TAP_REACH * self.arrangement.unit / viewport.scale
            self.session.select(self.shown, self.shown.formula.symbol_at(*viewport.source_of(at), reach))
        elif target and self.pressed.get(contact) == target:
            if isinstance(target, Action):
                self.act(target)
            elif isinstance(target, Offer):
                self.session.choose(self.shown, target)
            else:
                self.session.pick(self.shown, target)

    def _toggle_eraser(self) -> None:
        self.is_erasing = not self.is_erasing

    def _send(self) -> None:
        self.session.send()
        if not self.session.link:
            self.session.note = Message("To send as well, start nibmath with --link plain:PORT", Tone.PLAIN)
