import gc
import weakref

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from nibmath.analysis.engine import Pin
from nibmath.analysis.engines import make_engine
from nibmath.analysis.layout import MAX_NESTING, symbols_of
from nibmath.recognizer.alphabet import GLYPHS
from nibmath.recognizer.elastic.matcher import Matcher
from nibmath.recognizer.ink import MAX_FORMULA_STROKES, InkError, Stroke
from nibmath.training.corpora import formula_samples

coordinates = st.floats(-1e15, 1e15) | st.integers(0, 12)
scribbles = st.lists(st.lists(st.tuples(coordinates, coordinates), min_size=1, max_size=5), min_size=1, max_size=12)


def depth(row):
    assert row
    return 1 + max((depth(inner) for node in row for inner in node.attached.values()), default=0)


def assert_well_formed(reading, strokes):
    symbols = list(symbols_of(reading.row))
    assert sorted(index for symbol in symbols for index in symbol.strokes) == list(range(len(strokes)))
    for symbol in symbols:
        assert symbol.strokes == tuple(sorted(symbol.strokes))
        assert symbol.candidates[0] == symbol.text
        assert 0 <= symbol.confidence <= 1
    assert depth(reading.row) <= MAX_NESTING
    assert 0 <= reading.confidence <= 1


def formula(sheet):
    return sheet().write("y=").write("3x", 2.2, -0.75).bar(2.1, 4).write("7", 2.7, 0.9).write("+a", 4.4).sup("2")


def test_no_ink_is_an_empty_row(engine):
    assert engine.read([]).row == []


def test_too_many_strokes_are_refused(engine):
    with pytest.raises(InkError, match="more than one formula"):
        engine.read([Stroke.from_points([(0, 0)])] * (MAX_FORMULA_STROKES + 1))


@pytest.mark.parametrize(
    ("choice", "cause"),
    [({"name": "psychic"}, "engine"), ({"precision": "half"}, "precision"), ({"symbol_gap_ms": np.nan}, "pause")],
)
def test_a_bad_choice_is_named(choice, cause):
    with pytest.raises(ValueError, match=cause):
        make_engine(**choice)


@pytest.mark.filterwarnings("error")
@given(scribbles, st.data())
def test_any_ink_and_pins_give_a_well_formed_reading(engine, lines, data):
    strokes = [Stroke.from_points(line) for line in lines]
    owners = data.draw(st.lists(st.integers(0, 5), min_size=len(lines), max_size=len(lines)))
    groups = [tuple(index for index, owner in enumerate(owners) if owner == number) for number in range(3)]
    pins = [Pin(group, data.draw(st.sampled_from(["−", "√", "∑", *GLYPHS]))) for group in groups if group]
    reading = engine.read(strokes, pins)
    assert_well_formed(reading, strokes)
    assert set(pins) <= {Pin(symbol.strokes, symbol.text) for symbol in symbols_of(reading.row)}


@given(st.floats(-6, 6), st.tuples(st.floats(-1e4, 1e4), st.floats(-1e4, 1e4)), st.integers(1, 9))
def test_units_origin_and_sample_rate_do_not_matter(sheet, read, power, origin, rate):
    def changed(xy):
        steps = np.linspace(0, len(xy) - 1, (len(xy) - 1) * rate + 1)
        dense = np.column_stack([np.interp(steps, np.arange(len(xy)), axis) for axis in xy.T])
        return Stroke((dense + origin) * 10**power)

    assert read([changed(stroke.xy) for stroke in formula(sheet).strokes]) == "y=−↑{3x}↓{7}+a^{2}"


def test_the_precisions_agree(sheet, read, spell):
    strokes = formula(sheet).strokes
    assert spell(make_engine("elastic", precision="float").read(strokes).row) == read(strokes)


def test_one_more_stroke_matches_little_and_reads_as_if_afresh(sheet, monkeypatch):
    matched, costs = [], Matcher.costs
    monkeypatch.setattr(Matcher, "costs", lambda self, strokes: matched.append(strokes) or costs(self, strokes))
    strokes, engine = formula(sheet).strokes, make_engine("elastic")
    for count in range(len(strokes)):
        engine.read(strokes[:count])
    matched.clear()
    live = engine.read(strokes)
    assert 0 < len(matched) <= 6
    assert live == make_engine("elastic").read(strokes)


def test_old_strokes_are_forgotten(monkeypatch):
    monkeypatch.setattr("nibmath.analysis.elastic.shapes._REMEMBERED_GROUPS", 50)
    engine = make_engine("elastic")
    strokes = [Stroke.from_points([(0, 0), (1, 1)])]
    first = weakref.ref(strokes[0])
    engine.read(strokes)
    for _ in range(2):
        strokes = [Stroke.from_points([(9 * n, 0), (9 * n, 1)]) for n in range(MAX_FORMULA_STROKES)]
        engine.read(strokes)
    gc.collect()
    assert first() is None


FULL_PAGES = {
    "scribble": lambda n, random: random.random((20, 2)),
    "dots": lambda n, random: random.random((1, 2)),
    "one spot": lambda n, random: [(5, 5)],
    "stacked bars": lambda n, random: [(-1 - n, 3 * n), (1 + n, 3 * n)],
    "nested roots": lambda n, random: [(-n, 0), (0.3 - n, n + 1), (0.6 - n, -n - 1), (n + 2, -n - 1)],
    "stairs": lambda n, random: np.array([(0, 0), (0.6, 0), (0.2, 1)]) + np.array([0.8, -0.9]) * n,
}


@pytest.mark.parametrize("page", FULL_PAGES)
def test_the_most_strokes_allowed(engine, page):
    random = np.random.default_rng(0)
    strokes = [Stroke.from_points(FULL_PAGES[page](n, random)) for n in range(MAX_FORMULA_STROKES)]
    assert_well_formed(engine.read(strokes), strokes)


def test_real_formulas_are_read(corpus, engine, spell, tmp_path):
    folder = tmp_path / "math" / "val2014"
    folder.mkdir(parents=True)
    for path in sorted((corpus("math") / "val2014").glob("*.inkml"))[::8]:
        (folder / path.name).symlink_to(path)
    samples = [sample for sample in formula_samples(tmp_path, "val2014") if sample.row]
    readings = [spell(engine.read(sample.strokes).row).replace("⋅", ".").replace("⋯", "…") for sample in samples]
    assert np.mean([text == spell(sample.row) for text, sample in zip(readings, samples, strict=True)]) > 0.42
