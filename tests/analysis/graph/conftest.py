import pytest
from nibmath.analysis.engines import make_engine


@pytest.fixture(scope="session")
def engine():
    return make_engine("graph")
