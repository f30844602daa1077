"""The corpora's presentation MathML as layout rows."""

from collections.abc import Callable

from lxml import etree

from ..analysis.layout import Node, Place, Row, Symbol, Table
from ..recognizer.alphabet import ACCENTS, BAR, ROOT, Role, glyph_of

SymbolsFor = Callable[[etree._Element, str], list[Symbol]]
"""Gives the symbols that an element draws, from the element and its text."""

_SCRIPTS = {
    "msub": [Place.SUB],
    "msup": [Place.SUP],
    "msubsup": [Place.SUB, Place.SUP],
    "munder": [Place.BELOW],
    "mover": [Place.ABOVE],
    "munderover": [Place.BELOW, Place.ABOVE],
}
_AS_LIMIT = {Place.SUB: Place.BELOW, Place.SUP: Place.ABOVE}
_AS_SCRIPT = {limit: script for script, limit in _AS_LIMIT.items()}


class UnusableTruthError(ValueError):
    """MathML that no layout tree can stand for."""


def row_from_mathml(element: etree._Element, symbols_for: SymbolsFor) -> Row:
    """One tree for each look: primes stand on the row, sums have limits, and all else has scripts."""
    name = etree.QName(element).localname
    if name in ("mi", "mn", "mo", "mtext"):
        return [Node(symbol) for symbol in symbols_for(element, element.text or "")]
    if name == "mtable":
        return _table([[_joined(cell, symbols_for) for cell in line] for line in element])
    if name in ("math", "mrow", "mstyle", "mspace", "mpadded"):
        return _joined(element, symbols_for)
    if name == "msqrt":
        return _holding(symbols_for(element, ROOT), [Place.INSIDE], [_joined(element, symbols_for)])
    parts = [row_from_mathml(child, symbols_for) for child in element.iterchildren(etree.Element)]
    if name == "mroot":
        return _holding(symbols_for(element, ROOT), [Place.INSIDE, Place.ABOVE], parts)
    if name == "mfrac" and element.get("linethickness") == "0":
        return _table([[part] for part in parts])
    if name == "mfrac":
        return _holding(symbols_for(element, BAR), [Place.ABOVE, Place.BELOW], parts)
    if name not in _SCRIPTS or len(parts) != len(_SCRIPTS[name]) + 1:
        raise UnusableTruthError(f"<{name}> with {len(parts)} children")
    if name == "mover" and len(parts[1]) == 1 and isinstance(mark := parts[1][0], Node) and mark.symbol.text in ACCENTS:
        return _holding([mark.symbol], [Place.BELOW], parts[:1])
    return _scripted(parts[0], _SCRIPTS[name], parts[1:])


def _joined(element: etree._Element, symbols_for: SymbolsFor) -> Row:
    return [item for child in element.iterchildren(etree.Element) for item in row_from_mathml(child, symbols_for)]


def _table(cells: list[list[Row]]) -> Row:
    lines = [filled for line in cells if (filled := [cell for cell in line if cell])]
    if sum(map(len, lines)) > 1:
        return [Table(lines)]
    return lines[0][0] if lines else []


def _holding(symbols: list[Symbol], places: list[Place], rows: list[Row]) -> Row:
    if len(symbols) != 1 or len(rows) != len(places) or not all(rows):
        raise UnusableTruthError("a fraction, root or accent lacks a part")
    return [Node(symbols[0], dict(zip(places, rows, strict=True)))]


def _scripted(row: Row, places: list[Place], scripts: list[Row]) -> Row:
    if not row or not isinstance(base := row[-1], Node):
        raise UnusableTruthError("a script has no base")
    text = base.symbol.text
    takes_limits = text == "lim" or (glyph_of(text).role is Role.BIG_OPERATOR and text not in "∫∮")
    for place, script in zip(places, scripts, strict=True):
        if place is Place.SUP and all(isinstance(item, Node) and item.symbol.text in "′°" for item in script):
            row = row + script
        elif script:
            base.attached.setdefault((_AS_LIMIT if takes_limits else _AS_SCRIPT).get(place, place), []).extend(script)
    return row
