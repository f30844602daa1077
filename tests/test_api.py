import itertools
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import nibmath
import numpy as np
import pytest
from nibmath import api


def test_points_in_and_a_formula_out(one_plus_one):
    formula = nibmath.recognize(one_plus_one)
    assert isinstance(formula, nibmath.Formula)
    assert formula.latex == "1+1"
    assert "<mn>1</mn><mo>+</mo><mn>1</mn>" in formula.mathml


def test_arrays_generators_and_times_are_taken_too(one_plus_one):
    assert nibmath.recognize(np.array(one_plus_one)).latex == "1+1"
    timed = (
        [(x, y, start + 5 * n) for n, (x, y) in enumerate(stroke)]
        for start, stroke in zip((0, 1000, 1200, 2200), one_plus_one, strict=True)
    )
    assert nibmath.recognize(timed).latex == "1+1"


def test_symbols_narrow_the_reading(one_plus_one):
    assert {symbol.text for symbol in nibmath.recognize(one_plus_one, symbols="t l").symbols} <= {"t", "l"}


@pytest.mark.parametrize(
    ("strokes", "cause"),
    [
        ([], "no ink"),
        (None, "list of strokes, not NoneType"),
        ("formula.inkml", "list of strokes, not str"),
        ([(1, 2), (3, 4)], r"strokes\[0\]: a stroke must be a list of points"),
        ([[(1, 2)], []], r"strokes\[1\]: a stroke has no points"),
        ([[(1, 2), (3, 4, 5)]], "must be a list of points"),
        ([[(1, float("nan"))]], "NaN"),
        (itertools.repeat([(1, 2)]), "more strokes than one formula may have"),
    ],
)
def test_bad_ink_is_named(strokes, cause):
    with pytest.raises(nibmath.InkError, match=cause):
        nibmath.recognize(strokes)


@pytest.mark.parametrize("option", ["engine", "precision", "symbols"])
def test_a_bad_option_is_named(one_plus_one, option):
    with pytest.raises(ValueError, match="nonesuch"):
        nibmath.recognize(one_plus_one, **{option: "nonesuch"})


def test_threads_share_one_engine_and_get_their_own_readings(one_plus_one, monkeypatch):
    made, make_engine = [], api.make_engine

    def counted(*arguments, **options):
        made.append(arguments)
        return make_engine(*arguments, **options)

    monkeypatch.setattr(api, "make_engine", counted)
    api._shared_engine.cache_clear()
    with ThreadPoolExecutor(8) as pool:
        formulas = pool.map(nibmath.recognize, [one_plus_one, one_plus_one[:3]] * 16)
    assert [formula.latex for formula in formulas] == ["1+1", "1+"] * 16
    assert len(made) == 1


def test_importing_the_package_loads_nothing_heavy():
    script = "import sys, nibmath; print('numpy' in sys.modules, 'recognize' in dir(nibmath))"
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "False True\n"
