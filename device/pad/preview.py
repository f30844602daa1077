"""What the pad shows of one state of the ink: the typeset formula, a symbol's candidates, and other readings."""

from dataclasses import dataclass, field
from functools import lru_cache

from ...analysis.engine import Engine, Pin, Reading
from ...analysis.layout import Node, Symbol, symbols_of
from ...analysis.live import Draft
from ...output.formula import Forms
from ...output.typeset import Typeset, typeset
from ...recognizer.ink import Stroke


@dataclass(frozen=True)
class Selection:
    strokes: frozenset[Stroke]
    candidates: tuple[str, ...] = ()
    """As first offered, so that they keep their places while the writer tries them."""


@dataclass(frozen=True, eq=False)
class Offer:
    """Another reading of the whole formula."""

    formula: Typeset
    pins: tuple[Pin, ...]

    def changes(self, symbol: Symbol) -> bool:
        return any(pin.strokes == symbol.strokes for pin in self.pins)


@dataclass(frozen=True, eq=False)
class Preview:
    draft: Draft = field(default_factory=Draft)
    formula: Typeset | None = None
    focus: Symbol | None = None
    """The selected symbol, or else the latest."""
    is_selected: bool = False
    candidates: dict[str, Typeset] = field(default_factory=dict)
    has_alternatives: bool = False
    offers: tuple[Offer, ...] | None = None
    """None unless the writer has asked for them."""
    trouble: str | None = None

    def strokes_of(self, symbol: Symbol) -> frozenset[Stroke]:
        return frozenset(self.draft.strokes[index] for index in symbol.strokes)


def preview_of(draft: Draft, engine: Engine, selection: Selection | None, with_offers: bool) -> Preview:
    if not draft.strokes:
        return Preview(draft)
    reading = draft.read(engine)
    symbol_of = {draft.strokes[index]: symbol for symbol in symbols_of(reading.row) for index in symbol.strokes}
    selected = [stroke for stroke in draft.strokes if selection and stroke in selection.strokes]
    focus = symbol_of[(selected or draft.strokes)[-1]]
    texts = (
        selection.candidates if selection and focus.text in selection.candidates else focus.candidates or (focus.text,)
    )
    candidates = {text: _typeset_alone(text) for text in texts}
    offers = _offers(draft, engine, reading) if with_offers else None
    return Preview(draft, typeset(reading.row), focus, bool(selected), candidates, bool(reading.alternatives()), offers)


def _offers(draft: Draft, engine: Engine, reading: Reading) -> tuple[Offer, ...]:
    """The rest of a formula is read again around new pins, so each offer shows what its tap will really give."""
    seen, offers = {Forms(reading.row).latex}, []
    for alternative in reading.alternatives():
        outcome = Forms(draft.pinned(alternative.pins).read(engine).row)
        if outcome.latex not in seen:
            seen.add(outcome.latex)
            offers.append(Offer(typeset(outcome.row), alternative.pins))
    return tuple(offers)


@lru_cache(maxsize=1024)
def _typeset_alone(text: str) -> Typeset:
    return typeset([Node(Symbol(text))])
