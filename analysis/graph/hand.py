"""What a writer's profile says of a group of strokes. Nothing is trained: a lesson counts from the next reading."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from ...kernels import ElasticBank
from ...recognizer.alphabet import GLYPHS, shape_of
from ...recognizer.elastic.matcher import DISTANCE_FLOOR, WINDOW
from ...recognizer.graph.features import Singles
from ...recognizer.graph.network import Mark, Network
from ...recognizer.graph.outputs import SHAPES
from ...recognizer.ink import Floats, Stroke
from ...recognizer.preprocess import path_of, trace_of
from ...recognizer.profile import Lesson
from ..engine import Pin

LESSONS_A_SYMBOL = 12
"""Only a symbol's latest lessons count, so the profile follows a changing hand."""
# The log-odds that a mark is the symbol of a lesson, from the likeness of their embeddings and their elastic distance.
ODDS = (14.0, -1.0, -5.0)
# One lesson tips a doubtful reading, but cannot overturn a sure one: a wrong correction does little harm.
MOST_SAY = (0.0, 5.0, 8.0, 12.0)
NEW_SYMBOL_ODDS = 5.0
# Only size and place tell these apart, so a lesson on one speaks for all of them.
_ALIKE = ("cC", "kK", "o0O.", "pP", "sS", "uU∪", "vV∨", "wW", "xX×", "yY", "zZ", "1|/,′")
_KIN = {shape: [SHAPES.index(other) for other in family] for family in _ALIKE for shape in family}


class Hand:
    def __init__(self, lessons: Sequence[Lesson], network: Network, precision: str) -> None:
        self._network, self._odds_of = network, dict[Mark, Floats]()
        counts: Counter[str] = Counter()
        self._lessons = []
        for lesson in reversed(lessons):
            counts[shape_of(lesson.text)] += 1
            if counts[shape_of(lesson.text)] <= LESSONS_A_SYMBOL:
                self._lessons.append(lesson)
        self._bank = ElasticBank([path_of(trace_of(lesson.strokes)) for lesson in self._lessons], WINDOW, precision)
        self._embeddings = network.embed([lesson.strokes for lesson in self._lessons])[0]
        self._speaks_for = np.zeros((len(self._lessons), len(SHAPES)))
        for number, lesson in enumerate(self._lessons):
            if lesson.text in GLYPHS:
                shape = shape_of(lesson.text)
                self._speaks_for[number, _KIN.get(shape, SHAPES.index(shape))] = 1
        self._most_say = np.take(MOST_SAY, self._speaks_for.sum(axis=0).astype(int), mode="clip")
        self._new_sizes = sorted({len(lesson.strokes) for lesson in self._lessons if lesson.text not in GLYPHS})

    def class_bias(self, mark: Mark) -> Singles:
        """0 for the class that the lessons favour, and less for the others."""
        say = np.minimum(np.log1p(np.exp(self._odds(mark)) @ self._speaks_for), self._most_say)
        bias: Singles = (say - say.max()).astype(np.float32)
        return bias

    def new_symbols(self, strokes: Sequence[Stroke], pins: Sequence[Pin]) -> list[Pin]:
        """Runs of unpinned strokes that closely match a taught symbol which the networks do not know."""
        self._odds_of = self._odds_of if len(self._odds_of) < 20 * len(strokes) + 200 else {}
        found = []
        for size in self._new_sizes:
            for start in range(len(strokes) - size + 1):
                odds = self._odds(tuple(strokes[start : start + size]))
                lesson = self._lessons[odds.argmax()]
                if odds.max() > NEW_SYMBOL_ODDS and lesson.text not in GLYPHS and len(lesson.strokes) == size:
                    found.append((float(odds.max()) + size, Pin(tuple(range(start, start + size)), lesson.text)))
        taken, spotted = {stroke for pin in pins for stroke in pin.strokes}, []
        for _, pin in sorted(found, key=lambda candidate: -candidate[0]):
            if taken.isdisjoint(pin.strokes):
                taken.update(pin.strokes)
                spotted.append(pin)
        return spotted

    def candidate(self, mark: Mark) -> list[str]:
        """The lesson's own character, if one is like the mark: it may be a twin, or not in the alphabet."""
        odds = self._odds(mark)
        return [self._lessons[odds.argmax()].text] if odds.max() > 0 else []

    def _odds(self, mark: Mark) -> Floats:
        if mark not in self._odds_of:
            likeness = self._embeddings @ self._network.embed([mark])[0][0] / self._embeddings.shape[1]
            distances = np.log(self._bank.distances(path_of(trace_of(mark))) + DISTANCE_FLOOR)
            self._odds_of[mark] = ODDS[0] * likeness + ODDS[1] * distances + ODDS[2]
        return self._odds_of[mark]
