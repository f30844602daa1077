"""The elastic engine: group the strokes, name each group, build the tree, and let context have the last word."""

import math
from collections.abc import Sequence

import numpy as np

from ...recognizer.alphabet import BAR, ROOT
from ...recognizer.elastic.model import Model
from ...recognizer.elastic.proportions import writing_size
from ...recognizer.ink import Box, Floats, Stroke, check_formula_size
from ..engine import Pin, Reading
from ..layout import Node, Row, Symbol
from .context import Context, Seat, seats
from .evidence import Evidence
from .grouping import Group, Grouping
from .relations import table_judge
from .shapes import Shapes
from .structure import lay_out
from .tree import Item
from .twins import meant

_RIVALS = 5
_HOLDER_MARGIN = 5.0


class ElasticEngine:
    def __init__(self, model: Model, precision: str, allowed: frozenset[str], symbol_gap_ms: float) -> None:
        self._model = model
        self._symbol_gap_ms = symbol_gap_ms
        self._shapes = Shapes(model, precision, allowed)
        self._context = Context(model, self._shapes)
        self._joins = Evidence(model.arrays, "joins")
        self._groups = Evidence(model.arrays, "groups")
        self._judge = table_judge(model.arrays)

    def read(self, strokes: Sequence[Stroke], pins: Sequence[Pin] = ()) -> Reading:
        check_formula_size(strokes)
        if not strokes:
            return Reading([], 1.0)
        unit = writing_size([stroke.box for stroke in strokes])
        pinned = {pin.strokes: pin.text for pin in pins}
        groups = sorted([*pinned, *self._free_groups(strokes, pins, unit)])
        inks = [[strokes[index] for index in group] for group in groups]
        boxes = [Box.around(stroke.box for stroke in ink) for ink in inks]
        texts = [
            pinned.get(group) or self._shapes.likeliest(self._shapes.by_shape_and_size(ink, unit))
            for group, ink in zip(groups, inks, strict=True)
        ]
        row = lay_out(texts, boxes, self._model, self._judge)

        symbols = {}
        for item, seat, beside_base in seats(row):
            group, costs = groups[item.number], self._shapes.by_shape(inks[item.number], unit)
            if pinned.get(group):
                symbols[item.number] = Symbol(item.text, group, self._candidates(item.text, costs))
            else:
                symbols[item.number] = self._in_context(group, costs, item, seat, beside_base)

        settled = [symbols[number].text for number in range(len(groups))]
        if settled != texts:
            row = lay_out(settled, boxes, self._model, self._judge)
        return Reading(_finished(row, symbols), math.prod(symbol.confidence for symbol in symbols.values()))

    def _free_groups(self, strokes: Sequence[Stroke], pins: Sequence[Pin], unit: float) -> list[Group]:
        free = sorted(set(range(len(strokes))).difference(*(pin.strokes for pin in pins)))
        if not free:
            return []
        grouping = Grouping([strokes[index] for index in free], unit, self._shapes, self._joins)
        return [tuple(free[index] for index in group) for group in grouping.groups(self._groups, self._symbol_gap_ms)]

    def _in_context(self, group: Group, by_shape: Floats, item: Item, seat: Seat, beside_base: Seat | None) -> Symbol:
        costs = by_shape + self._context.costs(item, seat, beside_base)
        if item.text in (BAR, ROOT) and item.attached:
            # What it holds bears it out, however odd its size.
            costs[self._shapes.texts.index(item.text)] = costs.min() - _HOLDER_MARGIN
        text = self._shapes.likeliest(costs)
        if (twin := meant(text, item, seat, beside_base)) in self._shapes.allowed:
            text = twin
        confidence = 1 / float(np.exp(costs.min() - costs).sum())
        return Symbol(text, group, self._candidates(text, costs), confidence)

    def _candidates(self, text: str, costs: Floats) -> tuple[str, ...]:
        """The text, the runner-up, the text's twins, and then the rest."""
        rivals = [self._shapes.texts[n] for n in costs.argsort(kind="stable")[: _RIVALS + 1] if costs[n] < np.inf]
        return tuple(dict.fromkeys([text, *rivals[:2], *self._shapes.twins(text), *rivals]))


def _finished(row: list[Item], symbols: dict[int, Symbol]) -> Row:
    return [
        Node(symbols[item.number], {place: _finished(inner, symbols) for place, inner in item.attached.items()})
        for item in row
    ]
