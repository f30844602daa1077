"""Made-up formulas, for the notation and the symbols that real text has too little of."""

from collections.abc import Sequence
from random import choice, choices, randint, random

from ...analysis.layout import Node, Place, Row, Symbol, Table
from ...recognizer.alphabet import ACCENTS, BAR, GLYPHS, ROOT, Role

_DIGITS, _LATIN = "0123456789", "abcdefghijklmnopqrstuvwxyz"
_FAMILIAR = _DIGITS * 2 + _LATIN + _LATIN.upper() + "αβγδεϵθλμπσφψωΓΔΣΦΨΩ∞∂∇"


def _of_role(*roles: Role) -> list[str]:
    # A Greek capital that looks Latin would only repeat its twin.
    return [text for text, glyph in GLYPHS.items() if glyph.role in roles and "mathrm" not in glyph.latex]


_OPERANDS = _of_role(Role.DIGIT, Role.LETTER)
_JOINERS = _of_role(Role.OPERATOR, Role.RELATION, Role.PUNCTUATION)
_PREFIXES = _of_role(Role.BIG_OPERATOR, Role.FUNCTION)
_POSTFIXES = _of_role(Role.POSTFIX)
_PAIRS = [*zip(_of_role(Role.OPEN), _of_role(Role.CLOSE), strict=True), ("|", "|"), ("‖", "‖"), ("(", ")"), ("[", ")")]


def _plain(texts: Sequence[str]) -> Row:
    return [Node(Symbol(text)) for text in texts]


def random_row(terms: int, depth: int = 0) -> Row:
    """Well-formed nonsense over the whole alphabet, so that no symbol is known by its context alone."""
    row = _term(depth)
    for _ in range(terms - 1):
        if random() < 0.55:
            row += _plain([choice(_JOINERS if random() < 0.45 else "+−=×÷±<>≤≥≠,:;/→∈⊂∪∩")])
        row += _term(depth)
    return row


def _term(depth: int) -> Row:
    def inner(most: int = 2) -> Row:
        return random_row(randint(1, most), depth + 1)

    dice = random() * (1 + depth) ** 1.5
    if dice < 0.08:
        return [Node(Symbol(BAR), {Place.ABOVE: inner(3), Place.BELOW: inner(3)})]
    if dice < 0.12:
        index = {Place.ABOVE: _plain(choice("3345nkm"))} if random() < 0.3 else {}
        return [Node(Symbol(ROOT), {Place.INSIDE: inner(3), **index})]
    if dice < 0.19:
        opening, closing = choice(_PAIRS)
        return [*_plain(opening), *inner(3), *_plain(closing)]
    if dice < 0.24:
        text = choice(_PREFIXES)
        places = (
            (Place.SUB, Place.SUP) if text in ("∫", "∮", "sin", "cos", "tan", "log") else (Place.BELOW, Place.ABOVE)
        )
        return [Node(Symbol(text), {place: inner() for place in places[: randint(0, 2 - (len(text) > 1))]}), *inner(1)]
    node = Node(Symbol(choice(_OPERANDS if random() < 0.3 else _FAMILIAR)))
    if dice < 0.3:
        mark = choice(list(ACCENTS))
        covered: Row = _plain(choices(_LATIN.upper(), k=2)) if mark in "−→" and random() < 0.25 else [node]
        node = Node(Symbol(mark), {Place.BELOW: covered})
    node.attached |= {place: inner() for place in (Place.SUB, Place.SUP) if random() < 0.13 / (1 + depth) ** 2}
    return [node, *_plain(choice(_POSTFIXES) if random() < 0.05 else "")]


def _entry(style: float) -> Row:
    if random() < 0.08:
        return _term(0 if random() < 0.5 else 1)
    sign = "−" * (random() < 0.17)
    if style < 0.55:
        return _plain(sign + "".join(choices("001123456789", k=choice((1, 1, 1, 1, 2, 2, 3)))))
    if style < 0.68:
        return [Node(Symbol(choice("aabx")), {Place.SUB: _plain(choices("123nm", k=randint(1, 2)))})]
    if style < 0.85:
        return _plain(sign + choice(("", "", "2", "3")) + choice(_LATIN + "01λ"))
    return _plain(choice(([choice("123ax"), choice("+−"), choice("1λby")], [choice(("sin", "cos")), "θ"], "0", "1")))


def matrix_row(most: int) -> Row:
    """A matrix, determinant or vector with up to `most` rows and columns."""
    height, width, style = randint(1, most), randint(1, most), random()
    if random() < 0.4 or height * width == 1:
        height, width = (2, 1) if random() < 0.3 else (max(height, 2),) * 2
    opening, closing = choice(("()", "()", "[]", "[]", "||") if height > 1 else ("()", "[]"))
    cells = [[_entry(style) for _ in range(width)] for _ in range(height)]
    return [*_plain(opening), Table(cells), *_plain(closing)]


def table_row(short_rows: Sequence[Row]) -> Row:
    """A matrix, determinant, vector, binomial, cases, a system or several lines, some made of `short_rows`."""

    def fresh(row: Row) -> Row:
        return [
            Node(Symbol(n.symbol.text), {p: fresh(r) for p, r in n.attached.items()})
            for n in row
            if isinstance(n, Node)
        ]

    def lines() -> Table:
        return Table([[fresh(choice(short_rows))] for _ in range(choice((2, 2, 3)))])

    dice = random()
    if dice < 0.13:
        return [lines()]
    if dice < 0.22:
        return [*_plain("{"), lines()]
    if dice < 0.32:
        conditions = (_plain(choice("xxnt") + choice("<>≤≥=≠") + choice(_DIGITS)) for _ in range(choice((2, 2, 3))))
        cases = [[random_row(randint(1, 2), 1) + _plain("," * (random() < 0.3)), when] for when in conditions]
        return [*_plain(choice(("f(x)={", "y={", "|x|={", "{"))), Table(cases)]
    if dice < 0.5:
        return matrix_row(2) + _plain(choice(("", "+", "=", "⋅", "×"))) + matrix_row(3 if random() < 0.3 else 2)
    before = [*random_row(1, 1), *_plain(choice(("=", "=", "")))] if random() < 0.4 else []
    return before + matrix_row(4) + (_plain("=") + random_row(randint(1, 2), 1) if random() < 0.2 else [])
