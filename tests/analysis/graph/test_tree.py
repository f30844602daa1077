import random

import numpy as np
from hypothesis import assume, given
from hypothesis import strategies as st
from nibmath.analysis.graph.tree import Tree
from nibmath.analysis.layout import Symbol, symbols_of
from nibmath.recognizer.graph.outputs import Link
from nibmath.training.graph.inventions import random_row, table_row
from nibmath.training.graph.sample import linked_nodes


def slot(link):
    return Link.RIGHT if link == Link.NEXT_CELL else link


@given(st.integers(0, 10**6))
def test_a_layout_survives_the_links_that_training_makes_of_it(spell, seed):
    random.seed(seed)
    row = table_row([random_row(2)]) if seed % 2 else random_row(5)
    assume(not {"′", "°"} & {symbol.text for symbol in symbols_of(row)})
    nodes, parents, links = linked_nodes(row)
    assert spell(Tree(parents, links).row([node.symbol for node in nodes])) == spell(row)


@given(st.integers(1, 80), st.integers(0, 10**6))
def test_any_tree_keeps_every_symbol_once(count, seed):
    chance, parents, links = np.random.default_rng(seed), [-1], [0]
    for child in range(1, count):
        taken = {(parent, slot(link)) for parent, link in zip(parents, links, strict=True)}
        free = [(p, link) for p in range(max(0, child - 3), child) for link in Link if (p, slot(link)) not in taken]
        parent, link = free[chance.integers(len(free))]
        parents.append(parent)
        links.append(link)
    symbols = [Symbol(chance.choice(list("x(√−′")), (number,)) for number in range(count)]
    assert sorted(symbols_of(Tree(parents, links).row(symbols)), key=lambda symbol: symbol.strokes) == symbols


def test_an_exponent_after_a_prime_belongs_to_both(spell):
    assert spell(Tree([-1, 0, 1], [0, Link.SUP, Link.RIGHT]).row([Symbol(text) for text in "y′2"])) == "y′^{2}"
