import numpy as np
from numpy.typing import ArrayLike, NDArray

MAX_INPUTS: int

class DenseKernel:
    @property
    def inputs(self) -> int: ...
    @property
    def outputs(self) -> int: ...
    def run(self, x: ArrayLike, relu: bool) -> NDArray[np.float32]: ...

class FloatKernel(DenseKernel):
    def __init__(self, weights: NDArray[np.int8], scales: NDArray[np.float32], bias: NDArray[np.float32]) -> None: ...

class FixedKernel(DenseKernel):
    def __init__(
        self, weights: NDArray[np.int8], scales: NDArray[np.float32], bias: NDArray[np.float32], path: int
    ) -> None: ...
