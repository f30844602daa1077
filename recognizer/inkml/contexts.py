"""Contexts: which format, source, clock and transform apply to a trace."""

from functools import cache
from typing import NamedTuple

from .elements import MAX_NESTING, Element, References, fault


class Context(NamedTuple):
    """The elements in force; None is the standard's default."""

    trace_format: Element | None = None
    source: Element | None = None
    timestamp: Element | None = None
    transform: Element | None = None


class Contexts:
    """Resolves the contexts of one document, each once."""

    def __init__(self, references: References) -> None:
        self._references = references
        self._resolved: dict[Element, Context] = {}
        self._child = cache(_child)

    def declared(self, element: Element, inherited: Context, depth: int = 0) -> Context:
        """What a <context> sets, over what it refers to or else over `inherited`."""
        if element not in self._resolved:
            if depth > MAX_NESTING:
                raise fault(element, f"contexts refer to each other in a circle, or more than {MAX_NESTING} deep")
            base = self.named_by(element, inherited, depth + 1)
            base = self.with_source(base, self._part(element, "inkSource", base.source))
            self._resolved[element] = Context(
                self._part(element, "traceFormat", base.trace_format),
                base.source,
                self._part(element, "timestamp", base.timestamp),
                self._part(element, "canvasTransform", base.transform),
            )
        return self._resolved[element]

    def named_by(self, element: Element, inherited: Context, depth: int = 0) -> Context:
        """The context that an element's contextRef names, or else `inherited`."""
        if not element.get("contextRef"):
            return inherited
        target = self._target(element, "contextRef")
        return Context() if target is None else self.declared(target, Context(), depth)

    def with_source(self, context: Context, source: Element | None) -> Context:
        """A new source brings its own trace format."""
        if source is not None and source is not context.source:
            context = context._replace(trace_format=self._part(source, "traceFormat", context.trace_format))
        return context._replace(source=source)

    def _part(self, element: Element, name: str, inherited: Element | None) -> Element | None:
        child = self._child(element, name)
        if child is not None:
            return child
        return self._target(element, f"{name}Ref") if element.get(f"{name}Ref") else inherited

    def _target(self, element: Element, attribute: str) -> Element | None:
        """None for the names that the standard reserves, such as #DefaultContext."""
        target, reference = self._references.follow(element, attribute), element.get(attribute, "")
        if target is None and not reference.lstrip("#").startswith("Default"):
            raise fault(element, f"{attribute}={reference[:80]!r} refers to nothing in the file")
        return target


def _child(element: Element, name: str) -> Element | None:
    return next(element.iterchildren(f"{{*}}{name}"), None)
