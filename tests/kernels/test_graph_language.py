import numpy as np
import pytest
from nibmath.kernels import Dense
from nibmath.kernels._graph_language import CONTEXT, Predictor, Walk
from nibmath.kernels._layers import Layer
from numpy.testing import assert_allclose

RIGHT, SUP, SUB = 0, 1, 2
ORDER = (3, 5, 4, SUB, SUP, RIGHT, 6, 7)
TOKENS = "abcdef" + ">^_34567" + "."


def spelled(parents, links, *texts):
    labellings = np.array([[TOKENS.index(letter) for letter in text] for text in texts], np.intp)
    windows = Walk(parents, links, ORDER).tokens(labellings, 6)
    return [["".join(TOKENS[token] for token in window) for window in labelling] for labelling in windows]


def test_a_window_has_the_last_five_tokens_the_last_four_on_the_way_and_the_token():
    (windows,) = spelled([1, -1, 1, 1], [SUP, RIGHT, RIGHT, SUB], "cadb")
    assert [f"{window[:5]} {window[5:9]} {window[9]}" for window in windows] == [
        *("..... .... a", "....a ...a _", "...a_ ..a_ b", "..a_b .a_b ."),
        *(".a_b. ...a ^", "a_b.^ ..a^ c", "_b.^c .a^c ."),
        *("b.^c. ...a d", ".^c.d ..ad ."),
    ]


def test_every_labelling_gets_its_own_tokens():
    assert spelled([-1], [RIGHT], "a", "f") == [[".........a", "....a...a."], [".........f", "....f...f."]]


def test_the_deepest_tree_is_written_whole():
    (windows,) = spelled([*range(-1, 499)], [SUP] * 500, "a" * 500)
    assert "".join(window[-1] for window in windows) == "a^" * 499 + "a" + "." * 500


@pytest.mark.parametrize("precision", ["fixed", "float"])
def test_predictions_are_the_same_whatever_is_remembered(precision):
    random = np.random.default_rng(0)
    embeddings = random.standard_normal((7, 2), np.float32)
    hidden, out = (
        Dense(random.integers(-127, 128, shape, np.int8), [0.005] * shape[0], random.random(shape[0]), precision)
        for shape in ((5, 2 * CONTEXT), (7, 5))
    )
    predictor = Predictor(embeddings, Layer(hidden), Layer(out))
    many = random.integers(0, 7, (30, 100, CONTEXT + 1), np.intp)  # more contexts than it has slots
    for windows in (many[:2], many[:3], many, many[:3]):
        logits = out(hidden(embeddings[windows[..., :-1]].reshape(-1, 2 * CONTEXT), relu=True))
        expected = logits[range(len(logits)), windows[..., -1].ravel()] - np.logaddexp.reduce(logits, axis=1)
        assert_allclose(predictor.log_probabilities(windows), expected.reshape(-1, 100).sum(axis=1), rtol=1e-5)
