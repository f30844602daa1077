"""Learns the elastic engine's small tables from formulas whose symbols and layout are known."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray

from ..analysis.elastic.context import ROLE_COUNT, role_number
from ..analysis.elastic.evidence import Evidence, ramps
from ..analysis.elastic.grouping import MAX_SYMBOL_STROKES, Grouping
from ..analysis.elastic.joins import join_measures, sketches
from ..analysis.elastic.relations import TABLES, Judge, Question, table_judge
from ..analysis.elastic.shapes import Shapes
from ..analysis.elastic.structure import lay_out
from ..analysis.elastic.tree import LineRule, conditional_line
from ..analysis.layout import Node, Place, Row, Symbol
from ..recognizer.alphabet import BAR, GLYPHS, ROOT, Build
from ..recognizer.elastic.model import Model
from ..recognizer.elastic.proportions import SMALLEST, writing_size
from ..recognizer.ink import Box
from .corpora import FormulaSample

Array = NDArray[Any]
Loss = Callable[[torch.Tensor], torch.Tensor]
KNOTS = 11
RAREST_CUE = 8
RAREST_SYMBOL = 20
# The corpus has none of these, and their builds would make them far too large.
SIZED_LIKE = {"⋯": ("…", 0.0), "°": ("o", -0.6), "∘": ("o", -0.5)}


def boxes_of(formula: FormulaSample) -> list[Box]:
    return [Box.around(formula.strokes[index].box for index in symbol.strokes) for symbol in formula.symbols]


def rows_of(row: Row) -> Iterator[list[Node]]:
    nodes = [node for node in row if isinstance(node, Node)]
    yield nodes
    for node in nodes:
        for attached in node.attached.values():
            yield from rows_of(attached)


def learn_proportions(formulas: Sequence[FormulaSample]) -> dict[str, Array]:
    """Fits each row's size and axis, and each symbol's size and height in its row, by turns."""
    found = []
    for formula in formulas:
        box_of = dict(zip(formula.symbols, boxes_of(formula), strict=True))
        unit = writing_size(list(box_of.values()))
        rows = [row for row in rows_of(formula.row or []) if len(row) >= 3]
        found += [
            [(_meant(row, n), np.array(box_of[node.symbol]) / unit) for n, node in enumerate(row)] for row in rows
        ]
    row_of = np.array([number for number, row in enumerate(found) for _ in row])
    texts, text_of = np.unique([text for row in found for text, _ in row], return_inverse=True)
    left, top, right, bottom = np.array([box for row in found for _, box in row]).T
    members = [np.flatnonzero(text_of == number) for number in range(len(texts))]
    digits = [number for number, text in enumerate(texts) if text.isdigit()]

    def by_row(values: Array, spreads: Array) -> Array:
        weights = spreads[text_of] ** -2
        means: Array = (np.bincount(row_of, values * weights) / np.bincount(row_of, weights))[row_of]
        return means

    size, axis = np.ones(len(row_of)), by_row((top + bottom) / 2, np.ones(len(texts)))
    for _ in range(8):
        log_sizes = [np.log(length / size + SMALLEST) for length in (right - left, bottom - top)]
        measured = np.column_stack([*log_sizes, ((top + bottom) / 2 - axis) / size])
        means = np.array([np.median(measured[chosen], axis=0) for chosen in members])
        # The floor stands for the error in the row's own size and axis, which the fit hides.
        spreads = np.hypot([measured[chosen].std(axis=0) for chosen in members], [0.1, 0.1, 0.08])
        spreads[texts == BAR, 1] *= 2
        means[:, :2] -= np.median(means[digits, 1]) - np.log(1 + SMALLEST)
        means[:, 2] -= means[texts == "+", 2]
        size = size * np.exp(by_row(log_sizes[1] - means[text_of, 1], spreads[:, 1]))
        axis = by_row((top + bottom) / 2 - means[text_of, 2] * size, spreads[:, 2])
    known = {
        text: np.concatenate([means[number], spreads[number]])
        for number, text in enumerate(texts.tolist())
        if len(members[number]) >= RAREST_SYMBOL
    }
    table = {text: known.get(text, _typical(known, glyph.build)) for text, glyph in GLYPHS.items()}
    for text, (other, shrink) in SIZED_LIKE.items():
        table[text][:2] = known[other][:2] + shrink
    return {"texts": np.array(list(table)), "proportions": np.array(list(table.values()), dtype=np.float32)}


def _meant(row: list[Node], slot: int) -> str:
    """The corpus has one label for both dots. One that no digit follows is nearly always a product."""
    text, *after = (node.symbol.text for node in row[slot : slot + 2])
    return "⋅" if text == "." and after and not after[0].isdigit() else text


def _typical(known: dict[str, Array], build: Build) -> Array:
    kin = np.array([values for text, values in known.items() if GLYPHS[text].build is build and text != ROOT])
    return np.concatenate([np.median(kin[:, :3], axis=0), np.hypot(np.median(kin[:, 3:], axis=0), kin[:, :3].std(0))])


def learn_sequences(formulas: Sequence[FormulaSample]) -> dict[str, Array]:
    """How much less often one role follows another in a row than chance would have it, in nats."""
    counts = np.zeros((ROLE_COUNT, ROLE_COUNT))
    for formula in formulas:
        for row in rows_of(formula.row or []):
            texts = [None, *("A" if node.is_fraction else node.symbol.text for node in row), None]
            for before, after in pairwise(texts):
                counts[role_number(before), role_number(after)] += 1
    expected = np.outer(counts.sum(axis=1), counts.sum(axis=0)) / counts.sum()
    return {"role_costs": np.log((expected + 30) / (counts + 30)).astype(np.float32)}


def learn_joins(formulas: Sequence[FormulaSample]) -> dict[str, Array]:
    measures, joined = [], []
    for formula in formulas:
        owners = {index: symbol for symbol in formula.symbols for index in symbol.strokes}
        points = sketches(formula.strokes, writing_size([stroke.box for stroke in formula.strokes]))
        later = np.arange(1, len(points))
        measures.append(join_measures(points, later - 1, later))
        joined += [int(index in owners and owners[index] is owners.get(index - 1)) for index in later.tolist()]
    return _fitted("joins", np.concatenate(measures), [[] for _ in joined], 2, _choice_loss(joined))


def learn_groups(formulas: Sequence[FormulaSample], model: Model) -> dict[str, Array]:
    """Makes each formula's true cut into runs likelier than all its other cuts."""
    shapes, joins = Shapes(model, "fixed", frozenset(GLYPHS)), Evidence(model.arrays, "joins")
    known = {symbol.text for formula in formulas for symbol in formula.symbols}
    measures, cues, places, is_true = [], [], [], []
    lengths: list[int] = []
    for formula in formulas:
        unit = writing_size([stroke.box for stroke in formula.strokes])
        runs = list(Grouping(formula.strokes, unit, shapes, joins).runs())
        truth = {symbol.strokes for symbol in formula.symbols}
        if sum(len(run.group) for run in runs if run.group in truth) == len(formula.strokes):
            for run in runs:
                measures.append(run.measures)
                # A symbol that the corpus lacks is always wrong there, and must not be blamed for that.
                cues.append(run.cues if run.label in known else run.cues[:1])
                places.append((run.group[-1], MAX_SYMBOL_STROKES - len(run.group), len(lengths)))
                is_true.append(run.group in truth)
            lengths.append(len(formula.strokes))
    where, chosen, ends = tuple(torch.tensor(places).T), torch.tensor(is_true), torch.tensor([lengths])

    def loss(odds: torch.Tensor) -> torch.Tensor:
        merits = torch.full((max(lengths), MAX_SYMBOL_STROKES, len(lengths)), -1e4).index_put(where, odds[:, 0])
        totals = [torch.zeros(len(lengths))] * MAX_SYMBOL_STROKES
        for ending_here in merits:
            totals.append((torch.stack(totals[-MAX_SYMBOL_STROKES:]) + ending_here).logsumexp(dim=0))
        return torch.stack(totals).gather(0, ends + MAX_SYMBOL_STROKES - 1).sum() - odds[chosen].sum()

    return _fitted("groups", np.array(measures), cues, 1, loss)


