"""The commands and their options."""

import math
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Sequence
from pathlib import Path
from typing import NoReturn

from ... import __version__
from ...analysis.engines import DEFAULT_ENGINE, DEFAULT_SYMBOL_GAP_MS, ENGINES, make_engine
from ...kernels import PRECISIONS
from ...recognizer.ink import InkError
from ...recognizer.profile import Profile, checked_text
from ...recognizer.symbol_sets import SYMBOL_SETS
from ..pen.calibration import ROTATIONS, Calibration
from .capture import run_capture
from .pad import run_pad_command
from .recognize import FORMATS, run_recognize
from .streams import complain

USAGE_STATUS = 2

_PROFILE_HELP = "the data folder with the writer's profile (default: the pad's)"


class _Parser(ArgumentParser):
    def error(self, message: str) -> NoReturn:
        complain(f"{message} (see `{self.prog} --help`)")
        self.exit(USAGE_STATUS)


def parse_arguments(argv: Sequence[str]) -> Namespace:
    """The options, with `run` to call, and `engine`, its empty `profile` and `calibration` where they apply."""
    if not argv or (argv[0].startswith("-") and argv[0] not in ("-h", "--help", "--version")):
        argv = ["pad", *argv]
    parser, commands = _parsers()
    if argv[0] not in commands:
        parser.parse_args(argv)  # help, the version or an error: each of them exits
    parser = commands[argv[0]]
    # Options may stand between file names. In Python 3.11, that way of parsing loses a "--".
    options = parser.parse_args(argv[1:]) if "--" in argv else parser.parse_intermixed_args(argv[1:])
    try:
        _check_together(options)
        if "rotate" in options:
            options.calibration = Calibration(options.rotate, options.mirror, options.matrix)
        if "engine_name" in options:
            options.profile = Profile()
            options.engine = make_engine(
                options.engine_name,
                precision=options.precision,
                symbols=options.symbols,
                symbol_gap_ms=options.gap,
                profile=options.profile,
            )
    except ValueError as error:
        parser.error(str(error))
    return options


def _check_together(options: Namespace) -> None:
    if options.run is run_recognize and options.alternatives and options.format != "json":
        raise ValueError("--alternatives needs --format json")
    if options.run is _run_teach and bool(options.files) == bool(options.list or options.undo or options.forget):
        raise ValueError("give either files to teach from, or one of --list, --undo and --forget")


def _run_teach(options: Namespace) -> int:
    from .teach import run_teach

    return run_teach(options)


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
    pad.add_argument("--data", metavar="DIR", type=Path, help="where formulas and the writer's profile are kept")
    pad.add_argument("--screenshot", metavar="PNG", type=Path, help="save the screen and exit, after any recording")
    _add_engine_options(pad)
    _add_pen_options(pad)

    recognize = command("recognize", "read one formula from each InkML file or pen recording")
    recognize.set_defaults(run=run_recognize)
    recognize.add_argument("files", metavar="FILE", nargs="+", help="- is standard input")
    recognize.add_argument("--as", choices=["math"], help="what the ink is (default: math)")
    recognize.add_argument("--format", choices=FORMATS, default="mathml", help="one line a file (default: mathml)")
    recognize.add_argument("--live", action="store_true", help="read stroke by stroke, as the pad does")
    recognize.add_argument("--alternatives", action="store_true", help="add other readings of the formula to the JSON")
    recognize.add_argument("--data", metavar="DIR", type=Path, help=_PROFILE_HELP)
    _add_engine_options(recognize)

    teach = command("teach", "teach nibmath your handwriting, or a symbol that it does not know")
    teach.set_defaults(run=_run_teach)
    teach.add_argument("files", metavar="FILE", nargs="*", help="InkML with a labelled trace group for each sample")
    teach.add_argument("--data", metavar="DIR", type=Path, help=_PROFILE_HELP)
    add = teach.add_mutually_exclusive_group().add_argument
    add("--symbol", metavar="TEXT", type=_symbol, help="each InkML file or pen recording is one sample of this symbol")
    add("--list", action="store_true", help="print each symbol in the profile, and how many samples it has")
    add("--undo", action="store_true", help="take back the last teach")
    add("--forget", metavar="TEXT", type=_symbol, help="remove every sample of this symbol")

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


def _symbol(name: str) -> str:
    try:
        return checked_text(name)
    except InkError as error:
        raise ArgumentTypeError(str(error)) from None


def _matrix(text: str) -> tuple[float, ...]:
    try:
        return tuple(map(float, text.replace(",", " ").split()))
    except ValueError:
        raise ArgumentTypeError(f"{text!r} is not six numbers") from None
