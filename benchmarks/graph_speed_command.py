"""The cost of `nibmath recognize` as a whole: python -m nibmath.benchmarks.graph_speed_command CORPORA STUDY

STUDY is the stroke_graph.py of the feasibility study, whose parsing and forward pass are the yardstick for a folder.
"""

import argparse
import compileall
import os
import resource
import runpy
import subprocess
import sys
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from time import process_time
from xml.etree import ElementTree

import numpy as np
import torch

from ..recognizer.weights import MODELS

PACKAGE = Path(__file__).resolve().parent.parent
PARTS = ("analysis", "device", "kernels", "output", "recognizer")
RECOGNIZE = ("-m", "nibmath", "recognize", "--format", "json")
STUDY_CLASSES = 101
# A child's ru_maxrss starts from its parent's size, so the child reports its own.
FOOTPRINT = """
import sys
from nibmath.device.cli.main import main
main(sys.argv[1:])
print(open("/proc/self/status").read().split("VmHWM:")[1].split()[0], "torch" in sys.modules)
"""


def python(*arguments: str | Path) -> str:
    environment = os.environ | {"OPENBLAS_NUM_THREADS": "1"}
    return subprocess.check_output([sys.executable, *arguments], env=environment, encoding="utf-8")


def python_seconds(*arguments: str | Path) -> float:
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    python(*arguments)
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before


def study_seconds(study: Path, files: Sequence[Path]) -> float:
    """Its start-up and decoding are left out. Its weights are untrained, which costs the same."""
    names = runpy.run_path(str(study))
    network, started = names["Net"](STUDY_CLASSES).eval(), process_time()
    with torch.no_grad():
        for file in files:
            ink = np.stack([*names["traces"](ElementTree.fromstring(file.read_bytes())).values()])
            network(torch.from_numpy(ink)[None], torch.ones(1, len(ink), dtype=torch.bool))
    return process_time() - started


def compare(title: str, ours: Callable[[], float], peer: str, theirs: Callable[[], float], rounds: int) -> None:
    own, other = np.min([(ours(), theirs()) for _ in range(rounds)], axis=0)
    print(f"{title}: {own:.3f} s of CPU, which is {own / other:.2f} times the {other:.3f} s of {peer}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path, help="the unpacked corpora")
    parser.add_argument("study", type=Path, help="the study's stroke_graph.py")
    args = parser.parse_args()
    files = sorted((args.corpora / "math/val2014").glob("*.inkml"))
    torch.set_num_threads(1)
    compileall.compile_dir(PACKAGE, maxlevels=0, quiet=1)  # as an installation does
    for part in PARTS:
        compileall.compile_dir(PACKAGE / part, quiet=1)

    imports = "import numpy, lxml.etree"
    one_file, folder = partial(python_seconds, *RECOGNIZE, files[0]), partial(python_seconds, *RECOGNIZE, *files)
    compare("One file, cold", one_file, f"`{imports}`", partial(python_seconds, "-c", imports), rounds=10)
    study = partial(study_seconds, args.study, files)
    compare(f"{len(files)} files", folder, "the study's parsing and forward pass", study, rounds=2)
    kibibytes, has_torch = python("-c", FOOTPRINT, "recognize", *files).split()[-2:]
    print(f"Resident at the peak: {int(kibibytes) * 1024 / 1e6:.0f} MB. PyTorch imported: {has_torch}")
    print(f"Model files: {sum(file.stat().st_size for file in MODELS.glob('graph-*.npz')) / 1e6:.2f} MB")


if __name__ == "__main__":
    main()
