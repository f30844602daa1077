"""A recognized formula, in each form that it can leave in."""

from functools import cached_property

from ..analysis.engine import Reading
from ..analysis.layout import Row, Symbol, symbols_of
from ..analysis.phrases import Phrase, phrase_of
from .latex import latex_of
from .mathml import presentation_mathml


class Formula:
    """The forms of one reading. Each is worked out when it is first asked for."""

    def __init__(self, reading: Reading) -> None:
        self.row: Row = reading.row
        self.confidence: float = reading.confidence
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
        return f"<Formula {self.latex}>"
