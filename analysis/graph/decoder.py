"""Weighs groupings, trees and labellings together, on the word of both networks and the language model."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from ...kernels._graph_trees import best_trees, link_gains
from ...recognizer.alphabet import ACCENTS, BAR, GLYPHS, ROOT, TWINS, Role
from ...recognizer.graph.features import Singles
from ...recognizer.graph.network import Reader, Scores
from ...recognizer.graph.outputs import SHAPES, Link
from ...recognizer.ink import Floats, Stroke
from .grouping import Group, Grouper, owners_of
from .labellings import distinct_letters, likeliest_labellings, unmatched_brackets
from .language import CONTEXT, Ints, LanguageModel, token_windows
from .tree import Tree

EVIDENCE = (
    "symbol classes",
    "stroke classes",
    "links",
    "grouping",
    "wholeness",
    "symbols",
    "language",
    "distinct letters",
    "unmatched brackets",
)
"""A reading's score is a weighted sum of these."""

IMPOSSIBLE = -1000.0
_MOST_TREES, _TREE_BEAM, _TREE_MARGIN = 4, 16, 9.0
_MOST_REGROUPINGS, _REGROUPING_MARGIN = 3, 3.0
_SYMBOL_SHARE = 0.6
"""The symbol network's say in the links, beside the stroke network's."""
_SLOTS = np.array([Link.RIGHT if link is Link.NEXT_CELL else link for link in Link], np.intc)


def _may_have(shape: str, link: Link) -> bool:
    texts = TWINS.get(shape, (shape,))
    roles = {GLYPHS[text].role for text in texts}
    takes_limits = Role.BIG_OPERATOR in roles or shape == "lim"
    if link is Link.ABOVE:
        return takes_limits or shape in (BAR, ROOT)
    if link is Link.BELOW:
        return takes_limits or any(text in ACCENTS for text in texts)
    return link is not Link.INSIDE or not roles.isdisjoint({Role.ROOT, Role.OPEN, Role.FENCE})


_MAY_HAVE = np.array([[_may_have(shape, link) for link in Link] for shape in SHAPES], np.float32)
_CANNOT_HAVE = np.ascontiguousarray((1 - _MAY_HAVE.T) * np.float32(IMPOSSIBLE))


class Hypotheses(NamedTuple):
    """Readings that share a grouping and a tree, and differ in their labels."""

    groups: Sequence[Group]
    tree: Tree
    class_scores: Singles
    """[symbol, class], by the networks alone."""
    labellings: Ints
    evidence: Floats
    """[labelling, EVIDENCE]"""
    scores: Floats


class Givens(NamedTuple):
    """What is known of a formula before it is read."""

    groups: Sequence[Group]
    class_bias: Callable[[Group], Singles]
    """What to add to the score of each class; IMPOSSIBLE for one that these strokes may not be read as."""
    anchors: Mapping[Group, tuple[int, Link]]
    """A stroke of the symbol's parent, or -1 for none, and the link."""


