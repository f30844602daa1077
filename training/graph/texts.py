"""Typeset formulas, as layout rows of a size that people write by hand."""

import json
import random
import unicodedata
from collections.abc import Iterator
from contextlib import suppress
from itertools import accumulate
from pathlib import Path

from latex2mathml.converter import convert
from lxml import etree

from ...analysis.layout import Node, Row, Symbol, Table, symbols_of
from ...recognizer.alphabet import GLYPHS, Role, glyph_of
from ...recognizer.labels import text_of
from ..mathml_rows import UnusableTruthError, row_from_mathml

MOST_SYMBOLS = 32
_WRITTEN_AS_ONE = {text: text for text, glyph in GLYPHS.items() if glyph.role is Role.FUNCTION} | {
    "...": "…",
    "⋅⋅⋅": "⋯",
}
_DEPTH = {Role.OPEN: 1, Role.CLOSE: -1}


def textbook_rows(corpora: Path) -> list[Row]:
    lines = (line for path in sorted(corpora.glob("texts/openstax-*.jsonl")) for line in path.read_bytes().splitlines())
    return [piece for line in lines for piece in _pieces(json.loads(line)["mathml"])]


def paper_rows(corpora: Path) -> list[Row]:
    rows: list[Row] = []
    for line in (corpora / "texts/arxiv-formulas.txt").read_text(encoding="utf-8").splitlines():
        with suppress(Exception):  # the converter's errors have no common base
            rows += _pieces(convert(line.replace(r"\operatorname*", r"\mathrm").replace(r"\operatorname", r"\mathrm")))
    return rows


def _symbols(element: etree._Element, text: str) -> list[Symbol]:
    if element.tag == "mtext" and sum(map(str.isalpha, text)) > 3:
        raise UnusableTruthError("prose")
    characters = [c for c in text.replace("″", "′′") if unicodedata.category(c)[0] not in "CZ"]
    texts = [text_of(c) or text_of(unicodedata.normalize("NFKC", c)) for c in characters]
    if None in texts or "\\" in text:
        raise UnusableTruthError(f"{text} is not in the alphabet")
    return [Symbol(_WRITTEN_AS_ONE[text])] if text in _WRITTEN_AS_ONE else [Symbol(t) for t in texts if t]


def _tidied(row: Row) -> list[Node]:
    """The row as it is written by hand: `sin` is one symbol, and so is an ellipsis."""
    nodes: list[Node] = []
    for item in row:
        if isinstance(item, Table):
            raise UnusableTruthError("tables are composed afresh")
        nodes.append(Node(item.symbol, {place: [*_tidied(inner)] for place, inner in item.attached.items()}))
        joined = _WRITTEN_AS_ONE.get("".join(node.symbol.text for node in nodes[-3:]))
        if joined and not any(node.attached for node in nodes[-3:-1]):
            nodes[-3:] = [Node(Symbol(joined), nodes[-1].attached)]
    return nodes


def _pieces(mathml: str) -> Iterator[Row]:
    """The formula if it is short, and else runs of its terms."""
    try:
        nodes = _tidied(row_from_mathml(etree.fromstring(mathml), _symbols))
    except UnusableTruthError:
        return
    while nodes and nodes[-1].symbol.text in ".,;":
        nodes.pop()
    sizes = [0, *accumulate(len(list(symbols_of([node]))) for node in nodes)]
    roles = [glyph_of(node.symbol.text).role for node in nodes]
    depths = accumulate(_DEPTH.get(role, 0) for role in roles)
    cuts = [
        index
        for index, (node, depth) in enumerate(zip(nodes, depths, strict=True))
        if depth == 0 and not node.attached and (roles[index] is Role.RELATION or node.symbol.text in "+−,")
    ]
    start, chance = 0, random.Random(mathml)
    while start < len(nodes):
        ends = [end for end in (*cuts, len(nodes)) if end > start]
        room = chance.randint(MOST_SYMBOLS // 2, MOST_SYMBOLS)
        end = max((end for end in ends if sizes[end] - sizes[start] <= room), default=ends[0])
        if sizes[end] - sizes[start] <= MOST_SYMBOLS:
            yield [*nodes[start:end]]
        start = end + 1
