"""The phrase tree: a layout with its numbers, names, brackets and implicit operators worked out.

MathML, LaTeX and typesetting are all walks of it. Every symbol of the layout is in exactly one of its tokens.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from ..recognizer.alphabet import Role
from .layout import MAX_NESTING, Place, Row, Table
from .tokens import LIMIT_NAMES, PRIME, Kind, Token, Word, words_of

TIMES = Token(Kind.IMPLICIT, "\N{INVISIBLE TIMES}")
APPLY = Token(Kind.IMPLICIT, "\N{FUNCTION APPLICATION}")
PLUS = Token(Kind.IMPLICIT, "\N{INVISIBLE PLUS}")
SEPARATOR = Token(Kind.IMPLICIT, "\N{INVISIBLE SEPARATOR}")

INTEGRALS = frozenset("∫∮")
_FUNCTION_LETTERS = frozenset("fghFGHφϕψΦΨΓζ")
_MAX_CHAINED_FUNCTIONS = 4  # As in log log log log n; more stay side by side.
# Round and square brackets mix, as in the interval [0,1).
_OPENERS = {")": "([", "]": "([", "}": "{", "⟩": "⟨", "⌋": "⌊", "⌉": "⌈", "|": "|", "‖": "‖"}


@dataclass(frozen=True)
class Group:
    """Phrases side by side. The empty group is a part that is not written."""

    items: tuple["Phrase", ...] = ()


@dataclass(frozen=True)
class Fenced:
    """Brackets and what they hold. A grid, or what a bar evaluates, may have a bracket on one side alone."""

    opener: Token | None
    body: "Phrase"
    closer: Token | None


@dataclass(frozen=True)
class Fraction:
    bar: Token
    numerator: "Phrase"
    denominator: "Phrase"


@dataclass(frozen=True)
class Root:
    sign: Token
    radicand: "Phrase"
    index: "Phrase | None"


@dataclass(frozen=True)
class Accented:
    mark: Token
    base: "Phrase"


@dataclass(frozen=True)
class Scripted:
    """A base with a lower script, an upper one or both: beside it or, if `stacked`, under and over it."""

    base: "Phrase"
    lower: "Phrase | None"
    upper: "Phrase | None"
    stacked: bool = False


@dataclass(frozen=True)
class Grid:
    """Lines of cells, which may differ in length."""

    cells: tuple[tuple["Phrase", ...], ...]
    flush_left: bool
    """Cases and lines of working start at the left; the cells of a matrix are centred."""

    @property
    def columns(self) -> int:
        return max(map(len, self.cells), default=0)


Phrase = Token | Group | Fenced | Fraction | Root | Accented | Scripted | Grid


def phrase_of(row: Row) -> Phrase:
    """The phrase tree of a layout. Any layout has one, however odd or unfinished."""
    return _read(row, depth=0)


def nucleus(phrase: Phrase) -> Phrase:
    """The phrase without its scripts."""
    while isinstance(phrase, Scripted):
        phrase = phrase.base
    return phrase


def items_of(phrase: Phrase) -> tuple[Phrase, ...]:
    return phrase.items if isinstance(phrase, Group) else (phrase,)


def role_of(phrase: Phrase) -> Role | None:
    """The role of an operator, with or without scripts; None for any other phrase."""
    core = nucleus(phrase)
    return core.role if isinstance(core, Token) else None


def starts_operand(phrase: Phrase) -> bool:
    return role_of(phrase) in (None, Role.BIG_OPERATOR)


def ends_operand(phrase: Phrase) -> bool:
    return role_of(phrase) in (None, Role.POSTFIX, Role.CLOSE) and not _is(nucleus(phrase), Kind.FUNCTION)


def takes_limits(phrase: Phrase) -> bool:
    """Whether print puts this phrase's scripts under and over it, as on ∑ and lim."""
    if not isinstance(phrase, Token):
        return False
    if phrase.kind is Kind.FUNCTION:
        return phrase.text in LIMIT_NAMES
    return phrase.role is Role.BIG_OPERATOR and phrase.text not in INTEGRALS


def is_prime(phrase: Phrase | None) -> bool:
    return isinstance(phrase, Token) and phrase.kind is Kind.OPERATOR and phrase.text.startswith(PRIME)


def is_infix_bar(items: tuple[Phrase, ...], index: int) -> bool:
    """Whether an item is an unpaired bar between others: "divides", "given" or "such that"."""
    item = items[index]
    return isinstance(item, Token) and item.role is Role.FENCE and 0 < index < len(items) - 1


def is_differential(pair: Sequence[Phrase]) -> bool:
    """Whether these are a d and the letter after it, as in dx."""
    return len(pair) == 2 and _is_token(pair[0], "d") and _is(nucleus(pair[1]), Kind.IDENTIFIER)


def _is_token(phrase: Phrase | None, *texts: str) -> bool:
    return isinstance(phrase, Token) and phrase.text in texts


def _is(phrase: Phrase, kind: Kind) -> bool:
    return isinstance(phrase, Token) and phrase.kind is kind


