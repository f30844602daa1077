"""What a mark stands for in its seat: a degree sign, or one of the characters that are written alike."""

from ...recognizer.alphabet import Role, glyph_of
from ..layout import Place
from ..twins import Setting, twin_meant
from .context import Seat
from .tree import Item

_DEGREE_SIZE = 0.45
_ROUND = 0.8


def meant(text: str, item: Item, seat: Seat, beside_base: Seat | None) -> str:
    if text in ("0", "o") and beside_base and _is_degree(item, seat, beside_base):
        return "°"
    if not seat.line:
        return text
    size, drop = item.box.height / seat.line.size, (item.box.centre_y - seat.line.axis) / seat.line.size
    has_limits = Place.ABOVE in item.attached or Place.BELOW in item.attached
    return twin_meant(text, Setting(_role(seat.before), _role(seat.after), size, drop, has_limits))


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


def _role(item: Item | None) -> Role | None:
    if item is None:
        return None
    return Role.LETTER if Place.ABOVE in item.attached else glyph_of(item.text).role
