"""The one matrix layer that every network is built from."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._dense import MAX_INPUTS, DenseKernel, FixedKernel, FloatKernel
from .options import PATHS, is_fixed, path_number


class Dense:
    """x @ (weights * scales[:, None]).T + bias, for int8 weights [out, in] in -127..127. Threads may share a layer.

    Other Cython modules call `kernel.apply`, which _dense.pxd declares, in either precision.
    """

    def __init__(
        self,
        weights: NDArray[np.int8],
        scales: ArrayLike,
        bias: ArrayLike,
        precision: str = "fixed",
        *,
        path: str = PATHS[0],
    ) -> None:
        weights = _checked_weights(weights)
        scales, bias = _one_per_output("scales", scales, len(weights)), _one_per_output("bias", bias, len(weights))
        number = path_number(path)
        self.kernel: DenseKernel = (
            FixedKernel(weights, scales, bias, number) if is_fixed(precision) else FloatKernel(weights, scales, bias)
        )

    def __call__(self, x: ArrayLike, relu: bool = False) -> NDArray[np.float32]:
        """From [rows, in] to [rows, out]. A row's result does not depend on the other rows."""
        return self.kernel.run(x, relu)


def _checked_weights(weights: NDArray[np.int8]) -> NDArray[np.int8]:
    weights = np.ascontiguousarray(weights)
    if weights.dtype != np.int8 or weights.ndim != 2 or not weights.size:
        raise ValueError(f"weights must be int8 [out, in] and not empty, not {weights.dtype} {list(weights.shape)}")
    if weights.shape[1] > MAX_INPUTS:
        raise ValueError(f"a layer takes at most {MAX_INPUTS} inputs, not {weights.shape[1]}")
    if weights.min() < -127:
        raise ValueError("weights hold -128, but must be in -127..127")
    return weights


def _one_per_output(name: str, values: ArrayLike, outputs: int) -> NDArray[np.float32]:
    floats = np.ascontiguousarray(values, dtype=np.float32)
    if floats.shape != (outputs,):
        raise ValueError(f"{name} must have the shape [{outputs}], not {list(floats.shape)}")
    if not np.isfinite(floats).all():
        raise ValueError(f"{name} must be finite")
    return floats
