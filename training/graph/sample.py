"""One formula to train on, as arrays."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...analysis.layout import Node, Place, Row, Table
from ...kernels import resample
from ...recognizer.alphabet import Role, glyph_of
from ...recognizer.graph.features import STROKE_POINTS
from ...recognizer.graph.outputs import Link
from ...recognizer.ink import Floats, Stroke

Ints = NDArray[np.int64]


class Sample(NamedTuple):
    ink: Floats
    """[strokes, STROKE_POINTS, 2], in writing order."""
    owners: Ints
    """The symbol of each stroke."""
    texts: list[str]
    parents: list[int]
    """For each symbol; -1 for the first on the main line. A parent comes before its children."""
    links: list[int]


def resampled(strokes: Sequence[Stroke]) -> Floats:
    return np.stack([resample(stroke.xy, STROKE_POINTS) for stroke in strokes])


def linked_nodes(row: Row) -> tuple[list[Node], list[int], list[int]]:
    """The row's nodes in preorder, with each one's parent and link."""
    nodes: list[Node] = []
    parents: list[int] = []
    links: list[int] = []

    def add_row(items: Row, parent: int, link: Link) -> int:
        for item in items:
            if isinstance(item, Table):
                fenced = parent >= 0 and glyph_of(nodes[parent].symbol.text).role in (Role.OPEN, Role.FENCE)
                add_table(item, parent, Link.INSIDE if fenced else link)
                continue
            nodes.append(item)
            parents.append(parent)
            links.append(link)
            parent, link = len(nodes) - 1, Link.RIGHT
            for place, inner in item.attached.items():
                add_row(inner, parent, _LINKS[place])
        return parent

    def add_table(table: Table, parent: int, link: Link) -> None:
        for line in table.cells:
            head = len(nodes)
            for cell in line:
                parent, link = add_row(cell, parent, link), Link.NEXT_CELL
            parent, link = head, Link.NEXT_LINE

    add_row(row, -1, Link.RIGHT)
    return nodes, parents, links


def symbol_boxes(ink: Floats, owners: Ints, count: int) -> tuple[Floats, Floats]:
    """The centre and the size of each symbol."""
    low, high = np.full((count, 2), np.inf), np.full((count, 2), -np.inf)
    across = np.ascontiguousarray(ink.transpose(0, 2, 1))
    np.minimum.at(low, owners, across.min(axis=2))
    np.maximum.at(high, owners, across.max(axis=2))
    return (low + high) / 2, high - low


_LINKS = {place: Link[place.name] for place in Place}
