"""Column and row relations between two symbols: what is measured, and who judges it."""

import math
from collections.abc import Callable
from typing import NamedTuple

from ...recognizer.alphabet import BAR, ROOT, Role, glyph_of
from ...recognizer.weights import Arrays
from ..layout import Place
from .evidence import Evidence
from .tree import Item, LineRule, gap_between

TABLES = ("bar", "root", "limits", "scripts")
SCRIPTS = (Place.SUP, Place.SUB)
_REACH = 2.5
_THINNEST = 0.3
_WIDER = 1.2
_NO_SCRIPTS = (Role.OPERATOR, Role.PUNCTUATION, Role.OPEN)


class Question(NamedTuple):
    """Does `item` belong in one of these two places of `anchor`?"""

    table: str
    anchor: Item
    item: Item
    places: tuple[Place, Place]
    measures: list[float]
    cues: list[str]


Judge = Callable[[Question], Place | None]


def table_judge(arrays: Arrays) -> Judge:
    tables = {name: Evidence(arrays, name) for name in TABLES}

    def judge(question: Question) -> Place | None:
        return (None, *question.places)[tables[question.table].odds(question.measures, question.cues).argmax()]

    return judge


def column_of(text: str) -> tuple[str, tuple[Place, Place]] | None:
    """For a symbol that holds rows over, under or inside it: its table, and those places."""
    if text == BAR:
        return "bar", (Place.ABOVE, Place.BELOW)
    if text == ROOT:
        return "root", (Place.INSIDE, Place.ABOVE)
    if text in ("∫", "∮"):
        return "limits", SCRIPTS
    if text == "lim" or glyph_of(text).role is Role.BIG_OPERATOR:
        return "limits", (Place.ABOVE, Place.BELOW)
    return None


def column_question(holder: Item, item: Item) -> Question | None:
    """None where the answer is plainly no."""
    column = column_of(holder.text)
    own, box = holder.box, item.box
    if not column or box.left > holder.extent.right + _REACH or box.right < holder.extent.left - _REACH:
        return None
    if holder.text == item.text == BAR and box.width > _WIDER * own.width:
        return None
    table, places = column
    width, height = max(own.width, _THINNEST), max(own.height, _THINNEST)
    measures = [
        box.centre_x - own.left,
        own.right - box.centre_x,
        own.right - box.left,
        (box.centre_x - own.left) / height,
        (box.centre_x - own.centre_x) / width,
        (min(own.right, box.right) - max(own.left, box.left)) / max(box.width, 0.1),
        (box.width + 0.1) / width,
        box.height / height,
        box.top - own.bottom,
        own.top - box.bottom,
        (box.centre_y - own.top) / height,
        (box.top - own.top) / height,
        (box.bottom - own.bottom) / height,
        item.axis_beside(1.0) - own.centre_y,
    ]
    cues = [*_cues("holder", holder), *_cues("item", item), f"later {item.number > holder.number}"]
    if item.text == holder.text:
        cues.append(f"same, wider {box.width > own.width}")
    for side, place in enumerate(places):
        if row := holder.attached.get(place):
            near = min(row, key=lambda other: gap_between(other.extent, box))
            measures += [gap_between(near.extent, box), item.axis_beside(1.0) - near.axis_beside(1.0)]
            cues += _row_cues(side, row, item)
        else:
            measures += [math.nan] * 2
    return Question(table, holder, item, places, measures, cues)


def script_question(row: list[Item], item: Item, line_of: LineRule) -> Question | None:
    """About the last item of `row`. None where that takes no scripts."""
    base = row[-1]
    if glyph_of(base.text).role in _NO_SCRIPTS or (column_of(base.text) and base.text != ROOT):
        return None
    axis, size, last = line_of(row)
    box, height = item.box, max(last.height, _THINNEST * size)
    rise = (axis - item.axis_beside(size)) / size
    measures = [
        rise,
        rise / item.proportion.drop_spread,
        (item.log_size - math.log(size)) * item.size_trust / (item.size_trust + 10),
        (box.bottom - last.top) / height,
        (last.bottom - box.top) / height,
        (box.centre_y - last.centre_y) / height,
        (box.bottom - last.bottom) / size,
        (box.top - last.top) / size,
        (box.left - last.right) / size,
        (box.left - base.extent.right) / size,
        math.log(size),
    ]
    state = "".join(place.value for place in SCRIPTS if place in base.attached)
    cues = [*_cues("base", base), *_cues(f"item after {state}", item), *_cues("item", item)]
    for side, place in enumerate(SCRIPTS):
        if script := base.attached.get(place):
            line = line_of(script)
            apart = (line.axis - item.axis_beside(line.size)) / size
            measures += [apart, abs(apart) - abs(rise), (box.left - script[-1].extent.right) / size]
            cues += _row_cues(side, script, item)
        else:
            measures += [math.nan] * 3
    return Question("scripts", base, item, SCRIPTS, measures, cues)


def _cues(part: str, item: Item) -> list[str]:
    """The role and build speak for symbols that are rare in training."""
    glyph = glyph_of(item.text)
    return [f"{part} {item.text}", f"{part} {glyph.role.name}", f"{part} {glyph.build.name}"]


def _row_cues(side: int, row: list[Item], item: Item) -> list[str]:
    """Whether a row looks unfinished, and whether the pen has just left it."""
    roles = [glyph_of(other.text).role for other in row]
    unclosed = roles.count(Role.OPEN) > roles.count(Role.CLOSE)
    return [
        f"{side} ends {roles[-1].name}",
        f"{side} unclosed {unclosed}, closing {glyph_of(item.text).role is Role.CLOSE}",
        f"{side} just written {row[-1].number == item.number - 1}",
    ]
