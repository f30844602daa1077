import re

import pytest
from hypothesis import given, settings

from .layouts import ANY, EXTREMES, formula, random_rows


@pytest.mark.parametrize(
    ("layout", "latex"),
    [
        ("", ""),
        ("x=−«above −b±√«inside d»»«below 2a»", r"x=\frac{-b\pm\sqrt{d}}{2a}"),
        ("πr«sup 2»", r"\pi r^{2}"),
        ("3,14+(3,14)", "3{,}14+(3,14)"),
        ("sin2x+sgnx", r"\sin 2x+\operatorname{sgn}x"),
        ("∑«below i»«above n»∫«sub 0»«sup 1»", r"\sum_{i}^{n}\int_{0}^{1}"),
        ("→«above f»«below g»", r"\overset{f}{\underset{g}{\rightarrow}}"),
        ("y«sub 1»′′+f′«sup 2»", "y_{1}''+{f'}^{2}"),
        ("30°«sup 2»", r"30{{}^\circ}^{2}"),
        ("(−«above 1»«below 2»)«sup n»", r"\left(\frac{1}{2}\right)^{n}"),
        ("(−«above 1»", r"(\frac{1}{}"),
        ("{x|x>0}", r"\{x\mid x>0\}"),
        ("x|«sub 0»«sup 1»", r"\left.x\right|_{0}^{1}"),
        ("√«above [n]»«inside x»", r"\sqrt[{[n]}]{x}"),
        ("^«below x»→«below AB»", r"\hat{x}\overrightarrow{AB}"),
        ("(«table n¶k»)", r"\begin{pmatrix} n \\ k \end{pmatrix}"),
        ("{«table 1&x¶0»", r"\begin{cases} 1 & x \\ 0 \end{cases}"),
        ("{«table a&b&c»", r"\left\{\begin{array}{lll} a & b & c \end{array}\right."),
        ("«table a¶[b]»", r"\begin{array}{l} a \\ {}[b] \end{array}"),
        ("«table " + "&" * 10 + "»", r"\begin{array}{ccccccccccc} " + " & " * 10 + r" \end{array}"),
        (r"`\input{a}%`", r"\text{\textbackslash{}input\{a\}\%}"),
    ],
)
def test_markup(layout, latex):
    assert formula(layout).latex == latex


def assert_balanced(latex):
    closers = {"{": "}", r"\left": r"\right"}
    expected = []
    for piece in re.findall(r"\\(?:begin|end)\{\w+\}|\\[a-zA-Z]+|\\.|.", latex):
        if piece in closers or piece.startswith(r"\begin"):
            expected.append(closers.get(piece, piece.replace("begin", "end")))
        elif piece in closers.values() or piece.startswith(r"\end"):
            assert expected.pop() == piece
        elif piece in ("&", r"\\"):
            assert expected[-1].startswith(r"\end")
        assert piece not in ("%", "$", "#")
    assert not expected
    assert len(latex.splitlines()) <= 1


@settings(max_examples=100)
@given(random_rows(ANY))
def test_any_layout_is_balanced_and_on_one_line(layout):
    assert_balanced(formula(layout).latex)


@pytest.mark.parametrize("name", EXTREMES)
def test_the_largest_layouts(name):
    assert_balanced(formula(EXTREMES[name]).latex)
