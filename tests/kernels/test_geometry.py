import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from nibmath.kernels import resample


def test_points_are_spaced_along_a_corner():
    corner = [(0, 0), (0, 0), (0.5, 0), (2, 0), (2, 0), (2, 2), (2, 2)]
    assert resample(corner, 5).tolist() == [[0, 0], [1, 0], [2, 0], [2, 1], [2, 2]]


@pytest.mark.parametrize("repeats", [1, 4])
def test_a_dot_is_repeated(repeats):
    assert resample([(3, 4)] * repeats, 3).tolist() == [[3, 4]] * 3


@settings(max_examples=100, deadline=None, derandomize=True)
@given(st.lists(st.tuples(st.integers(-9, 9), st.integers(-9, 9)), min_size=1, max_size=30), st.integers(1, 40))
def test_it_agrees_with_interpolation(points, count):
    xy = np.array(points, float)
    along = np.append(0, np.hypot(*np.diff(xy, axis=0).T).cumsum())
    expected = np.column_stack([np.interp(np.linspace(0, along[-1], count), along, axis) for axis in xy.T])
    np.testing.assert_allclose(resample(xy, count), expected, atol=1e-9)


@pytest.mark.parametrize(
    ("xy", "count", "message"),
    [
        (np.zeros((0, 2)), 4, "at least one point"),
        (np.zeros((5, 3)), 4, r"not \[5, 3\]"),
        ([(0, 0)], 0, "count must be at least 1"),
        ([(np.nan, 0)], 4, "finite"),
        ([(0, 0), (1, np.inf)], 4, "finite"),
    ],
)
def test_bad_input_is_refused(xy, count, message):
    with pytest.raises(ValueError, match=message):
        resample(xy, count)
