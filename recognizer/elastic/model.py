"""The elastic recognizer's learned arrays."""

from functools import cache

import numpy as np

from ..alphabet import GLYPHS, shape_of
from ..ink import Floats
from ..weights import MODELS, Arrays, load_arrays
from .proportions import SMALLEST, Proportion

MODEL_FILE = MODELS / "elastic.npz"
INT8_ONE = 127


class Model:
    def __init__(self, arrays: Arrays) -> None:
        self.arrays = arrays
        self._proportions = {
            text: Proportion(*values)
            for text, values in zip(arrays["texts"].tolist(), arrays["proportions"].tolist(), strict=True)
        }

    def proportion_of(self, text: str) -> Proportion:
        """A symbol that is not in the alphabet counts as a capital letter."""
        return self._proportions.get(text) or self._proportions["A"]

    def drawing_of(self, text: str) -> list[Floats]:
        """The symbol's usual form, an average of many samples, as strokes of [n, 2] points.

        It has its usual size and height where a digit is 1 high and a minus sign lies at y = 0. It starts at x = 0.
        """
        if text not in GLYPHS:
            raise ValueError(f"{text!r} is not in the alphabet")
        strokes = self.arrays["drawn_strokes"][self.arrays["drawn_shapes"] == shape_of(text)] / INT8_ONE
        usual = self.proportion_of(text)
        strokes *= (np.exp(max(usual.log_width, usual.log_height)) - SMALLEST) / 2
        return list(strokes + np.array([-strokes[..., 0].min(), usual.drop]))


@cache
def shipped_model() -> Model:
    return Model(load_arrays(MODEL_FILE))
