import contextlib
import itertools
import os
import select
import tty

import numpy as np
import pytest
from nibmath.analysis.engine import Alternative, Anchor, Pin, Reading
from nibmath.analysis.engines import make_engine
from nibmath.analysis.layout import Node, Place, Symbol
from nibmath.device.pad.session import Session
from nibmath.device.pad.store import Store
from nibmath.device.pen.events import Phase, Sample, Tool
from nibmath.output.formula import Formula
from nibmath.output.plain_link import PlainLink
from nibmath.recognizer.elastic.model import shipped_model
from nibmath.recognizer.graph.outputs import Link


@pytest.fixture(scope="session")
def engine():
    return make_engine()


@pytest.fixture
def open_session(engine, tmp_path):
    sessions = []

    def open_one(link=None, *, engine=engine, keeps_draft=True, learner=None):
        sessions.append(Session(engine, Store(tmp_path), link, keeps_draft=keeps_draft, learner=learner))
        return sessions[-1]

    yield open_one
    for session in sessions:
        assert session.finish(30)


class Host:
    """The far end of a pseudo-terminal."""

    def __init__(self, port):
        self.far, self.near = os.openpty()
        tty.setraw(self.near)
        port.symlink_to(os.ttyname(self.near))
        self.port = str(port)

    def line(self):
        data = b""
        while not data.endswith(b"\n"):
            assert select.select([self.far], [], [], 30)[0], f"no whole line came, only {data}"
            data += os.read(self.far, 1)
        return data.decode()


@pytest.fixture
def host(tmp_path_factory):
    """The port is a name of its own: the next test gets the same /dev/pts number, and a stray link would lock it."""
    port = tmp_path_factory.mktemp("host") / "port"
    host = Host(port)
    yield host
    port.unlink()
    os.close(host.far)
    os.close(host.near)


@pytest.fixture
def open_link(host):
    """Links that are closed even if the test fails."""
    with contextlib.ExitStack() as links:
        yield lambda port=host.port: links.enter_context(contextlib.closing(PlainLink(str(port))))


class TwoWays:
    """A stand-in engine. Each stroke is a 1, the last of them doubtful; a pin on the second makes it an exponent."""

    def read(self, strokes, pins=()):
        texts = {pin.strokes[0]: pin.text for pin in pins if pin.text}

        def row(is_raised):
            last = len(strokes) - 1
            nodes = [
                Node(
                    Symbol(texts[n], (n,), (texts[n],))
                    if n in texts
                    else Symbol("1", (n,), ("1", "l", "|"), 0.4 if n == last else 1)
                )
                for n in range(len(strokes))
            ]
            if is_raised:
                nodes[0].attached[Place.SUP] = [nodes.pop(1)]
            return nodes

        is_raised = any(pin.anchor == Anchor(0, Link.SUP) for pin in pins)
        others = [] if is_raised or len(strokes) < 2 else [(Pin((1,), None, Anchor(0, Link.SUP)),)]
        return Reading(row(is_raised), 0.4, lambda: [Alternative(row(True), pins) for pins in others])


@pytest.fixture
def two_ways():
    return TwoWays()


class Hand:
    """Makes the samples of a writer who looks at the screen, with symbols drawn from the prototypes."""

    def __init__(self, controls, deliver):
        self.controls, self.deliver = controls, deliver
        self.contacts, self.ms = itertools.count(1), 0.0

    def sample(self, phase, point, tool=Tool.PEN, contact=0, pressure=0.5):
        screen = self.controls.arrangement.screen
        self.ms += 5
        self.deliver(Sample(phase, tool, contact, point[0] / screen.width, point[1] / screen.height, pressure, self.ms))

    def drag(self, points, tool=Tool.PEN, ending=Phase.UP, pressure=0.5):
        contact = next(self.contacts)
        for index, point in enumerate(points):
            self.sample(Phase.MOVE if index else Phase.DOWN, point, tool, contact, pressure)
        if ending:
            self.sample(ending, points[-1], tool, contact)

    def tap(self, box, tool=Tool.PEN):
        self.drag([(box.centre_x, box.centre_y)], tool)

    def spot(self, place, x=0, y=0):
        """Where the symbol at this place in the line begins."""
        board = self.controls.arrangement.board
        return np.array([board.left + 40 + 60 * place + x, board.centre_y + y])

    def write(self, texts, first_place=0, tool=Tool.PEN):
        for place, text in enumerate(texts, first_place):
            for stroke in shipped_model().drawing_of(text):
                self.drag(stroke * 50 + self.spot(place), tool)
            self.ms += 1000

    def rub(self, place, tool=Tool.ERASER):
        self.drag([self.spot(place, 15, y) for y in (-60, 60)], tool)

    def press(self, action, tool=Tool.PEN):
        self.tap(self.controls.arrangement.buttons[action], tool)

    def tap_typeset(self, text):
        formula = self.controls.shown.formula
        box = next(leaf.box for leaf in formula.leaves if leaf.symbol.text == text)
        self.tap(self.controls.arrangement.formula_viewport(formula).place_box(box))

    def tap_candidate(self, index):
        texts = list(self.controls.shown.candidates)
        self.tap(self.controls.arrangement.candidate_cells(len(texts))[index])
        return texts[index]

    def tap_offer(self, index):
        self.tap(self.controls.arrangement.offer_cells([offer.formula for offer in self.controls.shown.offers])[index])

    def sees(self):
        """The symbols of the typeset formula, in the order of writing."""
        formula = self.controls.shown.formula
        symbols = sorted((leaf.symbol for leaf in formula.leaves), key=lambda s: s.strokes) if formula else []
        return "".join(symbol.text for symbol in symbols)


@pytest.fixture
def make_hand():
    return Hand


@pytest.fixture
def mathml_of(engine):
    return lambda strokes: Formula(engine.read(strokes)).mathml + "\n"
