"""Cross-compiles every kernel, and runs the other tests of this folder on it under qemu-user."""

import subprocess
from pathlib import Path

import pytest
from nibmath.deploy import cross_build
from nibmath.deploy.cross_build import ARM64, ARMHF

HERE = Path(__file__).resolve()
SHOW_PATHS_AND_TEST = """
import sys, pytest, nibmath.kernels
print(*nibmath.kernels.PATHS)
sys.exit(pytest.main(sys.argv[1:]))
"""


@pytest.mark.parametrize(
    ("architecture", "cpu", "paths", "selection"),
    [
        pytest.param(ARM64, "cortex-a53", "neon portable", "", id="arm64"),
        pytest.param(ARMHF, "cortex-a7", "neon portable", "", id="armhf"),
        pytest.param(ARMHF, "cortex-a9,neon=off", "portable", "bit_for_bit or every_distance", id="armhf-without-neon"),
    ],
)
def test_the_kernels_pass_on_arm(architecture, cpu, paths, selection):
    if missing := architecture.missing_tools():
        pytest.skip(f"not installed: {', '.join(missing)}")
    cross_build.build(architecture)
    options = ["-q", "-p", "no:cacheprovider", "-k", selection, f"--ignore={HERE}", HERE.parent]
    command = [*cross_build.python_command(architecture, cpu), "-c", SHOW_PATHS_AND_TEST, *options]
    run = subprocess.run(command, cwd=cross_build.CHECKOUT, capture_output=True, text=True)
    assert run.returncode == 0, run.stdout + run.stderr
    assert run.stdout.splitlines()[0] == paths
