import pytest
from nibmath.analysis.engines import make_engine
from nibmath.analysis.layout import symbols_of


def dot(ink, y):
    ink.draw([(ink.x, y)]).x += 0.3
    return ink


def tick(ink, top):
    ink.draw([(ink.x + 0.05, top), (ink.x - 0.08, top + 0.42)]).x += 0.3
    return ink


def test_decimal_point_or_product(sheet, read):
    assert read(dot(sheet().write("3"), 0.38).write("25").strokes) == "3.25"
    assert read(dot(sheet().write("3"), -0.05).write("25").strokes) == "3⋅25"
    assert read(dot(sheet().write("a"), 0.15).write("b").strokes) == "a⋅b"


def test_prime_comma_or_exponent_one(sheet, read):
    assert read(tick(sheet().write("f"), -0.95).write("(x)").strokes) == "f′(x)"
    assert read(tick(tick(sheet().write("y"), -0.8), -0.8).write("=2").strokes) == "y′′=2"
    assert read(tick(sheet().write("(a"), 0.3).write("b)").strokes) == "(a,b)"
    ink = sheet().write("2+x")
    ink.draw([(ink.x - 0.1, -0.85), (ink.x + 0.12, -1.1), (ink.x + 0.12, -0.45)])
    assert read(ink.strokes) == "2+x^{1}"


def test_degree_or_exponent_zero(sheet, read):
    assert read(sheet().write("x=45").write("o", y=-0.6, size=0.5).strokes) == "x=45°"
    assert read(sheet().write("x=45").sup("0").strokes) == "x=45^{0}"
    assert read(sheet().write("2+x").sup("0").strokes) == "2+x^{0}"


@pytest.mark.parametrize("letter", "cvs")
def test_case_by_size(sheet, read, letter):
    small = sheet().write("2a+").write(letter.upper(), y=0.1, size=0.55).write("=3n")
    large = sheet().write("2a+").write(letter.upper()).write("=3n")
    assert read(small.strokes) == f"2a+{letter}=3n"
    assert read(large.strokes) == f"2a+{letter.upper()}=3n"


def test_dots_on_the_line_or_raised(sheet, read):
    assert read(sheet().write("2+").write("…", y=-0.2).write("+7").strokes) == "2+⋯+7"
    assert read(sheet().write("2,").write("…", y=0.2).write(",7").strokes) == "2,…,7"


def test_twins_are_among_the_candidates(sheet, engine):
    symbols = list(symbols_of(engine.read(dot(sheet().write("∑A+3"), 0.38).write("2").strokes).row))
    assert all(symbol.candidates[0] == symbol.text for symbol in symbols)
    assert {"∑", "Σ"} <= set(symbols[0].candidates)
    assert {"A", "Α"} <= set(symbols[1].candidates)
    assert {".", "⋅"} <= set(symbols[4].candidates)


def test_a_symbol_set_bounds_texts_and_candidates(sheet, spell):
    ink = dot(sheet().write("2X3+∑"), -0.05).write("2")
    row = make_engine("elastic", symbols="23×+Σ.").read(ink.strokes).row
    assert spell(row) == "2×3+Σ.2"
    assert {text for symbol in symbols_of(row) for text in symbol.candidates} <= set("23×+Σ.")
