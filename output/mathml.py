"""Presentation MathML, by a preorder walk of the phrase tree."""

from typing import assert_never
from xml.etree.ElementTree import Element, SubElement, tostring

from ..analysis.phrases import (
    Accented,
    Fenced,
    Fraction,
    Grid,
    Group,
    Phrase,
    Root,
    Scripted,
    is_infix_bar,
    role_of,
)
from ..analysis.tokens import Kind, Token, printable
from ..recognizer.alphabet import BAR, Role

NAMESPACE = "http://www.w3.org/1998/Math/MathML"

_TAGS = {Kind.NUMBER: "mn", Kind.IDENTIFIER: "mi", Kind.FUNCTION: "mi", Kind.TEXT: "mtext"}
_SCRIPT_TAGS = {False: ("msub", "msup", "msubsup"), True: ("munder", "mover", "munderover")}
_ACCENT_MARKS = {BAR: "¯", "^": "^", ".": "˙", "→": "→", "∼": "~"}
_SPELLINGS = {"′′": "″", "′′′": "‴"}
_PREFIXES = frozenset("+−±∓¬∀∃∄∠#")


def presentation_mathml(phrase: Phrase) -> str:
    """One line, with the namespace, in MathML Core's elements and with characters for entities."""
    math = Element("math", xmlns=NAMESPACE, display="block")
    _write(math, phrase)
    return tostring(math, encoding="unicode", short_empty_elements=False)


def _write(parent: Element, phrase: Phrase) -> None:
    match phrase:
        case Token():
            _token(parent, phrase)
        case Group(items):
            _row(SubElement(parent, "mrow"), items)
        case Fenced(opener, body, closer):
            row = SubElement(parent, "mrow")
            _bracket(row, opener, "prefix")
            _write(row, body)
            _bracket(row, closer, "postfix")
        case Fraction(_, numerator, denominator):
            _schema(parent, "mfrac", numerator, denominator)
        case Root(_, radicand, index):
            _schema(parent, "msqrt" if index is None else "mroot", radicand, index)
        case Accented(mark, base):
            over = _schema(parent, "mover", base)
            over.set("accent", "true")
            _token(over, mark).text = _ACCENT_MARKS[mark.text]
        case Scripted(base, lower, upper, stacked):
            tag = _SCRIPT_TAGS[stacked][0 if upper is None else 1 if lower is None else 2]
            _schema(parent, tag, base, lower, upper)
        case Grid():
            _table(parent, phrase)
        case _:
            assert_never(phrase)


def _schema(parent: Element, tag: str, *parts: Phrase | None) -> Element:
    element = SubElement(parent, tag)
    for part in parts:
        if part is not None:
            _write(element, part)
    return element


def _row(row: Element, items: tuple[Phrase, ...]) -> None:
    # LibreOffice shows an error mark where an operator lacks an operand, so each gets an empty one.
    if items and _needs_operand(items[0]) and not (isinstance(items[0], Token) and items[0].text in _PREFIXES):
        SubElement(row, "mrow")
    for index, item in enumerate(items):
        _write(row, item)
        if is_infix_bar(items, index):
            row[-1].attrib.clear()
            row[-1].text = "∣" if row[-1].text == "|" else "∥"
    if items and _needs_operand(items[-1]):
        SubElement(row, "mrow")


def _token(parent: Element, token: Token) -> Element:
    element = SubElement(parent, _TAGS.get(token.kind, "mo"))
    element.text = printable(token.text) if token.kind is Kind.TEXT else _SPELLINGS.get(token.text, token.text)
    if token.kind is Kind.IDENTIFIER and not token.is_italic:
        element.set("mathvariant", "normal")
    elif token.role in (Role.OPEN, Role.CLOSE):
        element.set("stretchy", "false")
    return element


def _bracket(row: Element, bracket: Token | None, form: str) -> None:
    if bracket is not None:
        _token(row, bracket).attrib = {"fence": "true", "form": form, "stretchy": "true"}


def _table(parent: Element, grid: Grid) -> None:
    table = SubElement(parent, "mtable", {"columnalign": "left"} if grid.flush_left else {})
    for cells in grid.cells:
        line = SubElement(table, "mtr")
        for cell in cells:
            _schema(line, "mtd", cell)


def _needs_operand(phrase: Phrase) -> bool:
    return role_of(phrase) in (Role.OPERATOR, Role.RELATION)
