from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from ._layers import Layer

CONTEXT: int

class Walk:
    def __init__(self, parents: Sequence[int], links: Sequence[int], order: Sequence[int]) -> None: ...
    def tokens(self, labellings: NDArray[np.intp], classes: int) -> NDArray[np.intp]: ...

class Predictor:
    def __init__(self, embeddings: NDArray[np.float32], hidden: Layer, out: Layer) -> None: ...
    def log_probabilities(self, windows: NDArray[np.intp]) -> list[float]: ...
