import numpy as np
import pytest
from nibmath.analysis.layout import Place, Table
from nibmath.recognizer.elastic.model import shipped_model
from nibmath.recognizer.ink import Stroke

MARKS = {Place.INSIDE: "", Place.ABOVE: "↑", Place.BELOW: "↓", Place.SUB: "_", Place.SUP: "^"}


class Sheet:
    """Synthetic ink, composed from the learned drawings. A digit is 1 high, and a minus sign lies at y = 0."""

    def __init__(self):
        self.symbols = []
        self.x = 0.0

    def write(self, texts, x=None, y=0.0, size=1.0):
        self.x = self.x if x is None else x
        for text in texts:
            self.draw(*(xy * size + [self.x, y] for xy in shipped_model().drawing_of(text)))
            self.x = max(stroke.box.right for stroke in self.symbols[-1]) + 0.3 * size
        return self

    def sup(self, texts):
        return self.write(texts, self.x - 0.15, -0.7, 0.6)

    def sub(self, texts):
        return self.write(texts, self.x - 0.15, 0.55, 0.6)

    def draw(self, *lines):
        self.symbols.append([Stroke(np.array(line, dtype=float)) for line in lines])
        return self

    def bar(self, left, right, y=0.0):
        self.x = right + 0.35
        return self.draw([(left, y), (right, y)])

    def root(self, left, right):
        self.x = right + 0.35
        return self.draw([(left, -0.05), (left + 0.25, 0.55), (left + 0.45, -0.95), (right, -0.95)])

    @property
    def strokes(self):
        return [stroke for symbol in self.symbols for stroke in symbol]

    def timed(self, within, between):
        """The strokes, 200 ms each, with these pauses within a symbol and between symbols."""
        strokes, now = [], 0.0
        for symbol in self.symbols:
            for number, stroke in enumerate(symbol):
                now += within if number else between
                strokes.append(Stroke(stroke.xy, np.linspace(now, now + 200, len(stroke.xy))))
                now += 200
        return strokes


def _spelled(row):
    return "".join(
        "⟦" + ";".join("&".join(map(_spelled, line)) for line in node.cells) + "⟧"
        if isinstance(node, Table)
        else node.symbol.text
        + "".join(f"{MARKS[place]}{{{_spelled(node.attached[place])}}}" for place in Place if place in node.attached)
        for node in row
    )


@pytest.fixture(scope="session")
def sheet():
    return Sheet


@pytest.fixture(scope="session")
def spell():
    """A row as text: a fraction is −↑{1}↓{2}, and a table ⟦1&2;3&4⟧."""
    return _spelled


@pytest.fixture(scope="module")
def read(engine):
    return lambda strokes, pins=(): _spelled(engine.read(strokes, pins).row)
