from typing import NamedTuple

import pytest
from nibmath.device.cli.main import main
from nibmath.device.pen.evemu_writer import write_evemu
from nibmath.recognizer.ink import Stroke
from nibmath.recognizer.inkml.writer import write_inkml


class Outcome(NamedTuple):
    status: int
    out: list[str]
    err: list[str]


@pytest.fixture
def nibmath(capfd):
    """Runs the command in this process."""

    def run(*arguments):
        try:
            status = main([str(argument) for argument in arguments])
        except SystemExit as stop:
            status = stop.code
        out, err = capfd.readouterr()
        return Outcome(status, out.splitlines(), err.splitlines())

    return run


@pytest.fixture
def inkml(tmp_path, one_plus_one):
    path = tmp_path / "sum.inkml"
    path.write_bytes(write_inkml([Stroke.from_points(points) for points in one_plus_one]))
    return path


@pytest.fixture
def recording(tmp_path, one_plus_one):
    path = tmp_path / "sum.evemu"
    path.write_text(write_evemu([Stroke.from_points(points) for points in one_plus_one]))
    return path
