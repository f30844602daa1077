"""What the pad shows of one state of the ink: the typeset formula, the symbol in focus, and its candidates."""

from dataclasses import dataclass, field
from functools import lru_cache

from ...analysis.engine import Reading
from ...analysis.layout import Node, Symbol, symbols_of
from ...analysis.live import Draft
from ...output.typeset import Typeset, typeset
from ...recognizer.ink import Stroke


@dataclass(frozen=True)
class Selection:
    strokes: frozenset[Stroke]
    candidates: tuple[str, ...]
    """As first offered, so that they keep their places while the writer tries them."""


@dataclass(frozen=True, eq=False)
class Preview:
    draft: Draft = field(default_factory=Draft)
    formula: Typeset | None = None
    focus: Symbol | None = None
    """The selected symbol, or else the latest."""
    is_selected: bool = False
    candidates: dict[str, Typeset] = field(default_factory=dict)
    trouble: str | None = None

    def strokes_of(self, symbol: Symbol) -> frozenset[Stroke]:
        return frozenset(self.draft.strokes[index] for index in symbol.strokes)


def preview_of(draft: Draft, reading: Reading, selection: Selection | None) -> Preview:
    if not draft.strokes:
        return Preview(draft)
    symbol_of = {draft.strokes[index]: symbol for symbol in symbols_of(reading.row) for index in symbol.strokes}
    selected = [stroke for stroke in draft.strokes if selection and stroke in selection.strokes]
    focus = symbol_of[(selected or draft.strokes)[-1]]
    texts = selection.candidates if selection and focus.text in selection.candidates else focus.candidates
    candidates = {text: _typeset_alone(text) for text in texts or (focus.text,)}
    return Preview(draft, typeset(reading.row), focus, bool(selected), candidates)


@lru_cache(maxsize=1024)
def _typeset_alone(text: str) -> Typeset:
    return typeset([Node(Symbol(text))])
