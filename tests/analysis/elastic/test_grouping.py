import numpy as np
import pytest
from nibmath.analysis.engine import Pin
from nibmath.analysis.engines import make_engine
from nibmath.analysis.layout import symbols_of


@pytest.mark.parametrize(("within", "between"), [(30, 40), (300, 900), (3000, 5000), (900, 100)])
def test_fast_and_slow_writing_read_alike(sheet, read, within, between):
    assert read(sheet().write("4x+5π=7−i").timed(within, between)) == "4x+5π=7−i"


def test_the_timer_decides_where_the_ink_is_in_doubt(sheet):
    def count(gap, symbol_gap_ms):
        ink = sheet().write("2+")
        ink.draw([(ink.x, -0.6), (ink.x, 0.4)]).write("3", ink.x + gap)
        engine = make_engine("elastic", symbol_gap_ms=symbol_gap_ms)
        return len(list(symbols_of(engine.read(ink.timed(50, 500)).row)))

    counts = {(count(gap, 100), count(gap, 1000)) for gap in np.arange(-0.1, 0.5, 0.03)}
    assert {(4, 3), (4, 4)} <= counts  # "13" or "B" by the timer, and "13" whatever it says
    assert (3, 4) not in counts


def test_a_late_dot_and_a_late_crossbar_find_their_symbols(sheet, read):
    ink = sheet().write("2i+3t=7")
    late = [ink.symbols[1].pop(), ink.symbols[4].pop()]
    ink.symbols += [[stroke] for stroke in late]
    assert read(ink.strokes) == read(ink.timed(200, 900)) == "2i+3t=7"


def test_a_late_decimal_point_stays_apart(sheet, read):
    ink = sheet().write("3")
    x = ink.x
    assert read(ink.write("25+a", x + 0.3).draw([(x, 0.38)]).strokes) == "3.25+a"


def test_a_function_name_is_one_symbol(sheet, engine):
    row = engine.read(sheet().write(["sin", "x", "+", "cos", "2"]).strokes).row
    assert [symbol.text for symbol in symbols_of(row)] == ["sin", "x", "+", "cos", "2"]


def test_pins_fix_grouping_and_label(sheet, read):
    ink = sheet().write("23=7").strokes
    assert read(ink, [Pin((0,), "Z")]) == "Z3=7"
    assert read(ink, [Pin((0, 1), "♞")]) == "♞=7"
