"""Arithmetic, fast: Cython kernels behind small checked wrappers."""
