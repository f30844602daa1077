"""Chooses among the characters that are written alike, by where the mark stands."""

from typing import NamedTuple

from ..recognizer.alphabet import Role, shape_of

_ENDS_OPERAND = (Role.DIGIT, Role.LETTER, Role.CLOSE, Role.POSTFIX, Role.ROOT)
_STARTS_OPERAND = (Role.LETTER, Role.OPEN, Role.FUNCTION, Role.ROOT, Role.BIG_OPERATOR)
# In a digit's heights. The baseline's drop is near 0.4.
_RAISED, _HIGH = 0.12, -0.3
_RING_SIZE, _BIG_SIZE = 0.45, 1.4

SETTLED_BY_PLACE = frozenset(".…o∪∩∧∑∏")
"""The shapes for which `twin_meant` can give another character."""


class Setting(NamedTuple):
    before: Role | None
    """Of the neighbours in the row. A fraction counts as a letter."""
    after: Role | None
    size: float
    """The mark's height, against a digit's."""
    drop: float
    """How far its centre lies below a minus sign's, in a digit's heights."""
    has_limits: bool


def twin_meant(text: str, setting: Setting) -> str:
    follows_operand = setting.before in _ENDS_OPERAND
    is_infix = follows_operand and setting.after in _STARTS_OPERAND
    is_raised = setting.drop < _RAISED
    match shape_of(text):
        case "." if is_infix or is_raised:
            return "⋅"
        case "…" if is_raised:
            return "⋯"
        case "o" if setting.before is Role.DIGIT and setting.drop < _HIGH and setting.size < 2 * _RING_SIZE:
            return "°"
        case "o" if is_infix and is_raised and setting.size < _RING_SIZE:
            return "∘"
        case "∪" | "∩" if setting.has_limits or (setting.size > _BIG_SIZE and not follows_operand):
            return "⋃" if shape_of(text) == "∪" else "⋂"
        case "∑" | "∏" if not setting.has_limits and setting.after not in (*_STARTS_OPERAND, Role.DIGIT, Role.FENCE):
            return "Σ" if shape_of(text) == "∑" else "Π"
        case "∧" if not follows_operand:
            return "Λ"
    return text
