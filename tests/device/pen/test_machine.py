"""Properties of the whole state machine, on random events."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st
from nibmath.device.pen.events import Phase, Tool

from .takes import PEN, PEN_AND_TOUCH, SCREEN, SINGLE_TOUCH, Take, lines

POSITIONS = st.integers(-50, 1050)
CHANGES = st.fixed_dictionaries(
    {},
    optional={
        **dict.fromkeys(["pen", "eraser", "touch"], st.integers(0, 1)),
        **dict.fromkeys(["x", "y", "mx", "my"], POSITIONS),
        "p": st.sampled_from([-5, 0, 8, 30, 100, 105, 170, 600, 1200]),
        "slot": st.integers(-1, 2),
        "id": st.integers(-1, 2),
        "type": st.integers(0, 2),
    },
)
STEPS = st.lists(st.tuples(CHANGES, st.sampled_from([*[None] * 6, "drop", 3000, 20_000, -400])), max_size=25)


@pytest.mark.parametrize("description", [PEN, SCREEN, SINGLE_TOUCH, PEN_AND_TOUCH], ids=lambda device: device.name)
@given(steps=STEPS)
def test_any_events_give_whole_contacts_on_the_screen(description, steps):
    take = Take(description, ms=100_000).frame(x=1, y=1)
    for changes, mishap in steps:
        take.frame(**changes)
        take.drop() if mishap == "drop" else take.wait(mishap or 0)
    samples = take.samples()

    contacts = {}
    for sample in samples:
        assert all(0 <= value <= 1 for value in (sample.x, sample.y, sample.pressure))
        assert (sample.contact == 0) == (sample.phase in (Phase.HOVER, Phase.LEAVE))
        contacts.setdefault(sample.contact, []).append(sample)
    contacts.pop(0, None)
    for contact in contacts.values():
        (tool,) = {sample.tool for sample in contact}
        assert re.fullmatch("DM*[UC]" if tool is Tool.FINGER else "DM*U", "".join(s.phase.name[0] for s in contact))
        assert [s.time_ms for s in contact] == sorted(s.time_ms for s in contact)
        assert (contact[-1].x, contact[-1].y) == (contact[-2].x, contact[-2].y)
    pens = [sample.phase for sample in samples if sample.tool is not Tool.FINGER]
    assert pens[-1:] in ([], [Phase.LEAVE])


POINTS = st.tuples(st.integers(0, 1000), st.integers(0, 1000), st.integers(260, 1000))


@given(st.lists(st.lists(POINTS, min_size=1, max_size=8), max_size=5), st.integers(0, 200), st.booleans())
def test_what_is_written_is_what_is_read_however_worn_the_nib(strokes, rest, leaves_between):
    take = Take().frame(x=0, y=0, pen=1, p=rest, touch=int(rest > 0)).press(*[rest] * 5)
    for stroke in strokes:
        for x, y, pressure in stroke:
            take.frame(x=x, y=y, p=pressure, touch=1)
        take.frame(p=rest, touch=int(rest > 0))
        if leaves_between:
            take.frame(p=0, touch=0, pen=0).frame(pen=1, p=rest, touch=int(rest > 0))
    assert lines(take.samples()) == [[point[:2] for point in stroke] for stroke in strokes]
