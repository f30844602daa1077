import functools
import tarfile
from pathlib import Path

import numpy as np
import pytest
from hypothesis import settings

CORPORA = Path(__file__).resolve().parents[2] / "shared" / "corpora"

settings.register_profile("seeded", derandomize=True, database=None, deadline=None, max_examples=50)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def corpus(tmp_path_factory):
    """Gives the unpacked folder of a public corpus, such as corpus("formats")."""

    @functools.cache
    def unpack(name):
        archive = CORPORA / f"{name}.tar.xz"
        if not archive.exists():
            pytest.skip(f"the corpus ../shared/corpora/{archive.name} is not beside this checkout")
        folder = tmp_path_factory.mktemp("corpus")
        with tarfile.open(archive) as packed:
            # Debian 12's Python 3.11.2 has no filters; later ones warn without one.
            packed.extraction_filter = getattr(tarfile, "data_filter", None)
            packed.extractall(folder)
        return folder / name

    return unpack


@pytest.fixture
def one_plus_one():
    """Synthetic ink of 1+1, as lists of (x, y) points."""
    lines = [((0, 0), (0, 100)), ((50, 50), (110, 50)), ((80, 20), (80, 80)), ((160, 0), (160, 100))]
    return [np.linspace(start, end, 20).tolist() for start, end in lines]
