"""A recognized formula, in each form that it can leave in."""

from collections.abc import Sequence
from functools import cached_property

from ..analysis.engine import Pin, Reading
from ..analysis.layout import Row, Symbol, symbols_of
from ..analysis.phrases import Phrase, phrase_of
from ..analysis.pins import with_pins
from .latex import latex_of
from .mathml import presentation_mathml


class Forms:
    """The forms of one layout. Each is worked out when it is first asked for."""

    def __init__(self, row: Row, pins: Sequence[Pin] = ()) -> None:
        self.row = row
        self.pins = tuple(pins)
        """The pins that it was read around. An alternative has those too, and the ones for what it changes."""
        self.content: str | None = None
        """Content MathML. It needs a meaning tree, which nothing builds yet."""

    @cached_property
    def _phrase(self) -> Phrase:
        return phrase_of(self.row)

    @cached_property
    def mathml(self) -> str:
        """Presentation MathML, on one line."""
        return presentation_mathml(self._phrase)

    @cached_property
    def latex(self) -> str:
        return latex_of(self._phrase)

    @cached_property
    def symbols(self) -> list[Symbol]:
        """Every symbol, in preorder."""
        return list(symbols_of(self.row))

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self.latex}>"


class Formula(Forms):
    """The best reading of some ink."""

    def __init__(self, reading: Reading, pins: Sequence[Pin] = ()) -> None:
        super().__init__(reading.row, pins)
        self.confidence: float = reading.confidence
        self._alternatives = reading.alternatives

    @cached_property
    def alternatives(self) -> list[Forms]:
        """Other readings that look different, likeliest first."""
        distinct: dict[str, Forms] = {self.latex: self}
        for row, pins in self._alternatives():
            forms = Forms(row, with_pins(self.pins, pins))
            distinct.setdefault(forms.latex, forms)
        return list(distinct.values())[1:]
