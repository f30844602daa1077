"""A <canvasTransform>, as what it does to X and Y."""

from collections.abc import Sequence

import numpy as np

from ..ink import Floats
from .elements import Element, References, fault

_PLANE = ["X", "Y"]
_REFUSAL = "a canvas transform can be applied only if it is affine, from X and Y to X and Y"


def affine_of(transform: Element | None, channels: Sequence[str], references: References) -> Floats | None:
    """The two rows (a, b, offset) that take X and Y to the canvas; None where they stay as they are."""
    mapping = None if transform is None else transform.find("{*}mapping")
    if mapping is None:
        return None
    mapping = _defined(mapping, references)
    rows: dict[str, Floats] = {}
    for part in mapping.iterfind("{*}mapping") if mapping.get("type") == "product" else [mapping]:
        rows |= _rows(_defined(part, references), channels)
    return np.array([rows.get(name, same) for name, same in zip(_PLANE, np.eye(2, 3), strict=True)]) if rows else None


def _defined(mapping: Element, references: References) -> Element:
    if not mapping.get("mappingRef"):
        return mapping
    target = references.follow(mapping, "mappingRef")
    if target is None or target.get("mappingRef"):
        raise fault(mapping, "mappingRef refers to no mapping that the file defines")
    return target


def _rows(mapping: Element, channels: Sequence[str]) -> dict[str, Floats]:
    """The row of X, of Y or of both, where this mapping gives it."""
    sources, targets = (
        [bind.get(end, "") for bind in mapping.iterfind(f"{{*}}bind[@{end}]")] for end in ("source", "target")
    )
    if mapping.get("type", "unknown") in ("identity", "unknown") or (targets and not set(targets) & set(_PLANE)):
        return {}
    try:
        values = np.array(mapping.findtext("{*}affine", "").replace(",", " ").split(), dtype=np.float64)
        # Without bindings, a matrix is for the plane, perhaps with a last row of 0 0 1, or else for every channel.
        sources = sources or (_PLANE if len(values) in (6, 9) else list(channels))
        matrix = values.reshape(-1, len(sources) + 1)
    except ValueError as error:
        raise fault(mapping, _REFUSAL) from error
    targets = targets or sources
    takes_plane = np.array([[source == name for name in _PLANE] for source in sources])
    rows = {target: row for target, row in zip(targets, matrix, strict=False) if target in _PLANE}
    if len(matrix) < len(targets) or any(row[:-1][~takes_plane.any(axis=1)].any() for row in rows.values()):
        raise fault(mapping, _REFUSAL)
    return {target: np.append(row[:-1] @ takes_plane, row[-1]) for target, row in rows.items()}
