"""Reads InkML into strokes."""

from collections.abc import Sequence
from functools import cache

import numpy as np

from ..ink import MAX_POINTS, MAX_STROKES, Floats, InkError, Stroke
from .contexts import Context, Contexts
from .elements import Element, References, fault, name_of, parse_xml
from .samples import Sampler, Samples
from .views import Piece, Views

_CONTINUING = ("middle", "end")


def parse_inkml(data: bytes, max_strokes: int = MAX_STROKES) -> "InkDocument":
    """The ink of a file, or an InkError that names what is wrong with it."""
    root = parse_xml(data)
    if next(root.iter("{*}ink"), None) is None:
        raise InkError(f"not InkML: <{name_of(root):.40}> holds no <ink> element")
    return InkDocument(root, max_strokes)


class InkDocument:
    """A parsed file. Annotations are left in `root`, and have no bearing on `strokes`."""

    def __init__(self, root: Element, max_strokes: int) -> None:
        self.root = root
        self._references = References(root)
        self._contexts = Contexts(self._references)
        self._current = Context()
        self._context_of: dict[Element, Context] = {}
        self._whole: dict[Element, Piece] = {}
        self._shown: list[Element] = []
        self._stroke_of: dict[Piece, int] = {}
        self._collect(root, None, defining=False)
        chains = self._join(self._shown_pieces())
        if len(chains) > max_strokes:
            raise InkError(f"{len(chains):,} strokes are more than the limit of {max_strokes:,}")
        # Views may show a trace many times over, or decode a long one for a single point.
        for pieces in (self._stroke_of, self._whole.values()):
            if (points := sum(len(piece.points) for piece in pieces)) > MAX_POINTS:
                raise InkError(f"{points:,} points are more than the limit of {MAX_POINTS:,}")
        self.strokes: list[Stroke] = self._decode(chains)

    def strokes_in(self, element: Element) -> tuple[int, ...]:
        """Ascending indices of the strokes that a traceGroup or traceView holds or refers to, whole or in part."""
        pieces = Views(self._references, self._whole).pieces(element)
        found = {self._stroke_of.get(piece, self._stroke_of.get(self._whole[piece.trace])) for piece in pieces}
        return tuple(sorted(index for index in found if index is not None))

    def _collect(self, parent: Element, group_context: Context | None, *, defining: bool) -> None:
        """Note every trace with its context, and which traces and views stand outside <definitions>."""
        for element in parent:
            context = group_context or self._current
            match name_of(element):
                case "trace":
                    self._note_trace(element, context, defining=defining)
                case "traceView":
                    if not defining:
                        self._shown.append(element)
                case "traceGroup" if element.get("contextRef"):
                    self._collect(element, self._contexts.named_by(element, context), defining=defining)
                case "context":
                    if not defining:
                        self._current = self._contexts.declared(element, self._current)
                case "traceFormat":
                    if not defining:
                        self._current = self._current._replace(trace_format=element)
                case "inkSource" if not defining:
                    self._current = self._contexts.with_source(self._current, element)
                case "annotation" | "annotationXML":
                    pass
                case "":
                    raise fault(parent, "an entity stands among the ink, and entities are not expanded")
                case name:
                    self._collect(element, group_context, defining=defining or name == "definitions")

    def _note_trace(self, trace: Element, context: Context, *, defining: bool) -> None:
        if len(trace):
            raise fault(trace, "a trace holds an entity or an element, where only numbers belong")
        text = trace.text or ""
        if trace.get("type") == "penUp" or not text.replace(",", "").strip():
            return
        if len(self._whole) == MAX_STROKES:
            raise InkError(f"the file has more traces than the limit of {MAX_STROKES:,}")
        self._context_of[trace] = self._contexts.named_by(trace, context)
        self._whole[trace] = Piece(trace, range(text.rstrip().rstrip(",").count(",") + 1))
        if not defining:
            self._shown.append(trace)

    def _shown_pieces(self) -> list[Piece]:
        """The ink in file order. A view adds ink only from <definitions>; otherwise it groups what is there."""
        drawn = {element for element in self._shown if element in self._whole}
        views = Views(self._references, self._whole)
        pieces = []
        for element in self._shown:
            if element in drawn:
                pieces.append(self._whole[element])
            elif len(drawn) < len(self._whole) or not drawn:
                pieces.extend(piece for piece in views.pieces(element) if piece.trace not in drawn)
        return list(dict.fromkeys(pieces))

    def _join(self, pieces: list[Piece]) -> list[list[Piece]]:
        """The pieces of each stroke: a continuation trace goes on from the one it names, or else from the last."""
        chains: list[list[Piece]] = []
        for piece in pieces:
            index = len(chains)
            if chains and piece.trace.get("continuation") in _CONTINUING:
                prior = self._references.follow(piece.trace, "priorRef")
                if prior in self._whole:
                    index = self._stroke_of.get(self._whole[prior], index)
                elif not piece.trace.get("priorRef"):
                    index -= 1
            if index == len(chains):
                chains.append([])
            chains[index].append(piece)
            self._stroke_of[piece] = index
        return chains

    def _decode(self, chains: list[list[Piece]]) -> list[Stroke]:
        sampler = Sampler(self.root, self._references)
        sampled = cache(lambda trace: sampler.samples(trace, self._context_of[trace]))
        # Overflow makes infinities, which Stroke refuses in its own words.
        with np.errstate(all="ignore"):
            ink = [_splice([(sampled(piece.trace), piece.points) for piece in chain]) for chain in chains]
            return _settle(ink)


def _splice(parts: Sequence[tuple[Samples, range]]) -> Samples:
    """The chosen points of each trace, end to end."""

    def channel(arrays: Sequence[Floats | None]) -> Floats | None:
        chosen = [a[points.start : points.stop] for a, (_, points) in zip(arrays, parts, strict=True) if a is not None]
        return np.concatenate(chosen) if len(chosen) == len(parts) else None

    xy = np.concatenate([samples.xy[points.start : points.stop] for samples, points in parts])
    return Samples(xy, channel([s.times for s, _ in parts]), channel([s.pressure for s, _ in parts]))


def _settle(ink: list[Samples]) -> list[Stroke]:
    """Strokes, with the choices that only the whole ink can make."""
    # Strokes that all start at once are on no common clock: Wacom writes T as 0, and others restart it each trace.
    starts = [float(samples.times[0]) for samples in ink if samples.times is not None and len(samples.times)]
    clocked = len(starts) < 2 or min(starts) != max(starts)
    hardest = max([1.0, *(samples.pressure.max(initial=0) for samples in ink if samples.pressure is not None)])
    return [
        Stroke(xy, times if clocked else None, None if pressure is None else np.maximum(pressure / hardest, 0))
        for xy, times, pressure in ink
    ]
