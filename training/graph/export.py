"""Turns the checkpoints into the int8 model files that the graph engine loads."""

import argparse
from pathlib import Path
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import nn

from ...recognizer.graph.outputs import SHAPES
from ...recognizer.weights import MODELS
from .language import LanguageNetwork
from .network import Network, new_network


def quantised(network: nn.Module) -> dict[str, NDArray[Any]]:
    """The arrays that `dense_layers` reads. The network's own weights are rounded to match them."""
    layers = {name: module for name, module in network.named_modules() if isinstance(module, nn.Linear)}
    weights, scales = [], []
    for layer in layers.values():
        scales.append(layer.weight.detach().abs().amax(1).clamp(min=1e-12) / 127)
        weights.append((layer.weight.detach() / scales[-1][:, None]).round())
        layer.weight.data = weights[-1] * scales[-1][:, None]
    return {
        "shapes": np.array(SHAPES),
        "layer_names": np.array(list(layers)),
        "layer_shapes": np.array([matrix.shape for matrix in weights]),
        "weights": torch.cat([matrix.flatten() for matrix in weights]).to(torch.int8).numpy(),
        "scales": torch.cat(scales).numpy(),
        "biases": torch.cat([layer.bias.detach() for layer in layers.values()]).numpy(),
    }


def trained_network(name: str, work: Path) -> Network:
    network, average = new_network(name), torch.load(work / f"{name}.pt", map_location="cpu")["average"]
    network.load_state_dict({key: average[f"module.{key}"] for key in network.state_dict()})
    return network


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("work", type=Path, help="the folder of the checkpoints")
    parser.add_argument("--to", type=Path, default=MODELS)
    args = parser.parse_args()
    for name in ("strokes", "symbols"):
        arrays = quantised(trained_network(name, args.work))
        np.savez(args.to / f"graph-{name}.npz", allow_pickle=False, **arrays)
    language = LanguageNetwork()
    language.load_state_dict(torch.load(args.work / "language.pt"))
    embeddings = language.embeddings.detach().half().numpy()
    np.savez(args.to / "graph-language.npz", allow_pickle=False, embeddings=embeddings, **quantised(language))


if __name__ == "__main__":
    main()