def learn_relations(
    formulas: Sequence[FormulaSample], model: Model, line_of: LineRule = conditional_line
) -> dict[str, Array]:
    """Lays the formulas out with the truth as judge and learns its answers; then again with its own mistakes."""
    asked: dict[str, list[tuple[list[float], list[str], int]]] = defaultdict(list)
    arrays: dict[str, Array] = {}
    for _ in range(2):
        pupil = table_judge(arrays) if arrays else None
        for formula in formulas:
            if formula.row:
                texts = [symbol.text for symbol in formula.symbols]
                lay_out(texts, boxes_of(formula), model, _teacher(formula, asked, pupil), line_of)
        for name in TABLES:
            measures, cues, answers = zip(*asked[name], strict=True)
            arrays |= _fitted(name, np.array(measures), cues, 3, _choice_loss(answers))
    return arrays


def _teacher(
    formula: FormulaSample, asked: dict[str, list[tuple[list[float], list[str], int]]], pupil: Judge | None
) -> Judge:
    numbers = {symbol: number for number, symbol in enumerate(formula.symbols)}
    ancestry: dict[int, dict[int, Place]] = {}
    _trace_ancestry(formula.row or [], {}, numbers, ancestry)
    newest = 0

    def judge(question: Question) -> Place | None:
        nonlocal newest
        newest = max(newest, question.item.number, question.anchor.number)
        ancestors = ancestry[question.item.number]
        place = ancestors.get(question.anchor.number)
        answer = question.places.index(place) + 1 if place in question.places else 0
        # Until its bar is drawn, a numerator has no right place.
        if max(ancestors, default=0) <= newest:
            asked[question.table].append((question.measures, question.cues, answer))
        return pupil(question) if pupil else (None, *question.places)[answer]

    return judge