class Decoder:
    def __init__(self, strokes: Reader, symbols: Reader, language: LanguageModel, weights: Floats) -> None:
        self._strokes, self._symbols, self._language, self._weights = strokes, symbols, language, weights
        self._symbol_weight, self._stroke_weight, self._link_weight = weights[:3].tolist()

    def hypotheses(self, strokes: Sequence[Stroke], givens: Givens) -> list[Hypotheses]:
        """Starts from the stroke network's grouping, and tries a few regroupings where either network has doubts."""
        for reader in (self._strokes, self._symbols):
            reader.keep_only(strokes)
        by_stroke = self._strokes.scores([(stroke,) for stroke in strokes])
        grouper = Grouper(by_stroke.same, givens.groups)

        def read(groups: list[Group]) -> tuple[list[Hypotheses], list[float]]:
            by_symbol = self._symbols.scores([tuple(strokes[index] for index in group) for group in groups])
            return self._weigh(groups, by_stroke, by_symbol, grouper, givens), by_symbol.classes[:, -1].tolist()

        groups = grouper.likeliest()
        found, broken = read(groups)
        best, doubts = _best_score(found), dict(zip(groups, broken, strict=True))
        ranked = sorted(
            (change.cost - max(0.0, 4 + max(doubts[group] for group in change.old)), change.new, change)
            for change in grouper.regroupings(groups)
        )
        for cost, _, change in ranked[:_MOST_REGROUPINGS]:
            if cost < _REGROUPING_MARGIN and change.old.issubset(groups):
                others, _ = read(regrouped := change.applied_to(groups))
                found += others
                if (score := _best_score(others)) > best:
                    groups, best = regrouped, score
        return found

    def _weigh(
        self, groups: list[Group], by_stroke: Scores, by_symbol: Scores, grouper: Grouper, givens: Givens
    ) -> list[Hypotheses]:
        count, owners = len(groups), owners_of(groups)
        every = np.arange(count)
        members = (owners == every[:, None]).astype(np.float32)
        stroke_classes = members @ by_stroke.classes[:, :-1] / members.sum(axis=1, keepdims=True)
        wholeness = np.log1p(np.float32(1e-6) - np.exp(by_symbol.classes[:, -1:]))
        symbol_classes = by_symbol.classes[:, :-1] - wholeness
        bias = np.array([givens.class_bias(group) for group in groups])
        classes = self._symbol_weight * symbol_classes + self._stroke_weight * stroke_classes + bias

        stroke_gains, stroke_constant = link_gains(by_stroke.link_odds, owners, count)
        symbol_gains, symbol_constant = link_gains(by_symbol.link_odds, every, count)
        gains = _SYMBOL_SHARE * symbol_gains + (1 - _SYMBOL_SHARE) * stroke_gains
        constant = _SYMBOL_SHARE * symbol_constant + (1 - _SYMBOL_SHARE) * stroke_constant
        steered = self._steered(gains, classes, groups, owners, givens)
        options, tree_scores = best_trees(steered, _SLOTS, _TREE_BEAM, _TREE_MARGIN)
        shared = grouper.log_probability(owners), float(wholeness.sum()), count

        parts, windows = [], []
        for chosen, behind in zip(options[:_MOST_TREES], (tree_scores[0] - tree_scores).tolist(), strict=False):
            parents, links = np.divmod(chosen, len(Link))
            fitting = np.zeros((count + 1, len(Link)), np.float32)
            fitting[parents, links] = 1
            fitting_classes = classes + fitting[:-1] @ _CANNOT_HAVE
            labellings = likeliest_labellings(fitting_classes, max(1.0, 7.0 - behind * self._link_weight))
            tree = Tree([parent if parent < count else -1 for parent in parents.tolist()], links.tolist())
            evidence = np.empty((len(labellings), len(EVIDENCE)))
            evidence[:, 0] = symbol_classes[every, labellings].sum(axis=1)
            evidence[:, 1] = stroke_classes[every, labellings].sum(axis=1)
            evidence[:, 2:6] = gains[every, chosen].sum() + constant, *shared
            evidence[:, 7], evidence[:, 8] = distinct_letters(labellings), unmatched_brackets(labellings)
            windows.append(token_windows(tree, labellings))
            parts.append((tree, labellings, evidence))

        language = self._language.log_probabilities(np.concatenate([part.reshape(-1, CONTEXT + 1) for part in windows]))
        result, start = [], 0
        for (tree, labellings, evidence), part in zip(parts, windows, strict=True):
            end = start + part.shape[0] * part.shape[1]
            evidence[:, 6], start = language[start:end].reshape(part.shape[:2]).sum(axis=1), end
            scores = evidence @ self._weights + bias[every, labellings].sum(axis=1)
            result.append(Hypotheses(groups, tree, classes, labellings, evidence, scores))
        return result

    def _steered(self, gains: Singles, classes: Singles, groups: list[Group], owners: Ints, givens: Givens) -> Singles:
        """The gains, less what it costs to read a parent as a symbol that can have the link, and with pins enforced."""
        chances = np.exp(classes - classes.max(axis=1, keepdims=True)) @ _MAY_HAVE
        steered = gains.copy()
        costs = np.log(chances / chances[:, :1] + np.float32(1e-30)) / np.float32(self._link_weight)
        steered[:, :-1] += costs.reshape(-1)
        for group, (stroke, link) in givens.anchors.items():
            child, option = owners[group[0]], owners[stroke] * len(Link) + link if stroke >= 0 else -1
            steered[child] = IMPOSSIBLE
            steered[child, option] = 0
        return steered


def _best_score(found: list[Hypotheses]) -> float:
    return max(float(hypotheses.scores.max()) for hypotheses in found)
