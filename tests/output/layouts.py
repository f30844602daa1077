"""Layout trees for tests: a short notation, and random trees."""

import re
from itertools import count

from hypothesis import strategies as st
from nibmath.analysis.engine import Reading
from nibmath.analysis.layout import MAX_NESTING, Node, Place, Symbol, Table
from nibmath.output.formula import Formula
from nibmath.recognizer.alphabet import GLYPHS


def row(notation):
    """Each character is a symbol, and so is `sin`. x«sup 2» attaches a row, and «table a&b¶c&d» is a table."""
    pieces = iter(re.findall(r"«\w+ ?|`[^`]*`|.", notation))
    strokes = count()

    def lines():
        cells = [[[]]]
        for piece in pieces:
            if piece == "»":
                break
            if piece == "¶":
                cells.append([[]])
            elif piece == "&":
                cells[-1].append([])
            elif piece.startswith("«table"):
                cells[-1][-1].append(Table(lines()))
            elif piece.startswith("«"):
                cells[-1][-1][-1].attached[Place(piece[1:].strip())] = lines()[0][0]
            else:
                cells[-1][-1].append(Node(Symbol(piece.strip("`"), (next(strokes),))))
        return cells

    return lines()[0][0]


def formula(layout):
    return Formula(Reading(row(layout) if isinstance(layout, str) else layout, 1.0))


def random_rows(texts):
    def rows(items, least=0):
        return st.lists(items, min_size=least, max_size=7)

    def grow(items):
        attached = st.dictionaries(st.sampled_from(Place), rows(items, 1), max_size=5)
        tables = st.builds(Table, st.lists(st.lists(rows(items), max_size=3), max_size=3))
        return st.one_of(st.builds(Node, symbols, attached), st.builds(Node, symbols, attached), items, tables)

    symbols = st.builds(Symbol, texts, st.tuples(st.integers(0, 10**6)))
    return st.lists(st.recursive(st.builds(Node, symbols), grow, max_leaves=8), max_size=10)


# The symbols that grouping turns on come up far more often than their share of the alphabet.
KNOWN = st.one_of(st.sampled_from("012.,()[]{}|′°−√^→=∑∫fdxhln"), st.sampled_from(sorted(GLYPHS)))
ANY = st.one_of(KNOWN, KNOWN, st.text(st.characters(), min_size=1, max_size=4))

# Each is as large or as deep as an engine can make it.
EXTREMES = {
    "brackets": "(" * 250 + "x" + ")" * 250,
    "bars": "|x+" * 120 + "x" + "|" * 120,
    "functions": "`sin`" * 499 + "x",
    "limits": "`lim`«below x»2" * 160,
    "primes": "x" + "′«sup 2»" * 250,
    "digits": "1" * 500,
    "evaluations": "x«below a»«sub b»′«below a»«sup " * (MAX_NESTING - 1)
    + "x"
    + "»|«below a»«sub b»′" * (MAX_NESTING - 1),
    "scripted fractions": "x−«sub a»«above b»«below " * MAX_NESTING + "x",
    "mixed number": "1−«above " + "1" * 240 + "»«below " + "2" * 240 + "»",
    "fractions": "−«above 1»«below " * MAX_NESTING + "x",
    "everything": "`sin``sin``sin``sin`2(x)«below a»«sub b»′«above c»«sup " * (MAX_NESTING - 1) + "x",
    "tables": "`sin``sin``sin``sin`2(«table " * MAX_NESTING + "x" + "»)«below a»«sub b»′" * MAX_NESTING,
}
