"""The commands and their options."""

import math
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Sequence
from pathlib import Path
from typing import NoReturn

from ... import __version__
from ...analysis.engines import DEFAULT_ENGINE, DEFAULT_SYMBOL_GAP_MS, ENGINES, make_engine
from ...kernels import PRECISIONS
from ...recognizer.symbol_sets import SYMBOL_SETS
from ..pen.calibration import ROTATIONS, Calibration
from .capture import run_capture
from .pad import run_pad_command
from .recognize import FORMATS, run_recognize
from .streams import complain

USAGE_STATUS = 2


class _Parser(ArgumentParser):
    def error(self, message: str) -> NoReturn:
        complain(f"{message} (see `{self.prog} --help`)")
        self.exit(USAGE_STATUS)


def parse_arguments(argv: Sequence[str]) -> Namespace:
    """The options, with `run` to call, and `engine` and `calibration` ready where the command has them."""
    if not argv or (argv[0].startswith("-") and argv[0] not in ("-h", "--help", "--version")):
        argv = ["pad", *argv]
    parser, commands = _parsers()
    if argv[0] not in commands:
        parser.parse_args(argv)  # help, the version or an error: each of them exits
    parser = commands[argv[0]]
    # Options may stand between file names. In Python 3.11, that way of parsing loses a "--".
    options = parser.parse_args(argv[1:]) if "--" in argv else parser.parse_intermixed_args(argv[1:])
    try:
        if "rotate" in options:
            options.calibration = Calibration(options.rotate, options.mirror, options.matrix)
        if "engine_name" in options:
            options.engine = make_engine(
                options.engine_name, precision=options.precision, symbols=options.symbols, symbol_gap_ms=options.gap
            )
    except ValueError as error:
        parser.error(str(error))
    return options


def _parsers() -> tuple[ArgumentParser, dict[str, _Parser]]:
    parser = _Parser(prog="nibmath", description="Handwritten mathematics to MathML. With no command, opens the pad.")
    parser.add_argument("--version", action="version", version=f"nibmath {__version__}")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND")

    def command(name: str, summary: str) -> ArgumentParser:
        return commands.add_parser(name, help=summary, description=summary, allow_abbrev=False)

    pad = command("pad", "write a formula on the screen, then save or send it")
    pad.set_defaults(run=run_pad_command)
    pad.add_argument("--pen", metavar="DEVICE_OR_RECORDING", help="default: every pen and touch screen that is found")
    pad.add_argument("--link", metavar="plain:PORT", help="send formulas to a serial port, one line of MathML each")
    pad.add_argument("--data", metavar="DIR", type=Path, help="where formulas are saved")
    pad.add_argument("--screenshot", metavar="PNG", type=Path, help="save the screen and exit, after any recording")
    _add_engine_options(pad)
    _add_pen_options(pad)

    recognize = command("recognize", "read one formula from each InkML file or pen recording")
    recognize.set_defaults(run=run_recognize)
    recognize.add_argument("files", metavar="FILE", nargs="+", help="- is standard input")
    recognize.add_argument("--as", choices=["math"], help="what the ink is (default: math)")
    recognize.add_argument("--format", choices=FORMATS, default="mathml", help="one line a file (default: mathml)")
    recognize.add_argument("--live", action="store_true", help="read stroke by stroke, as the pad does")
    _add_engine_options(recognize)

    capture = command("capture", "write the ink of a pen, a recording or an InkML file as plain InkML")
    capture.set_defaults(run=run_capture)
    capture.add_argument("source", metavar="DEVICE_OR_FILE", help="a device is read until Ctrl-C; - is standard input")
    _add_pen_options(capture)
    return parser, commands.choices


def _add_engine_options(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("recognition").add_argument
    add("--engine", dest="engine_name", choices=ENGINES, default=DEFAULT_ENGINE, help="default: %(default)s")
    add("--precision", choices=PRECISIONS, default="fixed", help="the kernels' arithmetic (default: %(default)s)")
    add("--symbols", metavar="SET", help=f"{', '.join(SYMBOL_SETS)}, or a list such as '0123456789+-=x' (default: all)")
    add(
        "--symbol-gap",
        dest="gap",
        metavar="MS",
        type=_milliseconds,
        default=DEFAULT_SYMBOL_GAP_MS,
        help="the elastic engine's timer: a longer pause suggests a new symbol (default: %(default)g)",
    )


def _add_pen_options(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("how the pen's surface lies on the screen").add_argument
    add("--rotate", type=int, choices=ROTATIONS, default=0, help="degrees clockwise")
    add("--mirror", action="store_true", help="swap left and right")
    add("--calibration", dest="matrix", metavar="'A B C D E F'", type=_matrix, help="libinput's calibration matrix")


def _milliseconds(text: str) -> float:
    try:
        value = float(text.removesuffix("ms"))
    except ValueError:
        value = math.nan
    if not 0 <= value < math.inf:
        raise ArgumentTypeError(f"{text!r} is not a number of milliseconds")
    return value


def _matrix(text: str) -> tuple[float, ...]:
    try:
        return tuple(map(float, text.replace(",", " ").split()))
    except ValueError:
        raise ArgumentTypeError(f"{text!r} is not six numbers") from None
