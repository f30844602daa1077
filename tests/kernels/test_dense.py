from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from nibmath.kernels import PATHS, PRECISIONS, Dense

every_path = pytest.mark.parametrize("path", PATHS)


def random_layer(rows, inputs, outputs):
    random = np.random.default_rng([rows, inputs, outputs])
    weights = random.integers(-127, 128, (outputs, inputs), np.int8)
    scales, bias = random.uniform(0.001, 0.01, outputs).astype(np.float32), random.standard_normal(outputs, np.float32)
    x = random.standard_normal((rows, inputs)) * 10 ** random.uniform(-3, 3, (rows, 1))
    return (weights, scales, bias), x.astype(np.float32)


def in_integers(weights, scales, bias, x):
    peaks = np.abs(x).max(axis=1, keepdims=True)
    sums = np.rint(x * (np.float32(127) / peaks)).astype(np.int64) @ weights.T.astype(np.int64)
    return sums.astype(np.float32) * (peaks / np.float32(127)) * scales + bias


def check_every_path(layer, x):
    expected = in_integers(*layer, x)
    for path in PATHS:
        dense = Dense(*layer, path=path)
        np.testing.assert_array_equal(dense(x), expected, err_msg=path)
        np.testing.assert_array_equal(dense(x, relu=True), np.maximum(expected, 0), err_msg=path)


@pytest.mark.parametrize("shape", [(0, 5, 3), (1, 1, 1), (1, 768, 192), (13, 192, 130), (151, 8, 8), (75, 1001, 17)])
def test_fixed_is_the_integer_product_bit_for_bit(shape):
    check_every_path(*random_layer(*shape))


@settings(max_examples=80, deadline=None, derandomize=True)
@given(st.integers(1, 15), st.integers(1, 40), st.integers(1, 100))
def test_any_shape(rows, inputs, outputs):
    check_every_path(*random_layer(rows, inputs, outputs))


@every_path
def test_the_greatest_sums_do_not_overflow(path):
    inputs, signs = 65_536, np.array([1, -1], np.int8)
    dense = Dense(np.outer(signs, np.full(inputs, 127, np.int8)), [1, 1], [0, 0], path=path)
    assert (dense(np.outer(signs, np.full(inputs, 127))) == np.outer(signs, signs) * 127.0 * 127 * inputs).all()


def test_float_is_the_real_product_and_fixed_is_near_it():
    (weights, scales, bias), x = random_layer(9, 128, 40)
    real_weights = weights * scales[:, None].astype(np.float64)
    exact = x @ real_weights.T + bias
    half_steps = np.abs(x).max(axis=1, keepdims=True) / 254 * np.abs(real_weights).sum(axis=1)
    reference = Dense(weights, scales, bias, "float")
    assert (np.abs(reference(x) - exact) < half_steps / 100).all()
    assert (np.abs(Dense(weights, scales, bias)(x) - exact) < half_steps).all()
    assert (reference(x, relu=True) == np.maximum(reference(x), 0)).all()


@every_path
@pytest.mark.parametrize("relu", [False, True])
def test_odd_rows_do_not_spoil_their_neighbours(path, relu):
    layer, x = random_layer(6, 21, 19)
    dense = Dense(*layer, path=path)
    usual = dense(x, relu)
    x[0], x[1], x[2, 20], x[4, 3] = 0, 1e-42, np.nan, -np.inf
    found = dense(x, relu)
    assert (found[:2] == (np.maximum(layer[2], 0) if relu else layer[2])).all()
    assert np.isnan(found[[2, 4]]).all()
    assert (found[[3, 5]] == usual[[3, 5]]).all()


@pytest.mark.parametrize("precision", PRECISIONS)
def test_any_memory_layout_is_read(precision):
    (weights, scales, bias), x = random_layer(5, 12, 7)
    expected = Dense(weights, scales, bias, precision)(x)
    dense = Dense(np.asfortranarray(weights), scales.tolist(), bias.tolist(), precision)
    assert (dense(np.asfortranarray(x, np.float64)) == expected).all()
    assert dense(x[:0]).shape == (0, 7)


def test_threads_share_a_layer():
    layer, x = random_layer(800, 64, 64)
    dense = Dense(*layer)
    with ThreadPoolExecutor(4) as pool:
        np.testing.assert_array_equal(np.vstack(list(pool.map(dense, np.split(x, 16)))), dense(x))


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"weights": np.zeros((2, 3))}, r"not float64 \[2, 3\]"),
        ({"weights": np.zeros((2, 0), np.int8)}, "not empty"),
        ({"weights": np.zeros((2, 65_537), np.int8)}, "at most 65536 inputs"),
        ({"weights": np.full((2, 3), -128, np.int8)}, "hold -128"),
        ({"scales": [1, 1, 1]}, r"scales must have the shape \[2\], not \[3\]"),
        ({"bias": [0, np.nan]}, "bias must be finite"),
        ({"precision": "half"}, "fixed or float"),
    ],
)
def test_a_bad_layer_is_refused(arguments, message):
    with pytest.raises(ValueError, match=message):
        Dense(**{"weights": np.zeros((2, 3), np.int8), "scales": [1, 1], "bias": [0, 0], **arguments})


@pytest.mark.parametrize("precision", PRECISIONS)
@pytest.mark.parametrize("shape", [(3,), (4, 2), (1, 3, 3)])
def test_rows_of_the_wrong_shape_are_refused(shape, precision):
    with pytest.raises(ValueError, match=r"x must have the shape \[rows, 3\]"):
        Dense(np.zeros((2, 3), np.int8), [1, 1], [0, 0], precision)(np.zeros(shape))
