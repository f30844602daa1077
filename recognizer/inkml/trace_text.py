"""The text of a <trace>: points parted by commas, with values that may be differences."""

import math
import re
from collections.abc import Iterable, Mapping
from typing import NamedTuple

import numpy as np

from ..ink import Floats, InkError

# The longest match wins, so "3-5" and "0.9.4" are two values each. The last branch keeps junk, to be reported.
_VALUE = re.compile(
    r"""(?: [!'"]\s* )?
        (?: (?: [-+]\s* )? (?: (?: \d+\.?\d* | \.\d+ ) (?: [eE][-+]?\d+ )? | \#[\dA-Fa-f]+ ) | [TF*?] )
        | \S+""",
    re.VERBOSE,
)
_EXPLICIT, _DIFFERENCE, _SECOND_DIFFERENCE = _ORDERS = ("!", "'", '"')
_BOOLEANS = {"T": 1.0, "F": 0.0}


class Columns(NamedTuple):
    """Where a point has the values that we use."""

    places: Mapping[str, int]
    """Always has X and Y."""
    regular: int
    """How many values every point should have."""
    total: int
    """How many it may have, with the intermittent channels."""
    defaults: Mapping[str, str]
    """What a channel holds until a point gives it a value, where the format says."""


def decode_trace(text: str, columns: Columns) -> dict[str, Floats]:
    """Each channel's values as written, with the differences summed. The text holds at least one point."""
    points = text.replace("\n", " ").split(",")
    try:
        table = np.loadtxt(points, comments=None, ndmin=2)
    except ValueError:
        return _decode_points(points, columns)
    places = _usable_places(columns, {table.shape[1]}, len(table))
    return {name: table[:, place] for name, place in places.items()}


def values_per_point(text: str) -> int:
    """Judged by the first point."""
    return len(_VALUE.findall(text.partition(",")[0]))


def _decode_points(points: list[str], columns: Columns) -> dict[str, Floats]:
    """The whole grammar, for what is not a plain table of numbers."""
    rows = [row for row in map(_VALUE.findall, points) if row]
    channels = {}
    for name, place in _usable_places(columns, set(map(len, rows)), len(rows)).items():
        tokens = [row[place] if place < len(row) else "*" for row in rows]
        if tokens[0] == "*":
            tokens[0] = columns.defaults.get(name, "*")
        values = np.array(_integrate(tokens))
        given = np.flatnonzero(~np.isnan(values))
        if len(given) == len(values):
            channels[name] = values
        elif len(given):
            channels[name] = np.interp(np.arange(len(values)), given, values[given])
        elif name in ("X", "Y"):
            raise InkError(f"a trace gives no value for {name}")
    return channels


def _usable_places(columns: Columns, widths: set[int], point_count: int) -> dict[str, int]:
    """The channels that can be told apart in points that have these numbers of values."""
    fewest, most = min(widths), max(widths)
    present = {name: place for name, place in columns.places.items() if place < most}
    if "X" in present and "Y" in present:
        if columns.regular <= fewest and most <= columns.total:
            return present
        # Some CROHME files declare a channel that they never write. Which one is missing, nothing says.
        if fewest == most < columns.regular and max(present["X"], present["Y"]) == 1:
            return {"X": present["X"], "Y": present["Y"]}
        # Undeclared values follow the declared ones, unless they are further points that lack their commas.
        if fewest == most > columns.total and (point_count > 1 or most < 2 * columns.regular):
            return present
    odd = fewest if fewest < columns.regular else most
    raise InkError(f"a point has {odd} value{'s' * (odd != 1)} where its trace format has {columns.regular} channels")


def _integrate(tokens: Iterable[str]) -> list[float]:
    """One channel's values, NaN where none is known. A prefix holds until the next one."""
    values = []
    order, value, velocity, acceleration = _EXPLICIT, math.nan, 0.0, 0.0
    for token in tokens:
        if token[0] in _ORDERS:
            order, token = token[0], token[1:].lstrip()
        if token == "?":
            values.append(math.nan)
            continue
        known = not math.isnan(value)
        if order == _EXPLICIT:
            previous, value = value, value if token == "*" else _number(token)
            velocity, acceleration = value - previous if known else 0.0, 0.0
        elif not known:
            raise InkError("a trace starts with a difference instead of a value")
        elif order == _DIFFERENCE:
            previous, velocity = velocity, velocity if token == "*" else _number(token)
            acceleration = velocity - previous
            value += velocity
        else:
            acceleration = acceleration if token == "*" else _number(token)
            velocity += acceleration
            value += velocity
        values.append(value)
    return values


def _number(token: str) -> float:
    joined = "".join(token.split())
    try:
        value = float.fromhex(joined.replace("#", "0x")) if "#" in joined else float(_BOOLEANS.get(joined, joined))
    except (ValueError, OverflowError):
        value = math.nan
    if not math.isfinite(value):
        raise InkError(f"a trace has {token[:40]!r} where a finite number belongs")
    return value
