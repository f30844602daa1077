"""How large people write each symbol, and how high on the line, as measured in real formulas."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ...recognizer.alphabet import GLYPHS, Build, Role
from ...recognizer.graph.outputs import Link
from .sample import Sample, symbol_boxes

WIDTH_WEIGHT = 0.4
"""A symbol's size is hypot(WIDTH_WEIGHT * width, height): its height, unless it is flat."""
_ENOUGH = 40
# The size and drop of symbols that real formulas lack, or do not tell apart, and that are unlike their kin.
_BY_EYE = {
    **dict.fromkeys("→←↔↦↪", (0.7, 0.0)),
    **dict.fromkeys("∼¬∘^", (0.4, 0.0)),
    **dict.fromkeys("′°", (0.42, -0.62)),
    **dict.fromkeys("⋮⋱∪∩∈∉⊂⊃⊆⊇⊕⊗", (0.85, 0.0)),
    **{"⋅": (0.09, 0.0), ".": (0.09, 0.4), "⋯": (0.5, 0.0), "…": (0.5, 0.35), ":": (0.55, 0.1)},
}


class Metric(NamedTuple):
    """In units of a digit's size; the drop is of the symbol's centre below a digit's."""

    size: float
    drop: float
    size_spread: float
    drop_spread: float


def measure(formulas: Sequence[Sample]) -> dict[str, Metric]:
    """Alternately fit each baseline's scale and height, and each symbol's place on its baseline."""
    lines = [line for formula in formulas for line in _baselines(formula) if len(line) >= 4]
    metrics: dict[str, Metric] = defaultdict(lambda: Metric(1.0, 0.0, 0.0, 0.0))
    for _ in range(3):
        seen = defaultdict(list)
        for line in lines:
            unit = float(np.median([size / metrics[text].size for text, size, _ in line]))
            level = float(np.median([y - metrics[text].drop * unit for text, _, y in line]))
            for text, size, y in line:
                seen[text].append((np.log(size / unit), (y - level) / unit))
        digit = np.median(seen["2"], axis=0)
        for text, values in seen.items():
            low, middle, high = np.percentile(np.array(values) - digit, (16, 50, 84), axis=0)
            metrics[text] = Metric(float(np.exp(middle[0])), float(middle[1]), *((high - low) / 2).tolist())
    known = {text: metrics[text] for text, values in seen.items() if len(values) >= _ENOUGH}
    result = {text: known.get(text) or _like_its_kin(text, known) for text in GLYPHS if text not in _BY_EYE}
    return result | {text: Metric(size, drop, 0.25, 0.12) for text, (size, drop) in _BY_EYE.items()}


def _like_its_kin(text: str, known: dict[str, Metric]) -> Metric:
    def kind(of: str) -> tuple[Build, bool]:
        return GLYPHS[of].build, GLYPHS[of].role is Role.BIG_OPERATOR

    return Metric(*np.median([known[other] for other in known if kind(other) == kind(text)], axis=0).tolist())


def _baselines(formula: Sample) -> list[list[tuple[str, float, float]]]:
    centres, spans = symbol_boxes(formula.ink, formula.owners, len(formula.texts))
    sizes = np.hypot(WIDTH_WEIGHT * spans[:, 0], spans[:, 1])
    stretched = {parent for parent, link in zip(formula.parents, formula.links, strict=True) if link == Link.ABOVE}
    heads: list[int] = []
    lines = defaultdict(list)
    for index, (text, parent, link) in enumerate(zip(formula.texts, formula.parents, formula.links, strict=True)):
        heads.append(heads[parent] if parent >= 0 and link == Link.RIGHT else index)
        if text != "√" and not (text == "−" and index in stretched):
            lines[heads[index]].append((text, max(sizes[index], sizes.mean() / 100), centres[index, 1]))
    return list(lines.values())
