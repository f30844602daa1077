"""Which points of which traces a traceGroup or a traceView stands for."""

from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from .elements import MAX_NESTING, Element, References, fault, name_of

MAX_VIEW_STEPS = 500_000
"""Views of views can double the ink at each level."""

_PARTS = ("{*}trace", "{*}traceGroup", "{*}traceView")


class Piece(NamedTuple):
    trace: Element
    points: range


Selection = Piece | list["Selection"]


class Views:
    """One expansion of groups and views, of bounded cost."""

    def __init__(self, references: References, whole: Mapping[Element, Piece]) -> None:
        self._references = references
        self._whole = whole
        self._steps = 0

    def pieces(self, element: Element) -> Iterable[Piece]:
        return _flatten(self._select(element, 0))

    def _select(self, element: Element, depth: int) -> Selection:
        self._steps += 1
        if depth > MAX_NESTING:
            raise fault(element, f"views refer to each other in a circle, or more than {MAX_NESTING} deep")
        if self._steps > MAX_VIEW_STEPS:
            raise fault(element, f"views expand to more than {MAX_VIEW_STEPS:,} traces and groups")
        if name_of(element) == "trace":
            return self._whole.get(element, [])
        if not element.get("traceDataRef"):
            self._steps += len(element)
            return [self._select(part, depth + 1) for part in element.iterchildren(*_PARTS)]
        # A few CROHME views name a trace that is not there. The ink is whole without it.
        target = self._references.follow(element, "traceDataRef")
        if target is None:
            return []
        return _cut(self._select(target, depth + 1), _path(element, "from"), _path(element, "to"))


def _path(view: Element, attribute: str) -> list[int]:
    """Indices from 0, one a level: "2:5" is the fifth point, or part, of the second part."""
    text = view.get(attribute, "")
    steps = text.split(":", MAX_NESTING) if text else []
    if not all(step.isdecimal() and len(step) < 10 and int(step) > 0 for step in steps):
        raise fault(view, f"{attribute}={text[:40]!r} is not a position such as 3 or 2:5, counted from 1")
    return [int(step) - 1 for step in steps]


def _cut(selection: Selection, first: list[int], last: list[int]) -> Selection:
    """From one position to another, both included."""
    span = slice(first[0] if first else None, last[0] + 1 if last else None)
    if isinstance(selection, Piece):
        return Piece(selection.trace, selection.points[span])
    parts = selection[span]
    # The end goes first: both positions count from the start of the same part.
    if parts and last[1:] and last[0] < len(selection):
        parts[-1] = _cut(parts[-1], [], last[1:])
    if parts and first[1:]:
        parts[0] = _cut(parts[0], first[1:], [])
    return parts


def _flatten(selection: Selection) -> Iterator[Piece]:
    if not isinstance(selection, Piece):
        for part in selection:
            yield from _flatten(part)
    elif selection.points:
        yield selection
