from itertools import product

import numpy as np
import pytest
from nibmath.kernels._graph_trees import best_trees, link_gains, link_odds, steered, tree_gain
from numpy.testing import assert_allclose

LINKS = 8
SLOTS = np.array([0, 1, 2, 3, 4, 5, 0, 7], np.intc)


def noise(seed, *shape):
    return np.random.default_rng(seed).standard_normal(shape, np.float32)


def is_tree(parents, links):
    tops = list(parents)
    for _ in parents:
        tops = [parents[top] if top >= 0 else top for top in tops]
    places = {(parent, SLOTS[link]) for parent, link in zip(parents, links, strict=True)}
    return parents.count(-1) == 1 and max(tops) == -1 and len(places) == len(parents)


def every_tree(gains):
    """Best first."""
    options = [*product(range(len(gains)), range(LINKS)), (-1, 0)]
    trees = []
    for chosen in product(range(len(options)), repeat=len(gains)):
        if chosen.count(len(options) - 1) == 1:
            parents, links = map(list, zip(*(options[option] for option in chosen), strict=True))
            if is_tree(parents, links):
                trees.append((parents, links, gains[range(len(gains)), chosen].sum()))
    return sorted(trees, key=lambda tree: -tree[2])


def test_link_odds_are_bounded_exponentials():
    pairs, alone = 30 * noise(0, 5, 5, 9), 30 * noise(1, 5, 9)
    expected = np.exp(np.concatenate([pairs, alone[:, None]], axis=1).astype(float)).clip(1e-13, np.exp(40))
    assert_allclose(link_odds(pairs, alone), expected, rtol=1e-6)


@pytest.mark.parametrize("owners", [[0], [0, 0], [0, 1, 2], [1, 0, 1, 2, 1, 3, 4]])
def test_link_gains_pool_the_marks_of_a_symbol(owners):
    count, symbols = len(owners), max(owners) + 1
    odds = np.exp(3 * noise(count, count, count + 1, LINKS + 1))
    links, first = odds[:, :, :LINKS].astype(float), odds[:, count, LINKS]
    members = np.eye(symbols)[owners].T
    means = members / members.sum(axis=1, keepdims=True)
    as_child, as_parent = links[:, :count].sum(axis=(0, 2)) + first, links / links.sum(axis=1, keepdims=True)
    up = np.einsum("cj,pi,ijl->cpl", means / as_child, members, links[:, :count])
    down = np.einsum("cj,pi,ijl->cpl", members, means, as_parent[:, :count])
    childless = means @ as_parent[:, count]
    expected = np.log(np.c_[(up * np.sqrt(down / childless)).reshape(symbols, -1), means @ (first / as_child)])

    gains = np.ones((symbols, symbols * LINKS + 1), np.float32)
    constant = link_gains(odds, np.array(owners, np.intp), 0.4, gains)
    assert_allclose(gains, 1 + 0.4 * expected, atol=1e-4)
    assert constant == pytest.approx(0.4 * np.log(childless).sum() / 2, abs=1e-4)


def test_steering_costs_a_link_that_the_parent_is_unlikely_to_have():
    gains, chances, may_have = noise(0, 3, 25), np.abs(noise(1, 3, 5)), (noise(2, 5, LINKS) > 0.5).astype(np.float32)
    may_have[:, 3] = 0
    expected = gains + 2 * np.r_[np.log(chances @ may_have + 1e-30).ravel(), 0]
    assert_allclose(steered(gains, chances, may_have, 2), expected, atol=1e-4)


@pytest.mark.parametrize(("symbols", "seed"), list(product([1, 2, 3], range(6))))
def test_the_search_finds_what_brute_force_does(symbols, seed):
    # The search is exact where few options are in doubt, as in a network's gains. One plain row is always among them.
    gains = noise(seed, symbols, symbols * LINKS + 1) - 100
    for symbol, row in enumerate(gains):
        row[[symbol * LINKS - LINKS if symbol else -1, -1]] += 100
        row[np.random.default_rng([seed, symbol]).choice(symbols, 2) * LINKS + [0, 6]] = noise(seed + symbol, 2)
    trees = every_tree(gains)
    expected = [tree for tree in trees[:4] if tree[2] >= trees[0][2] - 9]
    found = best_trees(gains, SLOTS, 4, 9)
    assert [tree[:2] for tree in found] == [tree[:2] for tree in expected]
    assert_allclose([tree[2] for tree in found], [tree[2] for tree in expected], atol=1e-4)


@pytest.mark.parametrize("symbols", [1, 2, 5, 40])
@pytest.mark.parametrize("kind", ["noise", "all alike", "all want the same", "none wants to be first"])
def test_any_gains_give_trees(symbols, kind):
    gains = noise(symbols, symbols, symbols * LINKS + 1) * (kind != "all alike")
    gains[:, :LINKS] += 100 * (kind == "all want the same")
    gains[:, -1] -= 1000 * (kind == "none wants to be first")
    trees = best_trees(gains, SLOTS, 4, 9)
    assert 1 <= len(trees) <= 4
    for parents, links, gain in trees:
        assert is_tree(parents, links)
        assert tree_gain(gains, parents, links) == pytest.approx(gain, abs=1e-2)