def _group(items: list[Phrase]) -> Phrase:
    return items[0] if len(items) == 1 else Group(tuple(items))


def _read(row: Row, depth: int, *, subscript: bool = False) -> Phrase:
    """`depth` counts the rows and brackets around this row. Brackets past MAX_NESTING stay unpaired."""
    items: list[Phrase] = []
    unclosed: list[tuple[int, Token]] = []
    for word in words_of(row, subscript=subscript):
        inner = depth + len(unclosed) + 1
        if isinstance(word, Table):
            items.append(_grid(word, inner))
        elif (level := _level_closed_by(word.token, items, unclosed)) is not None:
            start, opener = unclosed[level]
            fenced = _fence(opener, items[start + 1 :], word.token)
            del items[start:], unclosed[level:]
            items.append(_with_scripts(fenced, word.node.attached, inner))
        elif word.token.text == "|" and word.node.attached and (start := _evaluated_from(items)) < len(items):
            items[start:] = [_with_scripts(_fence(None, items[start:], word.token), word.node.attached, inner)]
        elif is_prime(word.token) and items and _can_take_prime(items[-1]):
            items[-1] = _with_scripts(_primed(items[-1], word.token), word.node.attached, inner)
        else:
            if word.token.role in (Role.OPEN, Role.FENCE) and not word.node.attached and inner <= MAX_NESTING:
                unclosed.append((len(items), word.token))
            items.append(_construct(word, inner))
    if subscript and all(_is(item, Kind.IDENTIFIER) for item in items):
        return _group([part for item in items for part in (SEPARATOR, item)][1:])
    return _join(items)


def _level_closed_by(token: Token, items: list[Phrase], unclosed: list[tuple[int, Token]]) -> int | None:
    """Which of the unclosed brackets the token closes. A bar closes only the latest, and only after an operand."""
    if token.role is Role.CLOSE:
        levels = range(len(unclosed))
    elif token.role is Role.FENCE and unclosed and _completes_bars(items, unclosed[-1][0]):
        levels = range(len(unclosed) - 1, len(unclosed))
    else:
        return None
    return next((level for level in reversed(levels) if unclosed[level][1].text in _OPENERS[token.text]), None)


def _completes_bars(items: list[Phrase], start: int) -> bool:
    return ends_operand(items[-1]) or (len(items) == start + 2 and role_of(items[-1]) is not Role.FENCE)  # as in ‖⋅‖


def _evaluated_from(items: list[Phrase]) -> int:
    """Where the terms start that a bar with limits evaluates, as after an integration."""
    start = len(items)
    while start and role_of(items[start - 1]) in (None, Role.OPERATOR, Role.POSTFIX, Role.BIG_OPERATOR):
        if isinstance(earlier := nucleus(items[start - 1]), Fenced) and earlier.opener is None:
            return start + (start < len(items) and role_of(items[start]) is Role.OPERATOR)
        start -= 1
    return start


def _fence(opener: Token | None, items: list[Phrase], closer: Token | None) -> Fenced:
    body = _join(items)
    if isinstance(body, Grid):
        body = replace(body, flush_left=opener is None or closer is None)
    return Fenced(opener, body, closer)


def _grid(table: Table, depth: int) -> Grid:
    cells = tuple(tuple(_read(cell, depth) for cell in line) for line in table.cells)
    return Grid(cells, flush_left=all(len(line) <= 1 for line in cells))


def _construct(word: Word, depth: int) -> Phrase:
    token, node = word
    rest = dict(node.attached)

    def take(place: Place) -> Phrase:
        return _read(rest.pop(place, []), depth)

    base: Phrase = token
    if node.is_fraction:
        base = Fraction(token, take(Place.ABOVE), take(Place.BELOW))
    elif node.is_root:
        base = Root(token, take(Place.INSIDE), take(Place.ABOVE) if Place.ABOVE in rest else None)
    elif node.is_accent:
        base = Accented(token, take(Place.BELOW))
    return _with_scripts(base, rest, depth)


def _with_scripts(base: Phrase, attached: dict[Place, Row], depth: int) -> Phrase:
    if not attached:
        return base
    scripts = {place: _read(row, depth, subscript=place is Place.SUB) for place, row in attached.items()}
    # Hands put limits anywhere from under the sign to beside it; print has one place for each sign.
    for stacked, beside in ((Place.BELOW, Place.SUB), (Place.ABOVE, Place.SUP)):
        if (stacked in scripts) != (beside in scripts):
            if takes_limits(base) and not is_prime(scripts.get(beside)):
                scripts[stacked] = scripts.pop(beside if beside in scripts else stacked)
            elif _is_token(base, *INTEGRALS):
                scripts[beside] = scripts.pop(beside if beside in scripts else stacked)
    if Place.BELOW in scripts or Place.ABOVE in scripts:
        base = Scripted(base, scripts.get(Place.BELOW), scripts.get(Place.ABOVE), stacked=True)
    if Place.SUB in scripts or Place.SUP in scripts:
        base = Scripted(base, scripts.get(Place.SUB), scripts.get(Place.SUP))
    return base


