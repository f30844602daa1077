"""Asks the CPU for its vector instructions."""


def available_paths():
    """The name and number of each code path that runs here, fastest first."""
    paths = {"avx512": PATH_AVX512, "avx2": PATH_AVX2, "neon": PATH_NEON, "portable": PATH_PORTABLE}
    return {name: path for name, path in paths.items() if cpu_runs(path)}
