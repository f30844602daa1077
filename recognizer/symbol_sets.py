"""The symbols that an engine may read: a named set, or the user's own list."""

import string

from .alphabet import BAR, GLYPHS, ROOT

_ARITHMETIC = frozenset([*string.digits, *"+×÷⋅/=.,()<>%", BAR, ROOT])
SYMBOL_SETS = {
    "all": frozenset(GLYPHS),
    "digits": frozenset(string.digits),
    "arithmetic": _ARITHMETIC,
    "algebra": _ARITHMETIC | {*string.ascii_lowercase, *"±≠≤≥[]{}|!π∞…′°", "sin", "cos", "tan", "log"},
}

_FROM_KEYBOARD = str.maketrans({"-": BAR, "*": "×", "'": "′", "·": "⋅", "~": "∼"})
_SHORTEST_NAME = 4


class SymbolSetError(ValueError):
    """A symbol set that cannot be used. The message is one line that names the cause."""


def symbol_set(choice: str | None) -> frozenset[str]:
    """The symbols in a named set or in a list such as "0123456789+-" or "x y sin cos"; None means all."""
    if choice is None:
        return SYMBOL_SETS["all"]
    if named := SYMBOL_SETS.get(choice.strip().lower()):
        return named
    if _looks_like_a_name(choice.strip()):
        raise SymbolSetError(
            f"there is no symbol set named {choice!r}: choose {', '.join(SYMBOL_SETS)},"
            " or list letters with spaces between them"
        )
    words = choice.translate(_FROM_KEYBOARD).split()
    symbols = frozenset(symbol for word in words for symbol in ([word] if word in GLYPHS else word))
    if not symbols:
        raise SymbolSetError("the symbol set is empty")
    if unknown := sorted(symbols - GLYPHS.keys()):
        raise SymbolSetError(f"the symbol set has characters that are not in the alphabet: {''.join(unknown)!r}")
    return symbols


def _looks_like_a_name(choice: str) -> bool:
    """Whether it is a word, such as a misspelt "algbra". Letters in alphabetical order are a list."""
    is_word = choice.isascii() and choice.isalpha() and len(choice) >= _SHORTEST_NAME
    return is_word and list(choice.lower()) != sorted(choice.lower()) and list(choice) != sorted(choice)
