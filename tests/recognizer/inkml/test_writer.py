import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from lxml import etree
from nibmath.recognizer.ink import MAX_COORDINATE, Stroke
from nibmath.recognizer.inkml.reader import parse_inkml
from nibmath.recognizer.inkml.writer import write_inkml

coordinates = st.floats(-MAX_COORDINATE, MAX_COORDINATE)
samples = st.tuples(coordinates, coordinates, st.floats(0, 500), st.floats(0, 1))


def as_lists(strokes):
    return [[None if a is None else a.tolist() for a in (s.xy, s.times, s.pressure)] for s in strokes]


@given(st.lists(st.lists(samples, min_size=1, max_size=8), max_size=5), st.booleans(), st.booleans())
def test_ink_reads_back_exactly(tables, timed, pressed):
    strokes = [
        Stroke(table[:, :2], table[:, 2] + 1000 * index if timed else None, table[:, 3] if pressed else None)
        for index, table in enumerate(map(np.array, tables))
    ]
    assert as_lists(parse_inkml(write_inkml(strokes)).strokes) == as_lists(strokes)


def test_the_file_is_plain_and_has_only_the_channels_that_every_stroke_has():
    strokes = [Stroke.from_points([(1, 2.5, 0), (3, 4, 8)]), Stroke.from_points([(5, 6)])]
    root = etree.fromstring(write_inkml(strokes))
    assert root.tag == "{http://www.w3.org/2003/InkML}ink"
    assert [channel.get("name") for channel in root.iter("{*}channel")] == ["X", "Y"]
    assert [trace.text for trace in root.iter("{*}trace")] == ["1 2.5, 3 4", "5 6"]
