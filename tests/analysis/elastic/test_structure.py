from itertools import permutations

import pytest
from nibmath.analysis.elastic.tree import Item, conditional_line
from nibmath.analysis.layout import Place
from nibmath.recognizer.elastic.model import shipped_model
from nibmath.recognizer.ink import Box


def in_order(*parts):
    return [stroke for part in parts for stroke in part.strokes]


def test_rows_and_scripts(sheet, read):
    assert read(sheet().write("x").sup("2").write("+a").sub("n").write("=7").strokes) == "x^{2}+a_{n}=7"
    assert read(sheet().write("e").sup("2x+3").write("−5").strokes) == "e^{2x+3}−5"


def test_both_scripts_in_either_order(sheet, read):
    scripts = [sheet().write("2", 0.85, -0.7, 0.6), sheet().write("n", 0.85, 0.55, 0.6)]
    for order in permutations(scripts):
        assert read(in_order(sheet().write("x"), *order, sheet().write("+3", 1.7))) == "x_{n}^{2}+3"


def test_a_fraction_is_the_same_whichever_part_comes_first(sheet, read):
    parts = [sheet().write("a+3", 1.3, -0.75), sheet().bar(1.1, 4.2), sheet().write("7", 2.3, 0.9)]
    for order in permutations(parts):
        assert read(in_order(sheet().write("2"), *order, sheet().write("−x", 4.6))) == "2−↑{a+3}↓{7}−x"


def test_a_fraction_whose_denominator_is_still_unwritten(sheet, read):
    assert read(sheet().write("3", 0.2, -0.75).bar(0, 1.2).strokes) == "−↑{3}"


def test_the_wider_bar_holds_the_narrower(sheet, read):
    ink = sheet().write("3", 0.8, -2.3).bar(0.6, 1.8, -1.6).write("2", 0.8, -0.75).bar(0, 2.4).write("7", 0.8, 0.9)
    assert read(ink.strokes) == "−↑{−↑{3}↓{2}}↓{7}"


def test_a_late_bar_takes_its_numerator_back_from_an_integral(sheet, read):
    ink = sheet().write("∫").write("3", y=-0.8)
    right = ink.x - 0.2
    assert read(ink.bar(right - 1.0, right).write("x", right - 0.85, 0.7).strokes) == "∫−↑{3}↓{x}"


def test_a_root_sign_before_or_after_its_radicand(sheet, read):
    for order in permutations([sheet().root(0, 3.6), sheet().write("x+2", 0.7)]):
        assert read(in_order(*order, sheet().write("=3", 4.0))) == "√{x+2}=3"


def test_a_root_with_an_index_in_any_order(sheet, read):
    for order in permutations([sheet().root(0, 1.7), sheet().write("x", 0.7), sheet().write("3", -0.1, -0.55, 0.5)]):
        assert read(in_order(*order)) == "√{x}↑{3}"


def test_limits(sheet, read):
    ink = sheet().write("∑").write("k=2", -0.1, 1.4, 0.55).write("n", 0.4, -1.3, 0.55).write("k", 1.9)
    assert read(ink.strokes) == "∑↑{n}↓{k=2}k"
    ink = sheet().write(["lim"]).write("x→∞", 0, 0.9, 0.55).write("x", 2.5)
    assert read(ink.strokes) == "lim↓{x→∞}x"


def test_brackets_added_later_take_the_exponent(sheet, read):
    inside = sheet().write("a+b", 0.7)
    exponent = sheet().write("2", inside.x + 0.5, -0.8, 0.6)
    assert read(in_order(inside, exponent, sheet().write("("), sheet().write(")", inside.x - 0.1))) == "(a+b)^{2}"


def test_a_base_written_after_its_exponent(sheet, read):
    assert read(sheet().write("2", 0.85, -0.7, 0.6).write("x", 0).strokes) == "x^{2}"


@pytest.mark.parametrize("slope", [-0.04, 0, 0.04])
def test_a_long_formula_keeps_its_baseline(sheet, read, slope):
    ink = sheet()
    for _ in range(15):
        ink.write("x", y=slope * ink.x).write("2", ink.x - 0.15, slope * ink.x - 0.7, 0.6).write("+", y=slope * ink.x)
    assert read(ink.strokes) == "x^{2}+" * 15


def test_scripts_do_not_move_the_line():
    base = Item(0, "x", Box(0, -0.3, 0.7, 0.4), shipped_model().proportion_of("x"))
    alone = conditional_line([base])
    base.attached[Place.SUP] = [Item(1, "2", Box(0.8, -3, 1.2, -0.4), shipped_model().proportion_of("2"))]
    base.refresh()
    assert base.extent.top == -3
    assert conditional_line([base]) == alone
