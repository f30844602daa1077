"""Chooses among symbols that are written alike, by where they stand."""

from ...recognizer.alphabet import Role, glyph_of, shape_of
from .context import Seat
from .tree import Item

_ENDS_OPERAND = (Role.DIGIT, Role.LETTER, Role.CLOSE, Role.POSTFIX, Role.ROOT)
_STARTS_OPERAND = (Role.LETTER, Role.OPEN, Role.FUNCTION, Role.ROOT, Role.BIG_OPERATOR)
# Against a digit's height, and downward from the minus sign's; the baseline lies near 0.4.
_RAISED = 0.12
_DEGREE_SIZE = 0.45
_RING_SIZE = 0.4
_BIG_SIZE = 1.4
_ROUND = 0.8


def meant(text: str, item: Item, seat: Seat, beside_base: Seat | None) -> str:
    """What a mark that looks like `text` stands for in this seat."""
    box = item.box
    if text in ("0", "o") and beside_base and _is_degree(item, seat, beside_base):
        return "°"
    if not seat.line:
        return text
    size = box.height / seat.line.size
    is_raised = (box.centre_y - seat.line.axis) / seat.line.size < _RAISED
    follows_operand = _has_role(seat.before, _ENDS_OPERAND)
    is_infix = follows_operand and _has_role(seat.after, _STARTS_OPERAND)
    match shape_of(text):
        case "." if is_infix or is_raised:
            return "⋅"
        case "…" if is_raised:
            return "⋯"
        case "o" if is_infix and is_raised and size < _RING_SIZE:
            return "∘"
        case "∪" | "∩" if size > _BIG_SIZE and not follows_operand:
            return "⋃" if shape_of(text) == "∪" else "⋂"
        case "∧" if not follows_operand:
            return "Λ"
    return text


def _is_degree(item: Item, seat: Seat, beside_base: Seat) -> bool:
    """A small round ring, alone above a number. An exponent 0 is larger, or an oval."""
    base, box = beside_base.before, item.box
    return (
        base is not None
        and base.text.isdigit()
        and not (seat.before or seat.after or item.attached)
        and box.centre_y < base.box.centre_y
        and _ROUND * box.height < box.width
        and box.height < _DEGREE_SIZE * base.box.height
    )


def _has_role(item: Item | None, roles: tuple[Role, ...]) -> bool:
    return item is not None and (glyph_of(item.text).role in roles or bool(item.attached))
