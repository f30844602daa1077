"""Learns the elastic prototypes: averages of clusters, then moved apart where they are confused."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray

from ..kernels import ElasticBank, resample
from ..recognizer.elastic.matcher import DISTANCE_FLOOR, WINDOW, Matcher
from ..recognizer.elastic.model import INT8_ONE
from ..recognizer.elastic.outline import outline_of
from ..recognizer.ink import Floats, Stroke
from ..recognizer.preprocess import POINTS, in_unit_square, path_of, trace_of

Array = NDArray[Any]
NO_SYMBOL = ""
"""The label of strokes that were wrongly grouped."""

SMALLEST_CLUSTER = 4
OUTLINE_SIZE = 40
DRAWN_POINTS = 24
BATCH = 512
RIVALS = 64
MOVED = 3
"""How many prototypes a sample pulls or pushes along their elastic paths: its own and the nearest rivals."""


@dataclass(frozen=True)
class Example:
    label: str
    strokes: Sequence[Stroke]


def learn_prototypes(
    examples: Sequence[Example], priors: Mapping[str, float], epochs: int, random: np.random.Generator
) -> dict[str, Array]:
    """The arrays of a `Matcher`, with a drawing of each label. `priors` says how common each label is in use."""
    labels = np.array([example.label for example in examples])
    counts = np.array([len(example.strokes) for example in examples])
    traces = np.stack([trace_of(example.strokes) for example in examples])
    paths, outlines = _described(traces, counts)
    clusters = {label: _clusters(np.flatnonzero(labels == label), paths, counts, random) for label in sorted(priors)}
    members = [cluster for label in clusters for cluster in clusters[label]]
    learner = _Learner(labels, members, paths, outlines)
    learner.refine(traces, counts, epochs, random)

    arrays = learner.arrays()
    seen = dict(zip(*np.unique(labels, return_counts=True), strict=True))
    scale = sum(seen[label] for label in priors) / sum(priors.values())
    arrays["prototype_rarities"] += [np.log(seen[label] / priors[label] / scale) for label in learner.names]
    drawings = {label: _drawing(arrays, label, examples, clusters[label]) for label in clusters}
    arrays["drawn_shapes"] = np.array([label for label, strokes in drawings.items() for _ in strokes])
    arrays["drawn_strokes"] = _as_int8(np.concatenate(list(drawings.values())))
    return arrays


def _described(traces: Floats, counts: Array) -> tuple[Array, Array]:
    parts = [slice(start, start + BATCH) for start in range(0, len(traces), BATCH)]
    outlines = np.concatenate([outline_of(traces[part], counts[part]).astype(np.float32) for part in parts])
    return path_of(traces).astype(np.float32), outlines


def _clusters(chosen: Array, paths: Array, counts: Array, random: np.random.Generator) -> list[Array]:
    """The ways in which one label is written, by k-means, the commonest first. Every cluster has several samples."""
    points = np.column_stack([paths[chosen].reshape(len(chosen), -1), np.minimum(counts[chosen], 4)])
    centres = points[random.choice(len(points), round(0.9 * len(points) ** 0.5), replace=False)]
    for _ in range(12):
        nearest = ((centres**2).sum(axis=1) - 2 * points @ centres.T).argmin(axis=1)
        groups = [np.flatnonzero(nearest == number) for number in range(len(centres))]
        groups = [group for group in groups if len(group) >= SMALLEST_CLUSTER]
        centres = np.stack([points[group].mean(axis=0) for group in groups])
    return sorted((chosen[group] for group in groups), key=len, reverse=True)


class _Learner:
    """Learning vector quantisation, by gradient descent on the very cost that `Matcher` computes."""

    def __init__(self, labels: Array, members: list[Array], paths: Array, outlines: Array) -> None:
        self.names = labels[[cluster[0] for cluster in members]]
        numbers = np.unique(labels, return_inverse=True)[1]
        self._sample_labels = torch.tensor(np.where(labels == NO_SYMBOL, -1, numbers))
        self._labels = self._sample_labels[[cluster[0] for cluster in members]]
        means = np.stack([outlines[cluster].mean(axis=0) for cluster in members])
        within = np.concatenate([outlines[cluster] - mean for cluster, mean in zip(members, means, strict=True)])
        projection = _discriminants(means, within) * 0.35
        self._paths = _parameter(np.stack([paths[cluster].mean(axis=0) for cluster in members]))
        self._middle = torch.tensor(outlines.mean(axis=0))
        self._projection = _parameter(projection)
        self._outlines = _parameter((means - self._middle.numpy()) @ projection)
        self._rarities = _parameter([-np.log(len(cluster)) for cluster in members])
        self._elastic_weight = _parameter(3.0)
        self._threshold = _parameter(14.0)

    def refine(self, traces: Floats, counts: Array, epochs: int, random: np.random.Generator) -> None:
        rates = [
            (self._paths, 0.004),
            (self._projection, 0.006),
            (self._outlines, 0.015),
            (self._rarities, 0.02),
            (self._elastic_weight, 0.02),
            (self._threshold, 0.05),
        ]
        optimiser = torch.optim.Adam([{"params": [values], "lr": rate} for values, rate in rates])
        batches = -(-len(traces) // BATCH)
        schedule = torch.optim.lr_scheduler.LinearLR(optimiser, 1.0, 0.02, epochs * batches)
        for epoch in range(epochs):
            total = 0.0
            for batch in np.array_split(random.permutation(len(traces)), batches):
                loss = self._loss(*_described(_distorted(traces[batch], random), counts[batch]), batch)
                optimiser.zero_grad()
                torch.autograd.backward(loss)
                optimiser.step()
                schedule.step()
                self._paths.data.clamp_(-1.0, 1.0)
                total += loss.item()
            print(f"prototypes: epoch {epoch + 1} of {epochs}, loss {total / batches:.3f}", flush=True)

    def _loss(self, paths: Array, outlines: Array, batch: Array) -> torch.Tensor:
        truth = self._sample_labels[batch]
        is_symbol = truth >= 0
        projected = (torch.tensor(outlines) - self._middle) @ self._projection
        with torch.no_grad():
            everyone = torch.cdist(projected, self._outlines) ** 2 + self._rarities
            # Some of a sample's own prototypes always take part, however far off they are.
            own = (everyone + 1e4 * (self._labels != truth[:, None])).topk(2, largest=False).indices
            among = everyone.scatter(1, own, -1e4).topk(min(RIVALS, len(self.names)), largest=False).indices
        right = self._labels[among] == truth[:, None]
        rough = ((projected[:, None] - self._outlines[among]) ** 2).sum(dim=2) + self._rarities[among]

        bank = ElasticBank(self._paths.detach().numpy(), WINDOW)
        distances = torch.tensor(np.stack([bank.distances(*pair) for pair in zip(paths, among.numpy(), strict=True)]))
        with torch.no_grad():
            costs = rough + self._elastic_weight * (distances + DISTANCE_FLOOR).log()
            nearest_own = (costs + 1e4 * ~right).argmin(dim=1, keepdim=True)
            moved = costs.scatter(1, nearest_own, -1e4).topk(MOVED, largest=False).indices
        along = _elastic_distances(np.repeat(paths, MOVED, axis=0), self._paths[among.gather(1, moved).ravel()])
        distances = distances.scatter(1, moved, along.reshape(-1, MOVED))
        costs = rough + self._elastic_weight * (distances + DISTANCE_FLOOR).log() - self._threshold

        matching = _surprise(torch.nn.functional.pad(costs, (0, 1)), torch.column_stack([right, ~is_symbol]))
        narrowing = _surprise(rough[is_symbol], right[is_symbol])
        return matching + 0.2 * narrowing

    def arrays(self) -> dict[str, Array]:
        with torch.no_grad():
            return {
                "prototype_labels": self.names,
                "prototype_paths": _as_int8(self._paths.numpy(force=True)),
                "prototype_outlines": (self._outlines + self._middle @ self._projection).half().numpy(),
                "prototype_rarities": (self._rarities - self._threshold).numpy(),
                "outline_projection": self._projection.numpy(force=True),
                "elastic_weight": self._elastic_weight.numpy(force=True),
            }


def _surprise(costs: torch.Tensor, right: torch.Tensor) -> torch.Tensor:
    """Minus the log chance of a right answer. Sharpened, since only each label's nearest prototype counts in use."""
    own, rival = ((-2 * costs.masked_fill(mask, 1e4)).logsumexp(dim=1) / 2 for mask in (~right, right))
    return torch.nn.functional.softplus(rival - own).mean()


