"""Synthetic ink, composed from the elastic engine's average symbols, which the networks never saw."""

import random

import pytest
from nibmath.recognizer.ink import Stroke


def brackets(page, texts, left, right, size):
    return page.write(texts[0], left, size=size).write(texts[1:], right, size=size)


def matrix(sheet, texts):
    page = sheet().write("1", 1.6, -0.9).write("2", 3.8, -0.9).write("3", 1.6, 0.9).write("4", 3.8, 0.9)
    return brackets(page, texts, 0, 5, 2.4)


NOTATION = {
    "−↑{1}↓{x+2}": lambda s: s().write("1", 1.2, -0.85).bar(0, 3).write("x+2", 0.2, 0.9),
    "√{x+1}↑{3}": lambda s: s().root(0, 3.6).write("x+1", 0.75).write("3", -0.1, -0.6, 0.5),
    "x_{1}^{2}+y": lambda s: s().write("x").sub("1").write("2", 0.9, -0.7, 0.6).write("+y", 1.7),
    "∑↑{n}↓{k=1}k": lambda s: s().write("∑").write("k=1", -0.2, 1.35, 0.5).write("n", 0.4, -1.3, 0.6).write("k", 1.9),
    "f^{′}(x)": lambda s: s().write("f′(x)"),
    "|x|<n!": lambda s: s().write("|x|<n!"),
    "−↓{x}=5": lambda s: s().write("x").bar(0, 0.8, -0.6).write("=5", 1.3),
    "^↓{x}=5": lambda s: s().write("x").draw([(0.05, -0.55), (0.35, -0.9), (0.65, -0.55)]).write("=5", 1.3),
    "(⟦1&2;3&4⟧)": lambda s: matrix(s, "()"),
    "[⟦1&2;3&4⟧]": lambda s: matrix(s, "[]"),
    "(⟦n;k⟧)": lambda s: brackets(s().write("n", 1.5, -0.8).write("k", 1.5, 0.8), "()", 0, 2.6, 2.2),
    "⟦x+y=3;x−y=1⟧": lambda s: s().write("x+y=3").write("x−y=1", 0, 2),
    "{⟦x+y=3;x−y=1⟧": lambda s: s().write("{", size=2.3).write("x+y=3", 2, -1).write("x−y=1", 2, 1),
    "∀x∈ℝ": lambda s: s().write("∀x∈ℝ"),
    "A∩B⊂Ω": lambda s: s().write("A∩B⊂Ω"),
    "3.14": lambda s: s().write("3.14"),
    "3⋅4": lambda s: s().write("3⋅4"),
}


@pytest.mark.parametrize("wanted", NOTATION)
def test_notation_is_read(sheet, read, wanted):
    assert read(NOTATION[wanted](sheet).strokes) == wanted


def test_a_ring_above_a_number_is_a_degree_sign(sheet, read):
    assert read(sheet().write("a=45").write("o", y=-0.65, size=0.5).strokes) == "a=45^{°}"


def test_strokes_may_come_in_any_order_and_direction(sheet, read):
    strokes, chance = (
        sheet().write("y=").write("3x", 2.7, -0.8).bar(2.5, 4.6).write("7", 3.2, 0.9).strokes,
        random.Random(0),
    )
    jumbles = [
        [Stroke(s.xy[:: chance.choice((1, -1))].copy()) for s in chance.sample(strokes, len(strokes))]
        for _ in range(20)
    ]
    assert sum(read(jumble) == "y=−↑{3x}↓{7}" for jumble in jumbles) >= 18


@pytest.mark.parametrize("slope", [-0.15, 0.15])
def test_a_baseline_may_slope(sheet, read, slope):
    strokes = sheet().write("a+2b=7").strokes
    assert read([Stroke(stroke.xy @ [[1, slope], [-slope, 1]]) for stroke in strokes]) == "a+2b=7"
