"""On-line structure: each finished symbol joins the tree through its nearest neighbour."""

from collections.abc import Iterator, Sequence

from ...recognizer.alphabet import BAR, ROOT, Build, glyph_of
from ...recognizer.elastic.model import Model
from ...recognizer.elastic.proportions import writing_size
from ...recognizer.ink import Box
from ..layout import MAX_NESTING, Place
from .relations import SCRIPTS, Judge, column_of, column_question, script_question
from .tree import Item, LineRule, conditional_line, gap_between


def lay_out(
    texts: Sequence[str], boxes: Sequence[Box], model: Model, judge: Judge, line_of: LineRule = conditional_line
) -> list[Item]:
    """The top row of the tree over symbols that are given in writing order."""
    unit, (left, top, _, _) = writing_size(boxes), boxes[0]
    structure = Structure(judge, line_of)
    for number, (text, box) in enumerate(zip(texts, boxes, strict=True)):
        scaled = Box(*((edge - origin) / unit for edge, origin in zip(box, (left, top) * 2, strict=True)))
        structure.add(Item(number, text, scaled, model.proportion_of(text)))
    return structure.row


class Structure:
    def __init__(self, judge: Judge, line_of: LineRule) -> None:
        self.row: list[Item] = []
        self._items: list[Item] = []
        self._judge = judge
        self._line_of = line_of

    def add(self, item: Item) -> None:
        neighbour = _nearest(self._items, item)
        self._items.append(item)
        row = self._attach(item, self.row, None, list(neighbour.lineage()) if neighbour else [])
        self._rearrange(item, row)

    def _attach(self, item: Item, row: list[Item], owner: Item | None, ancestors: Sequence[Item] = ()) -> list[Item]:
        """Put the item in `row` or under it, and return the row that took it.

        The neighbour's ancestors are asked from the highest down. The first that has the item beside it, in a row
        relation, settles it. One that has it in a column or a script hands it to the row there.
        """
        depth = len(list(owner.lineage())) if owner else 0
        slot = 0
        while anchor := next((other for other in ancestors if other in row), None) or _nearest(row, item):
            slot = _slot(row, anchor, item)
            found = self._relation(row, slot, anchor, item) if depth + item.levels + 2 < MAX_NESTING else None
            if not found:
                break
            owner, place = found
            row, slot, depth = owner.attached.setdefault(place, []), 0, depth + 1
        row.insert(slot, item)
        item.owner = owner
        if owner:
            owner.refresh()
        return row

    def _relation(self, row: list[Item], slot: int, anchor: Item, item: Item) -> tuple[Item, Place] | None:
        near = dict.fromkeys([anchor, *row[max(slot - 1, 0) : slot + 1]])
        x = item.box.centre_x
        for holder in sorted(near, key=lambda other: max(other.box.left - x, x - other.box.right)):
            if place := self._column(holder, item):
                return holder, place
        if slot and (place := self._script(row[:slot], item)):
            return row[slot - 1], place
        return None

    def _rearrange(self, item: Item, row: list[Item]) -> None:
        """Attach again what the item has a claim to: all that a late bar or root holds, a late bracket's exponent."""
        slot = row.index(item)
        lifted: list[Item] = []
        while slot:
            lifted += self._lift_scripts(row[slot - 1], item)
            if not self._column(item, row[slot - 1]):
                break
            slot -= 1
            lifted += _unpacked(row.pop(slot))
        while slot + 1 < len(row) and (
            self._column(item, row[slot + 1]) or self._script(row[: slot + 1], row[slot + 1])
        ):
            lifted += _unpacked(row.pop(slot + 1))
        for other in sorted(lifted, key=lambda other: other.box.left):
            self._attach(other, row, item.owner, [item] if column_of(item.text) else [])

    def _lift_scripts(self, base: Item, item: Item) -> list[Item]:
        """Take from the ends of the base's scripts or limits whatever the item holds or has come before."""
        lifted: list[Item] = []
        if base.text not in (BAR, ROOT):
            for script in base.attached.values():
                while script and (script[-1].box.left > item.box.right or self._column(item, script[-1])):
                    lifted += _unpacked(script.pop())
        if lifted:
            base.refresh()
        return lifted

    def _column(self, holder: Item, item: Item) -> Place | None:
        question = column_question(holder, item)
        return self._judge(question) if question else None

    def _script(self, row: list[Item], item: Item) -> Place | None:
        question = script_question(row, item, self._line_of)
        place = self._judge(question) if question else None
        # A prime or a degree sign is high by nature, and stands on the row.
        return None if glyph_of(item.text).build is Build.HIGH and place not in row[-1].attached else place


def _nearest(items: list[Item], item: Item) -> Item | None:
    return min(items, key=lambda other: gap_between(other.box, item.box), default=None)


def _slot(row: list[Item], anchor: Item, item: Item) -> int:
    """Where the item falls in the row. A bar or root comes before all that it spans."""
    x = item.box.left if column_of(item.text) else item.box.centre_x
    slot = row.index(anchor)
    while slot and row[slot - 1].box.centre_x > x:
        slot -= 1
    while slot < len(row) and row[slot].box.centre_x <= x:
        slot += 1
    return slot


def _unpacked(item: Item) -> Iterator[Item]:
    """The item and its scripts, loose. Scripts were judged against a line that no longer holds; columns were not."""
    yield item
    if not column_of(item.text):
        scripts = [other for place in SCRIPTS for other in item.attached.pop(place, [])]
        item.extent, item.levels = item.box, 0
        for other in scripts:
            yield from _unpacked(other)
