"""How likely each of the decoder's readings is, and each symbol of the best one."""

import math
from collections.abc import Iterator, Sequence

import numpy as np

from ...recognizer.ink import Floats
from .decoder import IMPOSSIBLE, Hypotheses
from .language import Ints

_RIVALS = 6


class Posterior:
    def __init__(self, found: Sequence[Hypotheses]) -> None:
        self.found = found
        self.best = max(found, key=lambda hypotheses: hypotheses.scores.max())
        self.labels: Ints = self.best.labellings[self.best.scores.argmax()]
        odds = [np.exp(hypotheses.scores - self.best.scores.max()) for hypotheses in found]
        self._total = sum(float(part.sum()) for part in odds)
        self._chances = [part / self._total for part in odds]
        class_odds = np.exp(self.best.class_scores - self.best.class_scores.max(axis=1, keepdims=True))
        self._class_chances = class_odds / class_odds.sum(axis=1, keepdims=True)

    def symbols(self) -> tuple[list[list[int]], list[float]]:
        """For each symbol of the best reading: the likeliest classes, and the chance that it is read right."""
        count, classes = self._class_chances.shape
        number = {group: symbol for symbol, group in enumerate(self.best.groups)}
        # The decoder lists few labellings, so a little of the networks' own word ranks all the other classes.
        chances = np.zeros((count + 1, classes))
        chances[:count] = 0.02 * self._class_chances
        for hypotheses, part in zip(self.found, self._chances, strict=True):
            symbols = [number.get(group, count) for group in hypotheses.groups]
            np.add.at(chances, (symbols, hypotheses.labellings), 0.98 * part[:, None])
        chances, every = chances[:count], np.arange(count)[:, None]
        rivals = np.argpartition(-chances, _RIVALS, axis=1)[:, :_RIVALS]
        rivals = rivals[every, np.argsort(-chances[every, rivals], axis=1, kind="stable")]
        possible = (self.best.class_scores[every, rivals] > IMPOSSIBLE / 2).tolist()
        ranked = [
            [c for c, ok in zip(*both, strict=True) if ok] for both in zip(rivals.tolist(), possible, strict=True)
        ]
        return ranked, chances[every[:, 0], self.labels].clip(0, 1).tolist()

    def signs_of_being_right(self) -> Floats:
        """What the formula's confidence is a logistic function of."""
        own = self._class_chances[np.arange(len(self.labels)), self.labels]
        doubt = 1 - 1 / self._total
        return np.array([1, math.log(doubt + 0.003), doubt, np.log(own + 0.01).sum(), math.log(len(self.labels))])

    def ranked(self) -> Iterator[tuple[Hypotheses, Ints]]:
        """Every reading, likeliest first."""
        readings = [(hypotheses, labels) for hypotheses in self.found for labels in hypotheses.labellings]
        scores = np.concatenate([hypotheses.scores for hypotheses in self.found])
        return (readings[at] for at in np.argsort(-scores, kind="stable") if scores[at] > scores.max() + IMPOSSIBLE / 2)
