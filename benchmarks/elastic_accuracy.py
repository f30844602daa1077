"""The elastic recognizer's accuracy, stage by stage: python -m nibmath.benchmarks.elastic_accuracy CORPORA SPLIT"""

import argparse
import time
from collections.abc import Iterator, Sequence
from pathlib import Path

from ..analysis.elastic.relations import table_judge
from ..analysis.elastic.structure import lay_out
from ..analysis.elastic.tree import Item, Line, LineRule, conditional_line
from ..analysis.layout import Node, Row
from ..recognizer.elastic.matcher import WINDOW, Matcher
from ..recognizer.elastic.model import shipped_model
from ..recognizer.ink import Box
from ..recognizer.preprocess import POINTS
from ..recognizer.weights import Arrays
from ..training.corpora import FormulaSample, formula_samples
from ..training.elastic_tables import boxes_of, learn_relations

CELLS = sum(abs(i - j) < WINDOW for i in range(POINTS) for j in range(POINTS))


def symbol_row(name: str, matcher: Matcher, formulas: Sequence[FormulaSample]) -> str:
    """Each true symbol alone, with no size or context, against every label of the model."""
    samples = [(s.text, [formula.strokes[n] for n in s.strokes]) for formula in formulas for s in formula.symbols]
    started = time.process_time()
    answers = [(text, [match.label for match in matcher.ranked(strokes)[:5]]) for text, strokes in samples]
    each = (time.process_time() - started) / len(samples)
    first = sum(labels[0] == text for text, labels in answers) / len(samples)
    among_five = sum(text in labels for text, labels in answers) / len(samples)
    return (
        f"{name}: {first:.2%} first, {among_five:.2%} among five, of {len(samples):,};"
        f" {matcher.shortlist * CELLS:,} cells and {each * 1e6:.0f} µs each"
    )


def union_line(row: list[Item]) -> Line:
    """The plain alternative to conditional boxes: every box is the union of all that is in it."""
    box = Box.around(item.extent for item in row)
    return Line(box.centre_y, max(box.height, 0.3), row[-1].extent)


def right_layouts(formulas: Sequence[FormulaSample], tables: Arrays, line_of: LineRule) -> Iterator[bool]:
    """A formula whose truth is no tree counts as wrong."""
    judge = table_judge(tables)
    for formula in formulas:
        row = lay_out([symbol.text for symbol in formula.symbols], boxes_of(formula), shipped_model(), judge, line_of)
        yield _as_nodes(row, formula) == formula.row


def _as_nodes(row: list[Item], formula: FormulaSample) -> Row:
    return [
        Node(formula.symbols[item.number], {place: _as_nodes(inner, formula) for place, inner in item.attached.items()})
        for item in row
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path, help="the folder that holds math/")
    parser.add_argument("split", choices=["val2014", "test2016"])
    arguments = parser.parse_args()
    formulas, model = formula_samples(arguments.corpora, arguments.split), shipped_model()

    narrowed = Matcher(model.arrays)
    whole = Matcher(model.arrays, shortlist=narrowed.prototype_count)
    print(f"{arguments.split}: {len(narrowed.labels)} shapes, {narrowed.prototype_count:,} prototypes")
    print(symbol_row("single symbols, narrowed", narrowed, formulas))
    print(symbol_row("single symbols, not narrowed", whole, formulas))
    print(f"narrowing: {whole.shortlist / narrowed.shortlist:.1f}x fewer cells", flush=True)

    # Union boxes get tables of their own, learned in the same way, or the comparison would be unfair.
    union_tables = learn_relations(formula_samples(arguments.corpora, "train"), model, union_line)
    for name, tables, line_of in (("conditional", model.arrays, conditional_line), ("union", union_tables, union_line)):
        right = sum(right_layouts(formulas, tables, line_of))
        print(f"layouts given the true symbols, {name} boxes: {right / len(formulas):.2%} of {len(formulas):,}")


if __name__ == "__main__":
    main()
