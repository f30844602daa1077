import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from nibmath.analysis.engine import Pin
from nibmath.analysis.engines import ENGINES, make_engine
from nibmath.analysis.layout import MAX_NESTING, Table, symbols_of
from nibmath.recognizer.alphabet import GLYPHS
from nibmath.recognizer.ink import MAX_FORMULA_STROKES, InkError, Stroke
from nibmath.training.corpora import formula_samples

coordinates = st.floats(-1e15, 1e15) | st.integers(0, 12)
scribbles = st.lists(st.lists(st.tuples(coordinates, coordinates), min_size=1, max_size=5), min_size=1, max_size=12)


@pytest.fixture(scope="module", params=ENGINES)
def name(request):
    return request.param


@pytest.fixture(scope="module")
def engine(name):
    return make_engine(name)


@pytest.fixture(scope="module")
def digits_engine(name):
    return make_engine(name, symbols="digits")


def depth(row):
    assert row
    cells = [cell for item in row if isinstance(item, Table) for line in item.cells for cell in line]
    attached = [inner for item in row if not isinstance(item, Table) for inner in item.attached.values()]
    return 1 + max(map(depth, cells + attached), default=0)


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


def test_the_precisions_agree(name, sheet, read, spell):
    strokes = formula(sheet).strokes
    assert spell(make_engine(name, precision="float").read(strokes).row) == read(strokes)


@given(scribbles)
def test_reading_stroke_by_stroke_ends_as_reading_afresh(engine, lines):
    afresh = engine.read([Stroke.from_points(line) for line in lines])
    strokes = [Stroke.from_points(line) for line in lines]
    assert [engine.read(strokes[: count + 1]) for count in range(len(strokes))][-1] == afresh


@given(scribbles)
def test_a_symbol_set_limits_readings_and_candidates(digits_engine, lines):
    reading = digits_engine.read([Stroke.from_points(line) for line in lines])
    assert {text for symbol in symbols_of(reading.row) for text in symbol.candidates} <= set("0123456789")


def test_a_pin_may_fix_the_grouping_alone(sheet, engine):
    strokes = sheet().write("2=3").strokes
    assert len(strokes) == 4
    apart = list(symbols_of(engine.read(strokes, [Pin((1,)), Pin((2,))]).row))
    assert sorted(symbol.strokes for symbol in apart) == [(0,), (1,), (2,), (3,)]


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


def test_real_formulas_are_read(name, corpus, engine, spell, tmp_path):
    folder = tmp_path / "math" / "val2014"
    folder.mkdir(parents=True)
    for path in sorted((corpus("math") / "val2014").glob("*.inkml"))[::8]:
        (folder / path.name).symlink_to(path)
    samples = [sample for sample in formula_samples(tmp_path, "val2014") if sample.row]
    readings = [spell(engine.read(sample.strokes).row).replace("⋅", ".").replace("⋯", "…") for sample in samples]
    assert (
        np.mean([text == spell(sample.row) for text, sample in zip(readings, samples, strict=True)])
        > {"elastic": 0.42, "graph": 0.75}[name]
    )