def _parameter(values: Any) -> torch.Tensor:
    return torch.tensor(values, dtype=torch.float32, requires_grad=True)


def _discriminants(means: Array, within: Array) -> Array:
    """The directions in which clusters lie farthest apart for their spread, scaled to make that spread 1."""
    spreads, axes = np.linalg.eigh(np.cov(within.T))
    whitening = axes / np.sqrt(spreads + 0.002)
    directions: Array = whitening @ np.linalg.eigh(np.cov((means @ whitening).T))[1][:, -OUTLINE_SIZE:]
    return directions


def _distorted(traces: Floats, random: np.random.Generator) -> Floats:
    """Each slanted and stretched a little."""
    warps = np.eye(2) + random.normal(size=(len(traces), 2, 2)) * [[0.1, 0.05], [0.11, 0.1]]
    return np.concatenate([in_unit_square(traces[..., :2] @ warps), traces[..., 2:]], axis=-1)


def _elastic_distances(queries: Array, prototypes: torch.Tensor) -> torch.Tensor:
    """The kernel's distance for each pair, with a gradient along the best path, which the kernel does not keep."""
    cells = torch.cdist(torch.tensor(queries), prototypes.detach()).square().permute(1, 2, 0).contiguous().numpy()
    totals = np.full((POINTS + 1, POINTS + 1, len(queries)), np.inf, dtype=np.float32)
    totals[0, 0] = 0.0
    for i in range(POINTS):
        for j in range(max(i - WINDOW + 1, 0), min(i + WINDOW, POINTS)):
            totals[i + 1, j + 1] = cells[i, j] + np.minimum(
                np.minimum(totals[i, j], totals[i, j + 1]), totals[i + 1, j]
            )
    pair = np.arange(len(queries))
    row = column = np.full(len(queries), POINTS - 1)
    steps = []
    while len(pair):
        steps.append((pair, row, column))
        way = np.argmin([totals[row, column, pair], totals[row, column + 1, pair], totals[row + 1, column, pair]], 0)
        row, column = row - (way != 2), column - (way != 1)
        pair, row, column = pair[row >= 0], row[row >= 0], column[row >= 0]
    pair, row, column = (np.concatenate(part) for part in zip(*steps, strict=True))
    met = prototypes.flatten(0, 1).index_select(0, torch.tensor(pair * POINTS + column))
    squares = ((met - torch.tensor(queries[pair, row])) ** 2).sum(dim=1)
    return torch.zeros(len(queries)).index_add(0, torch.tensor(pair), squares)


def _drawing(arrays: dict[str, Array], label: str, examples: Sequence[Example], clusters: list[Array]) -> Floats:
    """The stroke-by-stroke average of one of the label's larger clusters: the one that reads most surely."""
    averages = []
    for cluster in clusters[:6]:
        count = np.bincount([len(examples[number].strokes) for number in cluster]).argmax()
        alike = [examples[number].strokes for number in cluster if len(examples[number].strokes) == count]
        if len(alike) >= SMALLEST_CLUSTER:
            points = np.array([[resample(stroke.xy, DRAWN_POINTS) for stroke in strokes] for strokes in alike])
            average = in_unit_square(in_unit_square(points.reshape(len(alike), -1, 2)).mean(axis=0))
            averages.append(average.reshape(count, DRAWN_POINTS, 2))
    matcher = Matcher(arrays)
    own = np.array(matcher.labels) == label

    def doubt(average: Floats) -> float:
        costs = matcher.costs([Stroke(xy) for xy in average])
        return float(costs[own][0] - costs[~own].min(initial=0.0))

    return min(averages, key=doubt)


def _as_int8(values: Array) -> Array:
    rounded: Array = np.rint(values * INT8_ONE).astype(np.int8)
    return rounded
