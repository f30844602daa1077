"""Elastic matching of one query against a bank of prototypes."""

from numbers import Integral

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._elastic import Matcher
from .options import PATHS, is_fixed, path_number

CHANNELS = 4
MAX_POINTS = 65_536


class ElasticBank:
    """Prototypes, [n, points, 4] with values in -1..1, ready to be matched. Threads may share a bank."""

    def __init__(
        self, prototypes: ArrayLike, window: int = 8, precision: str = "fixed", *, path: str = PATHS[0]
    ) -> None:
        values = np.asarray(prototypes, dtype=np.float32, order="C")
        if values.ndim != 3 or values.shape[2] != CHANNELS:
            raise ValueError(f"prototypes must have the shape [n, points, {CHANNELS}], not {list(values.shape)}")
        count, points, _ = values.shape
        if not 1 <= points <= MAX_POINTS:
            raise ValueError(f"prototypes must have 1 to {MAX_POINTS} points, not {points}")
        if not isinstance(window, Integral) or window < 1:
            raise ValueError(f"window must be a whole number of at least 1, not {window!r}")
        self.points: int = points
        self._everyone: NDArray[np.intp] = np.arange(count, dtype=np.intp)
        self._matcher: Matcher = Matcher(
            values.reshape(count, points * CHANNELS), min(int(window), points), is_fixed(precision), path_number(path)
        )

    def __len__(self) -> int:
        return len(self._everyone)

    def distances(self, query: ArrayLike, among: ArrayLike | None = None) -> NDArray[np.float32]:
        """To each prototype, the least sum of squared differences along a path with |i - j| < window.

        `among` lists the indices of the prototypes to match, in any order. The others cost nothing.
        """
        values = np.asarray(query, dtype=np.float32)
        if values.shape != (self.points, CHANNELS):
            raise ValueError(f"the query must have the shape [{self.points}, {CHANNELS}], not {list(values.shape)}")
        return self._matcher.distances(values.ravel(), self._everyone if among is None else _indices(among))


def _indices(among: ArrayLike) -> NDArray[np.intp]:
    indices = np.asarray(among)
    if indices.ndim != 1 or (indices.size and indices.dtype.kind not in "iu"):
        raise ValueError(f"among must be a list of indices, not {indices.dtype} of the shape {list(indices.shape)}")
    return np.ascontiguousarray(indices, dtype=np.intp)
