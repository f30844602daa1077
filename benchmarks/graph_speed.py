"""One stroke's update beside onnxruntime, on one thread: python -m nibmath.benchmarks.graph_speed CORPORA"""

import argparse
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from time import process_time

import numpy as np
import onnxruntime

from ..analysis.engine import Engine
from ..analysis.engines import make_engine
from ..analysis.graph.engine import GraphEngine
from ..recognizer.graph.features import describe_context
from ..recognizer.graph.network import Network, Reader
from ..recognizer.ink import Stroke
from ..recognizer.weights import MODELS, load_arrays
from ..training.corpora import formula_samples
from .graph_speed_updates import update_seconds
from .peer_onnx import OnnxNetwork, network_model, sessions

NETWORKS = ("strokes", "symbols")
MOST_LOGIT_ERROR = 0.1
"""Ours leaves out the faintest attention, and onnxruntime's does not."""


class Peer:
    """The engine, with onnxruntime running the networks afresh."""

    def __init__(self, strokes: onnxruntime.InferenceSession, symbols: onnxruntime.InferenceSession) -> None:
        self._networks = OnnxNetwork(strokes), OnnxNetwork(symbols)
        engine = make_engine("graph")
        assert isinstance(engine, GraphEngine)
        engine._decoder._strokes, engine._decoder._symbols = map(Reader, self._networks)
        self._engine: Engine = engine

    def seconds(self, strokes: Sequence[Stroke]) -> tuple[list[float], list[float]]:
        """For each stroke: the whole update, and one bare pass of each network, whatever the decoder asked for."""
        whole, firsts = [], []
        for seconds in update_seconds(self._engine, strokes):
            whole.append(seconds)
            firsts.append([(network.session, network.fed[0]) for network in self._networks])
            for network in self._networks:
                network.fed.clear()
        bare = []
        for passes in firsts:
            started = process_time()
            for session, features in passes:
                session.run(None, features)
            bare.append(process_time() - started)
        return whole, bare


def logit_errors(ours: Network, theirs: Network, formulas: Sequence[Sequence[Stroke]]) -> Iterator[float]:
    for strokes in formulas:
        logits = []
        for network in (ours, theirs):
            shapes, marks = network.embed([(stroke,) for stroke in strokes])
            logits.append(network.logits(shapes, *describe_context(marks.rasters, marks.outlines)))
        yield from (float(np.abs(a - b).max()) for a, b in zip(*logits, strict=True))


def checked_sessions(name: str, formulas: Sequence[Sequence[Stroke]]) -> dict[str, onnxruntime.InferenceSession]:
    arrays = load_arrays(MODELS / f"graph-{name}.npz")
    found = sessions(network_model(arrays))
    error = max(logit_errors(Network(arrays, "float"), OnnxNetwork(found["ort-float"]), formulas))
    print(f"The {name} network's float logits differ from onnxruntime's by {error:.3f} at most")
    if not error <= MOST_LOGIT_ERROR:
        raise SystemExit("the ONNX graph is not the same network")
    return found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path, help="the unpacked corpora")
    parser.add_argument("--every", type=int, default=1, help="take only every n-th formula of val2014")
    args = parser.parse_args()
    formulas = [formula.strokes for formula in formula_samples(args.corpora, "val2014")[:: args.every]]
    by_stroke, by_symbol = (checked_sessions(name, formulas[:20]) for name in NETWORKS)
    engine, peers = make_engine("graph"), {kind: Peer(by_stroke[kind], by_symbol[kind]) for kind in by_stroke}

    ours: list[float] = []
    theirs: dict[str, dict[str, list[float]]] = defaultdict(lambda: defaultdict(list))
    for strokes in formulas:
        ours += update_seconds(engine, strokes)
        for kind, peer in peers.items():
            whole, bare = peer.seconds(strokes)
            theirs["one bare pass of each network"][kind] += bare
            theirs["in place of our networks"][kind] += whole

    def row(title: str, seconds: list[float]) -> list[float]:
        ms: list[float] = (1000 * np.percentile(seconds, [50, 95])).tolist()
        print(f"{title:44} {ms[0]:7.3f} {ms[1]:7.3f}")
        return ms

    print(f"{f'CPU ms for {len(ours):,} updates of {len(formulas)} formulas':44} {'median':>7} {'95th':>7}")
    own = row("nibmath, the whole update", ours)
    for use, kinds in theirs.items():
        speed = np.min([row(f"{kind}, {use}", seconds) for kind, seconds in kinds.items()], axis=0) / own
        print(f"{'  speed against the better':44} {speed[0]:6.2f}x {speed[1]:6.2f}x")


if __name__ == "__main__":
    main()
