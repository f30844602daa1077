"""The mark-graph network on the fixed-point kernels. training/graph/network.py is its PyTorch original."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ...kernels import resample
from ...kernels._graph_trees import link_odds
from ...kernels._layers import attend, join_ends, log_softmax, normed, windows
from ..ink import Floats, Stroke
from ..weights import Arrays, dense_layers
from .features import (
    PAIR_FEATURES,
    PATH_CHANNELS,
    PATH_POINTS,
    STROKE_POINTS,
    Marks,
    Singles,
    describe_context,
    describe_marks,
)

Mark = tuple[Stroke, ...]


class Scores(NamedTuple):
    classes: Singles
    """[mark, class] log-probabilities; the last class is "not one whole symbol"."""
    link_odds: Singles
    same: Singles
    """[mark, mark] log-odds of belonging to one symbol."""


class Network:
    def __init__(self, arrays: Arrays, precision: str) -> None:
        self._dense = dense_layers(arrays, precision)
        self._convolutions = [layer for name, layer in self._dense.items() if name.startswith("shape.path.")]
        self._layers = [
            [self._dense[name.replace("qkv", part)] for part in ("qkv", "out", "up", "down")]
            for name in self._dense
            if name.endswith("qkv")
        ]

    def embed(self, marks: Sequence[Mark]) -> tuple[Singles, Marks]:
        """Each mark's shape, whatever its size and neighbours, and the features that it came from."""
        ink = np.array([resample(stroke.xy, STROKE_POINTS) for mark in marks for stroke in mark])
        described = describe_marks(ink, np.array([len(mark) for mark in marks], np.int64).cumsum())
        return self.shapes(described), described

    def shapes(self, marks: Marks) -> Singles:
        x = marks.paths.reshape(-1, PATH_CHANNELS)
        for depth, convolution in enumerate(self._convolutions):
            x = convolution(windows(x, PATH_POINTS >> depth), relu=True)
        picture = self._dense["shape.picture"](marks.rasters * np.float32(8), relu=True)
        both = np.concatenate([x.reshape(len(picture), -1), picture], axis=1)
        return normed(self._dense["shape.out"](self._dense["shape.mix"](both, relu=True)))

    def logits(self, shapes: Singles, sizes: Singles, pairs: Singles) -> tuple[Singles, Singles, Singles]:
        dense, count = self._dense, len(shapes)
        x = shapes + dense["size"](sizes)
        geometry = dense["edge_in"](pairs.reshape(-1, PAIR_FEATURES), relu=True)
        edges = dense["edge_out"](geometry, relu=True)
        biases = dense["bias"](edges)
        for number, (qkv, out, up, down) in enumerate(self._layers):
            x += out(attend(qkv(normed(x)), edges, biases, number))
            x += down(up(normed(x), relu=True))
        x = normed(x)
        between = dense["between"](geometry)
        join_ends(dense["ends"](x), between)
        pair = dense["pair_out"](dense["pair_mid"](between, relu=True))
        return dense["label"](x), dense["alone"](x), pair.reshape(count, count, -1)


class Reader:
    """Scores a formula's marks, and embeds only those that it has not seen lately."""

    def __init__(self, network: Network) -> None:
        self._network = network
        self._seen: dict[Mark, tuple[Singles, Singles, Floats]] = {}

    def keep_only(self, strokes: Sequence[Stroke]) -> None:
        """Forget marks with other strokes, and all of them once they far outnumber the strokes."""
        current = set(strokes)
        kept = {mark: seen for mark, seen in self._seen.items() if current.issuperset(mark)}
        self._seen = kept if len(kept) <= 8 * len(strokes) else {}

    def scores(self, marks: Sequence[Mark]) -> Scores:
        if new := [mark for mark in marks if mark not in self._seen]:
            embeddings, described = self._network.embed(new)
            fresh = zip(embeddings, described.rasters, described.outlines, strict=True)
            self._seen.update(zip(new, fresh, strict=True))
        shapes, rasters, outlines = map(np.array, zip(*(self._seen[mark] for mark in marks), strict=True))
        label, alone, pair = self._network.logits(shapes, *describe_context(rasters, outlines))
        return Scores(log_softmax(label), link_odds(pair, alone), pair[..., -1] + pair[..., -1].T)
