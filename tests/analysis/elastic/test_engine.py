import gc
import weakref

from nibmath.analysis.engines import make_engine
from nibmath.recognizer.elastic.matcher import Matcher
from nibmath.recognizer.ink import MAX_FORMULA_STROKES, Stroke


def test_one_more_stroke_matches_little_and_reads_as_if_afresh(sheet, monkeypatch):
    matched, costs = [], Matcher.costs
    monkeypatch.setattr(Matcher, "costs", lambda self, strokes: matched.append(strokes) or costs(self, strokes))
    strokes, engine = sheet().write("y=3x+7a").sup("2").strokes, make_engine("elastic")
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
