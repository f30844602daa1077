"""The graph engine: the decoder's best reading as a layout, with candidates, confidence and alternatives."""

import math
from collections.abc import Sequence
from functools import partial
from pathlib import Path

import numpy as np

from ...recognizer.alphabet import GLYPHS, TWINS, shape_of
from ...recognizer.graph.features import Singles
from ...recognizer.graph.network import Network, Reader
from ...recognizer.graph.outputs import SHAPES, Link
from ...recognizer.ink import Stroke, check_formula_size
from ...recognizer.profile import Lesson, Profile
from ...recognizer.weights import MODELS, load_arrays
from ..engine import Alternative, Anchor, Pin, Reading
from ..layout import Row, Symbol
from .characters import characters
from .decoder import IMPOSSIBLE, Decoder, Givens, Hypotheses
from .grouping import Group
from .hand import Hand
from .language import Ints, LanguageModel
from .posterior import Posterior

ALTERNATIVES = 5
_PIN_STRENGTH = np.float32(50)
# A symbol that the networks do not know has no class of its own, and stands in the tree as a letter would.
_STAND_INS = frozenset("ABEGHKMNRTabdehkn")


def _only(texts: frozenset[str]) -> Singles:
    shapes = set(map(shape_of, texts))
    return np.array([0 if shape in shapes else IMPOSSIBLE for shape in SHAPES], np.float32)


class GraphEngine:
    def __init__(self, precision: str, allowed: frozenset[str], profile: Profile, models: Path = MODELS) -> None:
        strokes, symbols, language, decoder = (
            load_arrays(models / f"graph-{part}.npz") for part in ("strokes", "symbols", "language", "decoder")
        )
        self._precision, self._allowed, self._bias = precision, allowed, _only(allowed)
        self._network, self._calibration = Network(symbols, precision), decoder["calibration"]
        readers = Reader(Network(strokes, precision)), Reader(self._network)
        self._decoder = Decoder(*readers, LanguageModel(language, precision), decoder["weights"])
        self._usual_texts = [next((t for t in TWINS.get(s, (s,)) if t in allowed), None) for s in SHAPES]
        self._profile = profile
        self._learned: tuple[tuple[Lesson, ...], Hand | None] = ((), None)

    def read(self, strokes: Sequence[Stroke], pins: Sequence[Pin] = ()) -> Reading:
        check_formula_size(strokes)
        if not strokes:
            return Reading([], 1.0)
        strokes, hand = tuple(strokes), self._hand()
        pins = [*pins, *hand.new_symbols(strokes, pins)] if hand else pins
        posterior = self.posterior(strokes, pins)
        best, pinned = posterior.best, {pin.strokes: pin.text for pin in pins if pin.text}
        texts, symbols = self._texts(best, posterior.labels, strokes, pinned), []
        for group, text, classes, chance in zip(best.groups, texts, *posterior.symbols(), strict=True):
            taught = hand.candidate(tuple(strokes[index] for index in group)) if hand else []
            symbols.append(Symbol(text, group, self._candidates(text, classes, taught), chance))
        confidence = 1 / (1 + math.exp(min(-posterior.signs_of_being_right().dot(self._calibration), 50)))
        return Reading(best.tree.row(symbols), confidence, partial(self._alternatives, posterior, strokes, pinned))

    def posterior(self, strokes: Sequence[Stroke], pins: Sequence[Pin] = ()) -> Posterior:
        hand = self._hand()
        pinned = {pin.strokes: self._pinned_bias(pin.text) for pin in pins if pin.text}

        def class_bias(group: Group) -> Singles:
            if group in pinned:
                return pinned[group]
            return self._bias + hand.class_bias(tuple(strokes[index] for index in group)) if hand else self._bias

        anchors = {pin.strokes: pin.anchor for pin in pins if pin.anchor}
        return Posterior(self._decoder.hypotheses(strokes, Givens([pin.strokes for pin in pins], class_bias, anchors)))

    def _pinned_bias(self, text: str) -> Singles:
        """The other classes cannot win, but keep their order as candidates."""
        own = _only(frozenset([text]) if text in GLYPHS else _STAND_INS)
        bias: Singles = np.maximum(own, self._bias - _PIN_STRENGTH)
        return bias

    def _hand(self) -> Hand | None:
        if (lessons := self._profile.lessons) is not self._learned[0]:
            everything = self._allowed >= GLYPHS.keys()
            usable = [lesson for lesson in lessons if everything or lesson.text in self._allowed]
            self._learned = lessons, Hand(usable, self._network, self._precision) if usable else None
        return self._learned[1]

    def _texts(self, found: Hypotheses, labels: Ints, strokes: Sequence[Stroke], pinned: dict[Group, str]) -> list[str]:
        texts = characters(
            [SHAPES[label] for label in labels.tolist()], found.tree, found.groups, strokes, self._allowed
        )
        return [*map(pinned.get, found.groups, texts)]

    def _candidates(self, text: str, classes: list[int], taught: list[str]) -> tuple[str, ...]:
        """The text, the two likeliest shapes, the text's twins, and then the other shapes."""
        rivals = [self._usual_texts[number] or text for number in classes]
        twins = filter(self._allowed.__contains__, TWINS.get(text, ()))
        return tuple(dict.fromkeys([text, *rivals[:2], *taught, *twins, *rivals]))

    def _alternatives(
        self, posterior: Posterior, strokes: Sequence[Stroke], pinned: dict[Group, str]
    ) -> list[Alternative]:
        """The likeliest readings that no pick among one symbol's candidates gives."""

        def as_pins(found: Hypotheses, labels: Ints) -> tuple[Row, dict[Group, Pin]]:
            texts = self._texts(found, labels, strokes, pinned)
            anchors = [
                Anchor(found.groups[parent][0], Link(link)) if parent >= 0 else Anchor(-1, Link.RIGHT)
                for parent, link in zip(*found.tree, strict=True)
            ]
            row = found.tree.row(
                [Symbol(text, group, (text,)) for text, group in zip(texts, found.groups, strict=True)]
            )
            return row, dict(zip(found.groups, map(Pin, found.groups, texts, anchors), strict=True))

        best_row, best = as_pins(posterior.best, posterior.labels)
        alternatives: list[Alternative] = []
        likelier = [best]
        for found, labels in posterior.ranked():
            if found is posterior.best and (labels != posterior.labels).sum() <= 1:
                continue
            row, reading = as_pins(found, labels)
            if row != best_row and all(row != other.row for other in alternatives):
                alternatives.append(Alternative(row, _pins_against(likelier, reading)))
                likelier.append(reading)
            if len(alternatives) == ALTERNATIVES:
                break
        return alternatives


def _pins_against(rivals: list[dict[Group, Pin]], reading: dict[Group, Pin]) -> tuple[Pin, ...]:
    """Enough of the reading's pins to rule out its rivals. A needless anchor would hinder further writing."""
    pins: dict[Group, Pin] = {}
    for rival in rivals:
        for group, pin in reading.items():
            other = rival.get(group)
            if not other or other.anchor != pin.anchor:
                pins[group] = pin
            elif other.text != pin.text:
                pins.setdefault(group, Pin(group, pin.text))
    return tuple(pins.values())
