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
        for item in _with_primes_raised(items):
            if isinstance(item, Table):
                fenced = parent >= 0 and glyph_of(nodes[parent].symbol.text).role in (Role.OPEN, Role.FENCE)
                add_table(item, parent, Link.INSIDE if fenced else link)
                continue
            nodes.append(item)
            parents.append(parent)
            links.append(link)
            parent, link = len(nodes) - 1, Link.RIGHT
            for place, inner in item.attached.items():
                add_row(inner, parent, Link[place.name])
        return parent

    def add_table(table: Table, parent: int, link: Link) -> None:
        for line in table.cells:
            head = len(nodes)
            for cell in line:
                parent, link = add_row(cell, parent, link), Link.NEXT_CELL
            parent, link = head, Link.NEXT_LINE

    add_row(row, -1, Link.RIGHT)
    return nodes, parents, links


def _with_primes_raised(row: Row) -> Row:
    """Primes and degree signs as superscripts, so that the link is the same whether a mark is a prime or a 1."""
    items: Row = []
    for item in row:
        base = items[-1] if items else None
        if isinstance(item, Node) and isinstance(base, Node) and _is_raised(item) and not _is_raised(base):
            above = [*base.attached.get(Place.SUP, []), Node(item.symbol), *item.attached.get(Place.SUP, [])]
            attached = {place: base.attached.get(place, []) + item.attached.get(place, []) for place in Place}
            items[-1] = Node(base.symbol, {place: row for place, row in (attached | {Place.SUP: above}).items() if row})
        else:
            items.append(item)
    return items


def _is_raised(node: Node) -> bool:
    return node.symbol.text in "′°"


def symbol_boxes(ink: Floats, owners: Ints, count: int) -> tuple[Floats, Floats]:
    """The centre and the size of each symbol."""
    low, high = np.full((count, 2), np.inf), np.full((count, 2), -np.inf)
    across = np.ascontiguousarray(ink.transpose(0, 2, 1))
    np.minimum.at(low, owners, across.min(axis=2))
    np.maximum.at(high, owners, across.max(axis=2))
    return (low + high) / 2, high - low
