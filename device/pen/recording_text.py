"""The text that evemu-record, evemu-describe and evtest print."""

import io
import json
import re
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from ...recognizer.ink import InkError
from ...recognizer.ink_bytes import check_file_size
from .codes import EV_ABS, EV_KEY, EV_SYN, SYN_DROPPED, SYN_REPORT
from .description import Axis, Description, RawEvent

EventTable = NDArray[np.void]
EVENT_FIELDS = np.dtype([("ms", "f8"), ("kind", "i4"), ("code", "i4"), ("value", "i8")], align=True)

_SECONDS = r"([0-9]{1,12}\.[0-9]{1,9})"
_INTEGER = r"(-?[0-9]{1,10})"
_HEX = r"([0-9a-fA-F]{1,4})"
_LABEL = r"\([^)\n]{0,60}\)"
_EVENT_START = re.compile(r"^[ \t]*(?:\^C)?(?:E:[ \t]+[-0-9]|Event: time )", re.MULTILINE)
# Every line that starts like an event matches. Its groups are empty if the rest is damaged.
_EVEMU_EVENT = re.compile(
    rf"^[ \t]*(?:\^C)?E:(?:[ \t]+{_SECONDS}[ \t]+{_HEX}[ \t]+{_HEX}[ \t]+{_INTEGER}(?![^\s#^]))?", re.MULTILINE
)
_EVTEST_EVENT = re.compile(
    rf"^[ \t]*(?:\^C)?Event: (?:time {_SECONDS}, (?:"
    rf"type ([0-9]{{1,4}}) {_LABEL}, code ([0-9]{{1,4}}) {_LABEL}, value (?:{_INTEGER}|[0-9a-f]{{1,8}})(?![^\s^])"
    r"|[-+>]+ ([A-Za-z_ ]{1,30}) [-+<]))?",
    re.MULTILINE,
)
_EVTEST_SYNCS = {"SYN_REPORT": SYN_REPORT, "Report Sync": SYN_REPORT, "EV_SYN": SYN_REPORT, "SYN_DROPPED": SYN_DROPPED}

_NAME = re.compile(r'^[ \t]*(?:N: (.*)|Input device name: "(.*)")', re.MULTILINE)
_EVEMU_BITS = re.compile(r"^[ \t]*(P:|B: 01)((?: [0-9a-f]{2}){1,8})", re.MULTILINE)
_EVEMU_AXIS = re.compile(rf"^[ \t]*A: {_HEX} {_INTEGER} {_INTEGER} \S+ \S+(?: {_INTEGER})?", re.MULTILINE)
_LISTING = re.compile(
    rf"^[# \t]*(Event type|Event code|Property +type|Value|Min|Max|Resolution)[ \t]+{_INTEGER}", re.MULTILINE
)


def decode(data: bytes) -> str:
    check_file_size(data)
    return io.TextIOWrapper(io.BytesIO(data), json.detect_encoding(data), errors="replace").read()


def find_events(text: str) -> int | None:
    """Where the first event starts."""
    first = _EVENT_START.search(text)
    return first.start() if first else None


def parse_events(text: str, start: int) -> EventTable:
    """The events of whole frames, with times that start at zero and never run backward."""
    table = np.fromiter(_events(text, start), EVENT_FIELDS)
    reports = np.flatnonzero((table["kind"] == EV_SYN) & (table["code"] == SYN_REPORT))
    if not len(reports):
        raise InkError("the recording ends before its first complete report")
    table = table[: reports[-1] + 1]
    table["ms"] = np.diff(table["ms"], prepend=table["ms"][0]).clip(min=0).cumsum()
    return table


def _events(text: str, start: int) -> Iterator[RawEvent]:
    is_evemu = _EVEMU_EVENT.match(text, start)
    lines = (_EVEMU_EVENT if is_evemu else _EVTEST_EVENT).finditer(text, start)
    for line in lines:
        seconds, kind, code, value = line.group(1, 2, 3, 4)
        if seconds is None:
            if next(lines, None):  # The last line may be cut short.
                number = text.count("\n", 0, line.start()) + 1
                raise InkError(f"line {number:,} of the recording is a damaged event")
        elif is_evemu:
            yield float(seconds) * 1000, int(kind, 16), int(code, 16), int(value)
        elif value is not None:  # evtest prints scan codes, which nothing here needs, in hexadecimal.
            yield float(seconds) * 1000, int(kind), int(code), int(value)
        elif line[5] in _EVTEST_SYNCS:
            yield float(seconds) * 1000, EV_SYN, _EVTEST_SYNCS[line[5]], 0


def parse_header(header: str) -> tuple[Description, dict[int, int]]:
    """The device, which has no axes if the text describes none, and the values of its axes when it was described."""
    keys, properties, listed_axes = _parse_listing(header)
    axes = {
        code: Axis(axis.get("Min", 0), axis.get("Max", 0), axis.get("Resolution", 0))
        for code, axis in listed_axes.items()
    }
    for code, minimum, maximum, resolution in _EVEMU_AXIS.findall(header):
        # Before version 1.2, evemu has resolutions only in the listing in its comments.
        listed = listed_axes.get(int(code, 16), {}).get("Resolution", 0)
        axes[int(code, 16)] = Axis(int(minimum), int(maximum), int(resolution or listed))
    bit_rows = _EVEMU_BITS.findall(header)
    for label, found in (("B: 01", keys), ("P:", properties)):
        bitmap = bytes.fromhex("".join(row for kind, row in bit_rows if kind == label))
        found.update(np.flatnonzero(np.unpackbits(np.frombuffer(bitmap, np.uint8), bitorder="little")).tolist())
    name = _NAME.search(header)
    return (
        Description((name[1] or name[2] or "").strip() if name else "", frozenset(keys), axes, frozenset(properties)),
        {code: axis["Value"] for code, axis in listed_axes.items() if "Value" in axis},
    )


def _parse_listing(header: str) -> tuple[set[int], set[int], dict[int, dict[str, int]]]:
    """Keys, properties and axes from evtest's indented list, which evemu repeats in its comments."""
    keys: set[int] = set()
    properties: set[int] = set()
    axes: dict[int, dict[str, int]] = {}
    kind = code = None
    for match in _LISTING.finditer(header):
        label, number = match[1], int(match[2])
        if label == "Event type":
            kind, code = number, None
        elif label.startswith("Property"):
            properties.add(number)
        elif label == "Event code":
            code = number
            if kind == EV_KEY:
                keys.add(code)
        elif kind == EV_ABS and code is not None:
            axes.setdefault(code, {})[label] = number
    return keys, properties, axes
