"""Dense beside onnxruntime, on one thread: python -m nibmath.benchmarks.dense"""

from collections.abc import Callable
from functools import partial

import numpy as np
import onnx
from numpy.typing import NDArray

from ..kernels import PATHS, Dense
from .peer_onnx import sessions
from .timing import best_seconds

# rows, inputs, outputs: first a row to a stroke, then a row to a point or a pair of strokes.
SHAPES = [
    *[(1, 128, 128), (1, 768, 768), (8, 192, 576), (20, 192, 768), (20, 768, 192), (60, 128, 128), (60, 768, 768)],
    *[(100, 8, 32), (100, 128, 128), (1000, 32, 64), (4000, 8, 8), (4000, 8, 128), (4000, 128, 8), (4000, 128, 128)],
]
GRAPH = """
<ir_version: 8, opset_import: ["": 17]>
layer (float[rows, {inputs}] x) => (float[rows, {outputs}] y) {{
    product = MatMul(x, weights)
    sum = Add(product, bias)
    y = Relu(sum)
}}
"""


def peer_calls(
    weights: NDArray[np.float32], bias: NDArray[np.float32], x: NDArray[np.float32]
) -> dict[str, Callable[[], object]]:
    model = onnx.parser.parse_model(GRAPH.format(inputs=weights.shape[1], outputs=len(weights)))
    model.graph.initializer.extend(map(onnx.numpy_helper.from_array, (weights.T, bias), ("weights", "bias")))
    return {name: partial(session.run, ["y"], {"x": x}) for name, session in sessions(model).items()}


def main() -> None:
    random = np.random.default_rng(0)
    print(f"Microseconds for one layer with ReLU; speed is {PATHS[0]} against the better of onnxruntime's two")
    print(*(f"{title:>9}" for title in ("rows", "in", "out", "ort-float", "ort-int8", *PATHS, "speed")))
    for rows, inputs, outputs in SHAPES:
        weights = random.integers(-127, 128, (outputs, inputs), np.int8)
        scales, bias = random.random((2, outputs), np.float32)
        x = random.standard_normal((rows, inputs), np.float32)
        ours = {path: partial(Dense(weights, scales, bias, path=path), x, relu=True) for path in PATHS}
        seconds = best_seconds(peer_calls(weights * scales[:, None], bias, x) | ours)
        speed = min(seconds["ort-float"], seconds["ort-int8"]) / seconds[PATHS[0]]
        times = (f"{time * 1e6:9.1f}" for time in seconds.values())
        print(f"{rows:9} {inputs:9} {outputs:9}", *times, f"{speed:8.1f}x")


if __name__ == "__main__":
    main()
