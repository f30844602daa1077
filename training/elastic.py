"""Rebuilds the elastic engine's model: python -m nibmath.training.elastic CORPORA"""

import argparse
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np
import torch

from ..recognizer.alphabet import shape_of
from ..recognizer.elastic.model import MODEL_FILE, Model
from .corpora import FormulaSample, SymbolSample, formula_samples, symbol_samples
from .elastic_prototypes import NO_SYMBOL, Example, learn_prototypes
from .elastic_tables import learn_groups, learn_joins, learn_proportions, learn_relations, learn_sequences

SEED = 1
EPOCHS = 6
SOURCES = ("unipen", "digilets", "detexify", "write-math")
MOST_FROM_FORMULAS = 2500
MOST_FROM_SYMBOLS = 400
WRONG_GROUPS = 50_000

# CROHME lacks many symbols of school and college mathematics. Each counts as if it were seen so many more times.
COMMON = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZαβγδεηθλμξπρστϕψωΓΔΦΩ∂∇∏∪∩∈∀∃∅≈≡⇒⇔%:∗ℝℕℤ"
COMMON_COUNT = 40
RARE_COUNT = 4


def prototype_arrays(
    formulas: Sequence[FormulaSample], symbols: Iterable[SymbolSample], epochs: int = EPOCHS
) -> dict[str, Any]:
    random = np.random.default_rng(SEED)
    written = [
        Example(shape_of(symbol.text), [formula.strokes[index] for index in symbol.strokes])
        for formula in formulas
        for symbol in formula.symbols
    ]
    alone = [Example(shape_of(sample.text), sample.strokes) for sample in symbols]
    examples = [*_at_most(MOST_FROM_FORMULAS, written, random), *_at_most(MOST_FROM_SYMBOLS, alone, random)]
    counts = Counter(example.label for example in written)
    priors = {
        label: counts[label] + (COMMON_COUNT if label in COMMON else RARE_COUNT)
        for label in sorted({example.label for example in examples})
    }
    examples += _at_most(WRONG_GROUPS, _wrong_groups(formulas), random)
    return learn_prototypes(examples, priors, epochs, random)


def table_arrays(formulas: Sequence[FormulaSample], prototypes: dict[str, Any]) -> dict[str, Any]:
    arrays = learn_proportions(formulas) | learn_sequences(formulas) | learn_joins(formulas)
    model = Model(prototypes | arrays)
    return arrays | learn_groups(formulas, model) | learn_relations(formulas, model)


def _at_most(most: int, examples: Iterable[Example], random: np.random.Generator) -> Iterator[Example]:
    by_label = defaultdict(list)
    for example in examples:
        by_label[example.label].append(example)
    for alike in by_label.values():
        yield from (alike[number] for number in random.permutation(len(alike))[:most])


def _wrong_groups(formulas: Sequence[FormulaSample]) -> Iterator[Example]:
    """Two neighbouring symbols taken for one, and short runs of strokes that cross from one into the next."""
    for formula in formulas:
        for first, second in pairwise(symbol.strokes for symbol in formula.symbols):
            for run in sorted({first + second, first[-1:] + second, first + second[:1]}):
                yield Example(NO_SYMBOL, [formula.strokes[index] for index in run])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path, help="the folder that holds math/ and symbols/")
    parser.add_argument("--output", type=Path, default=MODEL_FILE)
    arguments = parser.parse_args()
    torch.set_num_threads(1)
    formulas = formula_samples(arguments.corpora, "train")
    symbols = [sample for source in SOURCES for sample in symbol_samples(arguments.corpora, source)]
    prototypes = prototype_arrays(formulas, symbols)
    np.savez_compressed(arguments.output, **prototypes, **table_arrays(formulas, prototypes))


if __name__ == "__main__":
    main()
