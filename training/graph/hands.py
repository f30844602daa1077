"""A bank of handwritten symbols, from which made-up writers take theirs."""

import math
import random
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from ...recognizer.alphabet import ROOT, shape_of
from ...recognizer.ink import Floats
from .metrics import WIDTH_WEIGHT

_MOST_STROKES = 7
# Their look in isolation says nothing of their look in a formula.
_ONLY_FROM_FORMULAS = {ROOT, ".", "′"}


class Specimen(NamedTuple):
    """One written symbol, centred, and of size 1."""

    strokes: range
    width: float
    height: float


class Bank:
    def __init__(self, symbols: Iterable[tuple[str, Floats, str, bool]]) -> None:
        """`symbols` are (text, resampled strokes, writer, whether it was written in a formula)."""
        inks, total = [], 0
        by_writer: dict[tuple[str, str], list[Specimen]] = defaultdict(list)
        self._choices: dict[tuple[str, bool], list[list[Specimen]]] = {}
        self._writers: list[str] = []
        for text, ink, writer, in_formula in symbols:
            shape, low, high = shape_of(text), ink.min(axis=(0, 1)), ink.max(axis=(0, 1))
            if not in_formula and (len(ink) > _MOST_STROKES or shape in _ONLY_FROM_FORMULAS):
                continue
            width, height = (high - low).tolist()
            size = math.hypot(WIDTH_WEIGHT * width, height)
            if size == 0 and shape != ".":
                continue
            size = size or 1.0
            inks.append(((ink - (low + high) / 2) / size).astype(np.float32))
            own = by_writer[shape, writer] if writer else []
            own.append(Specimen(range(total, total + len(ink)), width / size + 1e-3, height / size + 1e-3))
            total += len(ink)
            # Writers who wrote a lot count for more, but not for all that they wrote.
            if not in_formula or math.isqrt(len(own)) ** 2 == len(own):
                self._choices.setdefault((shape, in_formula), []).append(own)
                if in_formula:
                    self._writers.append(writer)
        self._by_writer = dict(by_writer)
        self.shapes = {shape for shape, _ in self._choices}
        self._ink = np.concatenate(inks)

    def ink_of(self, specimens: Sequence[Specimen]) -> Floats:
        return self._ink[[index for specimen in specimens for index in specimen.strokes]].astype(np.float64)

    def any_writer(self) -> str:
        return random.choice(self._writers)

    def by_writer(self, shape: str, writer: str) -> list[Specimen] | None:
        return self._by_writer.get((shape, writer))

    def by_anyone(self, shape: str) -> list[Specimen]:
        """All that one writer, picked at random, wrote of the shape."""
        inside, alone = self._choices.get((shape, True), []), self._choices.get((shape, False), [])
        weight = 1.5 * math.sqrt(len(inside) * 6)
        return random.choice(inside if random.random() * (weight + math.sqrt(len(alone))) < weight else alone)


class Hand:
    """A made-up writer, who keeps to one real writer's way with each shape."""

    def __init__(self, bank: Bank) -> None:
        self._bank, self._writer, self._loyalty = bank, bank.any_writer(), random.choice((0.0, 0.0, 0.8))
        self._ways: dict[str, list[Specimen]] = {}

    def write(self, text: str) -> Specimen:
        shape = shape_of(text)
        if shape not in self._ways or random.random() < 0.1:
            own = self._bank.by_writer(shape, self._writer) if random.random() < self._loyalty else None
            self._ways[shape] = own or self._bank.by_anyone(shape)
        return random.choice(self._ways[shape])

    def write_like(self, text: str, aspect: float) -> Specimen:
        """A specimen that needs little stretching to have this ratio of width to height."""
        specimens = [random.choice(self._bank.by_anyone(shape_of(text))) for _ in range(4)]
        return min(specimens, key=lambda specimen: abs(math.log(specimen.width / specimen.height / aspect)))
