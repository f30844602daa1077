"""Model files: plain arrays, with each matrix layer as int8 weights, their scales and a bias."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..kernels import Dense

MODELS = Path(__file__).parent / "models"

Arrays = Mapping[str, NDArray[Any]]


def load_arrays(path: Path) -> Arrays:
    with np.load(path) as arrays:
        return dict(arrays)


def dense_layers(arrays: Arrays, precision: str) -> dict[str, Dense]:
    """The layers by name. `layer_shapes` cuts up three flat arrays, since a file of many small ones loads slowly."""
    layers, weight, row = {}, 0, 0
    for name, (outputs, inputs) in zip(arrays["layer_names"].tolist(), arrays["layer_shapes"].tolist(), strict=True):
        matrix = arrays["weights"][weight : weight + outputs * inputs].reshape(outputs, inputs)
        layers[name] = Dense(
            matrix, arrays["scales"][row : row + outputs], arrays["biases"][row : row + outputs], precision
        )
        weight, row = weight + matrix.size, row + outputs
    return layers