def _trace_ancestry(
    row: Row, above: dict[int, Place], numbers: dict[Symbol, int], ancestry: dict[int, dict[int, Place]]
) -> None:
    for node in next(rows_of(row)):
        ancestry[numbers[node.symbol]] = above
        for place, attached in node.attached.items():
            _trace_ancestry(attached, above | {numbers[node.symbol]: place}, numbers, ancestry)


def _choice_loss(answers: Sequence[int]) -> Loss:
    truth = torch.tensor(answers)
    return lambda odds: torch.nn.functional.cross_entropy(odds, truth, reduction="sum")


def _fitted(name: str, measures: Array, cues: Sequence[list[str]], outcomes: int, loss_of: Loss) -> dict[str, Array]:
    """The arrays of an `Evidence` table whose odds make the loss least."""
    knots = np.nanquantile(measures, np.linspace(0.005, 0.995, KNOTS), axis=0).T + 1e-3 * np.arange(KNOTS)
    climbs = torch.tensor(ramps(measures, knots), dtype=torch.float32)
    middle = climbs.mean(dim=0)
    climbs -= middle
    counts = Counter(cue for row in cues for cue in row)
    numbers = {cue: n for n, cue in enumerate(sorted(cue for cue in counts if counts[cue] >= RAREST_CUE))}
    present = np.zeros((len(cues), len(numbers)), dtype=bool)
    for row, texts in zip(present, cues, strict=True):
        row[[numbers[cue] for cue in texts if cue in numbers]] = True
    given = torch.tensor(present).to_sparse().float()
    steps, cue_odds, base = (torch.zeros(n, outcomes, requires_grad=True) for n in (len(middle), len(numbers), 1))
    optimiser = torch.optim.LBFGS([steps, cue_odds, base], max_iter=120, line_search_fn="strong_wolfe")

    def loss() -> torch.Tensor:
        optimiser.zero_grad()
        odds = climbs @ steps + torch.sparse.mm(given, cue_odds) + base
        penalty = steps.square().sum() + 2 * cue_odds.square().sum()
        total = (loss_of(odds) + penalty) / len(cues)
        torch.autograd.backward(total)
        return total

    optimiser.step(loss)
    return {
        f"{name}_knots": knots.astype(np.float32),
        f"{name}_steps": steps.numpy(force=True),
        f"{name}_base": (base[0] - middle @ steps).numpy(force=True),
        f"{name}_cues": np.array(list(numbers), dtype=str),
        f"{name}_cue_odds": cue_odds.numpy(force=True),
    }
