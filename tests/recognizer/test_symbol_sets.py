import pytest
from nibmath.recognizer.alphabet import GLYPHS
from nibmath.recognizer.symbol_sets import SYMBOL_SETS, SymbolSetError, symbol_set


def test_named_sets_nest():
    assert symbol_set("digits") < symbol_set("arithmetic") < symbol_set("Algebra") < symbol_set("all")
    assert symbol_set(None) == symbol_set("all") == set(GLYPHS)


@pytest.mark.parametrize(
    ("choice", "symbols"),
    [("01+-*", {*"01+−×"}), ("x y sin", {"x", "y", "sin"}), ("abcdef", {*"abcdef"}), ("yx", {*"xy"})],
)
def test_a_list_as_typed(choice, symbols):
    assert symbol_set(choice) == symbols


@pytest.mark.parametrize(
    ("choice", "cause"), [("algbra", ", ".join(SYMBOL_SETS)), (" ", "empty"), ("12♞", "not in the alphabet: '♞'")]
)
def test_a_bad_set_is_refused_with_its_cause(choice, cause):
    with pytest.raises(SymbolSetError, match=cause):
        symbol_set(choice)
