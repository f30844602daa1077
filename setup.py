"""Builds the Cython kernels; everything else is in pyproject.toml."""

from pathlib import Path

from Cython.Build import cythonize
from setuptools import Extension, setup

KERNELS = Path("kernels")

extensions = [
    Extension(
        f"nibmath.kernels.{source.stem}",
        [str(source)],
        include_dirs=[str(KERNELS)],
        depends=[str(header) for header in KERNELS.glob("*.h")],
        extra_compile_args=["-O3"],
    )
    for source in sorted(KERNELS.glob("*.pyx"))
]
setup(ext_modules=cythonize(extensions, language_level=3))
