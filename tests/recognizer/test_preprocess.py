import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from nibmath.recognizer.ink import Stroke
from nibmath.recognizer.preprocess import POINTS, path_of, trace_of

points = st.tuples(st.integers(0, 30), st.integers(0, 30))
symbols = st.lists(st.lists(points, min_size=1, max_size=6), min_size=1, max_size=4)


def traced(lines):
    return trace_of([Stroke.from_points(line) for line in lines])


@given(symbols)
def test_a_path_suits_the_kernel(lines):
    path = path_of(traced(lines))
    assert path.shape == (POINTS, 4)
    assert np.abs(path).max() <= 1


@given(symbols, st.floats(1e-3, 1e3), points)
def test_size_place_and_resting_samples_do_not_matter(lines, scale, origin):
    changed = [(np.repeat(line, 3, axis=0) + origin) * scale for line in lines]
    np.testing.assert_allclose(traced(changed), traced(lines), atol=1e-6)


def test_points_are_evenly_spaced_whatever_the_pens_speed():
    trace = traced([[(0, 0), (1, 0), (2, 0), (100, 0)]])
    np.testing.assert_allclose(trace[:, 0], np.linspace(-1, 1, len(trace)), atol=1e-9)


def test_tremor_is_smoothed_away():
    shaky = [(x, 0.3 * (-1) ** x) for x in range(65)]
    assert np.ptp(traced([shaky])[1:-1, 1]) < 1e-6


def test_the_way_between_strokes_has_no_ink():
    ink = traced([[(0, 0), (1, 0)], [(3, 0), (4, 0)]])[1:, 2]
    np.testing.assert_allclose(ink, np.repeat([1, 0, 0, 1], 16), atol=1e-9)
