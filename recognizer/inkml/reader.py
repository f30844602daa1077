"""Reads InkML into strokes."""

from dataclasses import dataclass

import numpy as np
from lxml import etree

from ..ink import InkError, Stroke

XML_ID = "{http://www.w3.org/XML/1998/namespace}id"


@dataclass
class InkDocument:
    root: etree._Element
    strokes: list[Stroke]
    _index: dict[etree._Element, int]
    _named: dict[str, etree._Element]

    def strokes_in(self, element: etree._Element) -> tuple[int, ...]:
        """Indices of the strokes that a traceGroup or traceView holds or refers to."""
        found = set()
        for part in element.iter("{*}trace", "{*}traceView"):
            trace = self._named.get(part.get("traceDataRef", "").lstrip("#"), part)
            if trace in self._index:
                found.add(self._index[trace])
        return tuple(sorted(found))


def parse_inkml(data: bytes) -> InkDocument:
    try:
        root = etree.fromstring(data, etree.XMLParser(resolve_entities=False, collect_ids=False))
    except etree.XMLSyntaxError as error:
        raise InkError(f"not well-formed XML: {error.msg}") from error
    channels = [channel.get("name") for channel in root.iter("{*}channel")]
    document = InkDocument(root, [], {}, {})
    for trace in root.iter("{*}trace"):
        text = (trace.text or "").strip().rstrip(",")
        if not text:
            continue
        try:
            table = np.array(text.replace(",", " ").split(), dtype=np.float64).reshape(text.count(",") + 1, -1)
        except ValueError as error:
            raise InkError("a trace's points cannot be read") from error
        times = table[:, 2].copy() if channels[2:3] == ["T"] and table.shape[1] > 2 else None
        document._index[trace] = len(document.strokes)
        document._named[trace.get(XML_ID) or trace.get("id") or "#"] = trace
        document.strokes.append(Stroke(np.ascontiguousarray(table[:, :2]), times))
    return document
