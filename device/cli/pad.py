"""`nibmath pad`: the screen."""

from argparse import Namespace


def run_pad_command(options: Namespace) -> int:
    from ..pad.launch import run_pad

    return run_pad(
        engine=options.engine,
        profile=options.profile,
        pen=options.pen,
        link=options.link,
        data=options.data,
        screenshot=options.screenshot,
        calibration=options.calibration,
    )
