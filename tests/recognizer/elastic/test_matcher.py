import numpy as np
import pytest
from nibmath.recognizer.alphabet import GLYPHS, shape_of
from nibmath.recognizer.elastic.matcher import Matcher
from nibmath.recognizer.elastic.model import shipped_model
from nibmath.recognizer.ink import Stroke

DISTINCT = [*"23456789abdefghkmnrtyABDEFGHMNRαβθλπ+−=()[]<>≤≥≠±÷∑∫√∞→", "sin", "cos", "tan", "log", "lim"]


def drawn(text):
    return [Stroke(xy) for xy in shipped_model().drawing_of(text)]


@pytest.fixture(scope="module")
def matcher():
    return Matcher(shipped_model().arrays)


def test_every_shape_in_the_alphabet_has_prototypes(matcher):
    assert set(matcher.labels) == {shape_of(text) for text in GLYPHS}


def test_a_drawing_reads_as_its_own_label(matcher):
    assert [matcher.ranked(drawn(text))[0].label for text in DISTINCT] == DISTINCT
    assert [text for text in matcher.labels if text not in dict(matcher.ranked(drawn(text))[:5])] == []


def test_narrowing_keeps_the_nearest_and_its_cost(matcher):
    whole = Matcher(shipped_model().arrays, shortlist=matcher.prototype_count)
    assert matcher.shortlist * 3 < whole.shortlist
    for text in DISTINCT:
        assert matcher.ranked(drawn(text))[0] == whole.ranked(drawn(text))[0]


def test_only_the_chosen_labels_are_ranked():
    ranked = Matcher(shipped_model().arrays, only="0123456789").ranked(drawn("O"))
    assert ranked[0].label == "0"
    assert all(match.label.isdigit() for match in ranked)
    assert [match.cost for match in ranked] == sorted(match.cost for match in ranked)


def test_drawings_have_separate_strokes_and_stand_on_the_line():
    assert len(drawn("=")) == 2
    digit = np.concatenate(shipped_model().drawing_of("2"))
    assert digit[:, 0].min() == 0
    assert np.ptp(digit[:, 1]) == pytest.approx(1, abs=0.15)
    assert drawn("−")[0].box.centre_y == pytest.approx(0, abs=0.1)
    with pytest.raises(ValueError, match="not in the alphabet"):
        shipped_model().drawing_of("♞")
