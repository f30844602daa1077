"""Builds nibmath for an ARM board on a PC, and runs it there under qemu-user, with Debian's own Python and NumPy."""

import hashlib
import os
import shutil
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parent.parent
CACHE = CHECKOUT / ".cache" / "cross"

SUITE = "bookworm"
PYTHON_VERSION = "3.11"
PACKAGES = "python3,libpython3-dev,python3-numpy,python3-lxml,python3-pytest,python3-hypothesis"


@dataclass(frozen=True)
class Architecture:
    name: str
    triplet: str
    qemu: str

    @property
    def compiler(self) -> str:
        return f"{self.triplet}-gcc"

    def missing_tools(self) -> list[str]:
        return [tool for tool in (self.compiler, self.qemu, "mmdebstrap") if not shutil.which(tool)]


ARM64 = Architecture("arm64", "aarch64-linux-gnu", "qemu-aarch64")
ARMHF = Architecture("armhf", "arm-linux-gnueabihf", "qemu-arm")


def sysroot(architecture: Architecture) -> Path:
    """Debian's packages for the architecture, unpacked. They are downloaded on first use."""
    contents = hashlib.sha256(PACKAGES.encode()).hexdigest()[:8]
    root = CACHE / architecture.name / f"{SUITE}-{contents}"
    if not root.exists():
        root.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=root.parent) as folder:
            unfinished = Path(folder, "root")
            options = ["--quiet", "--variant=extract", "--mode=chrootless", f"--architectures={architecture.name}"]
            subprocess.run(["mmdebstrap", *options, f"--include={PACKAGES}", SUITE, unfinished], check=True)
            unfinished.rename(root)
    return root


def build(architecture: Architecture) -> Path:
    """Runs setup.py with the cross compiler, and returns the folder that holds the package."""
    headers = sysroot(architecture) / "usr/include"
    library = _library(architecture)
    environment = {
        "CC": architecture.compiler,
        "LDSHARED": f"{architecture.compiler} -shared -L/usr/{architecture.triplet}/lib",
        "CFLAGS": f"-DNDEBUG -fwrapv -I{headers}/python{PYTHON_VERSION} -idirafter {headers}",
        "SETUPTOOLS_EXT_SUFFIX": f".cpython-{PYTHON_VERSION.replace('.', '')}-{architecture.triplet}.so",
    }
    folders = [f"--build-base={library.parent / 'build'}", f"--build-lib={library}"]
    command = [sys.executable, "setup.py", "--quiet", "build", f"--parallel={os.cpu_count()}", *folders]
    subprocess.run(command, cwd=CHECKOUT, env=os.environ | environment, check=True)
    return library


def python_command(architecture: Architecture, cpu: str) -> list[str]:
    """The command of a Python that imports the last `build`, on one of the CPUs of `qemu -cpu help`."""
    root = sysroot(architecture)
    libraries = root / "usr/lib" / architecture.triplet
    environment = {
        # Unpacking runs no scripts, so nothing has linked BLAS and LAPACK into the usual folder.
        "LD_LIBRARY_PATH": f"{libraries}/blas:{libraries}/lapack",
        "PYTHONHOME": root / "usr",
        "PYTHONPATH": _library(architecture),
    }
    settings = [word for name, value in environment.items() for word in ("-E", f"{name}={value}")]
    # Under emulation, compiling the standard library anew would take longer than most runs.
    qemu = [architecture.qemu, "-cpu", cpu, "-L", str(root), "-U", "PYTHONDONTWRITEBYTECODE", *settings]
    return [*qemu, f"{root}/usr/bin/python{PYTHON_VERSION}", "-s"]


def _library(architecture: Architecture) -> Path:
    return CACHE / architecture.name / "lib"