def _can_take_prime(phrase: Phrase) -> bool:
    """An operand or a function takes one run of primes, so that a long row cannot nest without end."""
    while isinstance(phrase, Scripted) and not is_prime(phrase.upper):
        phrase = phrase.base
    return not isinstance(phrase, Scripted) and role_of(phrase) is None


def _primed(base: Phrase, primes: Token) -> Scripted:
    if isinstance(base, Scripted) and not base.stacked and base.upper is None:
        return replace(base, upper=primes)
    return Scripted(base, None, primes)


def _join(items: list[Phrase]) -> Phrase:
    """The items of one row or bracket, with functions applied and an implicit operator between operands."""
    return _product(_apply_functions(_fence_grids(items)))


def _product(items: list[Phrase]) -> Phrase:
    joined = items[:1]
    for item in items[1:]:
        if operator := _implicit_operator(joined[-1], item):
            joined.append(operator)
        joined.append(item)
    return _group(joined)


def _fence_grids(items: list[Phrase]) -> list[Phrase]:
    """Give each unpaired bracket to the grid that it faces, as the brace of cases."""
    fenced = items[:1]
    for item in items[1:]:
        last = fenced[-1]
        if isinstance(last, Token) and last.role is Role.OPEN and isinstance(item, Grid):
            fenced[-1] = _fence(last, [item], None)
        elif isinstance(last, Grid) and isinstance(item, Token) and item.role is Role.CLOSE:
            fenced[-1] = _fence(None, [last], item)
        else:
            fenced.append(item)
    return fenced


def _apply_functions(items: list[Phrase]) -> list[Phrase]:
    """Group each function with its argument. Working from the right, an argument is whole when it is reached."""
    after: list[Phrase] = []
    heights: list[int] = []  # How many applications nest in each item of `after`.
    for item in reversed(items):
        count = _argument_length(item, after)
        height = 1 + max(heights[-count:]) if count else 0
        if 0 < height <= _MAX_CHAINED_FUNCTIONS:
            item = Group((item, APPLY, _product(after[: -count - 1 : -1])))
            del after[-count:], heights[-count:]
        after.append(item)
        heights.append(height)
    return after[::-1]


def _argument_length(function: Phrase, after: list[Phrase]) -> int:
    """How many of the items after `function`, the nearest last, are its argument."""
    if not after or not starts_operand(after[-1]):
        return 0
    if not _is(nucleus(function), Kind.FUNCTION):
        return int(_is_call(function, after[-1]))
    if _is_round(nucleus(after[-1])) and not takes_limits(nucleus(function)):
        return 1
    count = 1
    while count < len(after) and _extends_argument(function, after[-count - 1 : -count - 3 : -1]):
        count += 1
    return count


def _extends_argument(function: Phrase, next_two: list[Phrase]) -> bool:
    """An argument runs over factors. Unless it is a limit's, it stops at another function or a differential."""
    item = next_two[0]
    if role_of(item) not in (None, Role.POSTFIX):
        return False
    if takes_limits(nucleus(function)):
        return True
    starts_function = isinstance(item, Group) and _is(nucleus(item.items[0]), Kind.FUNCTION)
    return not (starts_function or is_differential(next_two) or _is(nucleus(item), Kind.FUNCTION))


def _is_round(phrase: Phrase) -> bool:
    return isinstance(phrase, Fenced) and _is_token(phrase.opener, "(", "[")


def _is_call(name: Phrase, brackets: Phrase) -> bool:
    """Whether a letter before brackets is a function, as in f(x+1), y′(t), u(x,t) and y(0), or a factor: x(y−z)."""
    letter, brackets = nucleus(name), nucleus(brackets)
    if not (isinstance(letter, Token) and letter.kind is Kind.IDENTIFIER and isinstance(brackets, Fenced)):
        return False
    if not _is_token(brackets.opener, "("):
        return False
    return (
        letter.text in _FUNCTION_LETTERS
        or (isinstance(name, Scripted) and is_prime(name.upper))
        or isinstance(brackets.body, Token)
        or any(_is_token(item, ",", ";", "|") for item in items_of(brackets.body))
    )


def _implicit_operator(left: Phrase, right: Phrase) -> Token | None:
    if not (ends_operand(left) and starts_operand(right)):
        return None
    if _is(left, Kind.NUMBER) and isinstance(right, Accented) and _is(right.base, Kind.NUMBER):
        return None  # The repeating digits of a decimal.
    return PLUS if _is_mixed_number(left, right) else TIMES


def _is_mixed_number(whole: Phrase, part: Phrase) -> bool:
    if not isinstance(part, Fraction):
        return False
    pieces = (whole, part.numerator, part.denominator)
    digits = [piece.text for piece in pieces if isinstance(piece, Token) and piece.is_integer]
    return len(digits) == len(pieces) and int(digits[1]) < int(digits[2])
