"""Trains the language model on typeset and handwritten formulas."""

import argparse
import random
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from ...analysis.graph.language import CONTEXT, TOKENS, token_windows
from ...analysis.graph.tree import Tree
from ...analysis.layout import Row
from ...recognizer.alphabet import shape_of
from ...recognizer.graph.outputs import SHAPES
from ..corpora import formula_samples
from .inventions import random_row, table_row
from .material import load_material
from .sample import linked_nodes

EMBEDDING, HIDDEN, BATCH, EPOCHS = 32, 320, 2048, 6


class LanguageNetwork(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.embeddings = nn.Parameter(torch.randn(TOKENS, EMBEDDING) * 0.5)
        self.hidden, self.out = nn.Linear(CONTEXT * EMBEDDING, HIDDEN), nn.Linear(HIDDEN, TOKENS)

    def forward(self, contexts: Tensor) -> Tensor:
        x = functional.embedding(contexts, self.embeddings).flatten(1)
        logits: Tensor = self.out(functional.relu(self.hidden(x)))
        return logits


def windows_of(rows: list[Row]) -> Tensor:
    def of(row: Row) -> np.typing.NDArray[np.intp]:
        nodes, parents, links = linked_nodes(row)
        classes = [SHAPES.index(shape_of(node.symbol.text)) for node in nodes]
        return token_windows(Tree(parents, links), np.array([classes])).reshape(-1, CONTEXT + 1)

    return torch.from_numpy(np.concatenate([of(row) for row in rows]))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path, help="the unpacked corpora")
    parser.add_argument("work", type=Path, help="the folder of the other networks' checkpoints")
    args = parser.parse_args()
    torch.set_num_threads(1)
    torch.manual_seed(0)
    random.seed(0)
    material = load_material(args.corpora, args.work / "material.pickle")
    short = [row for row in material.textbook_rows if 3 <= len(row) <= 7]
    invented = [random_row(random.randint(1, 7)) for _ in range(3000)] + [table_row(short) for _ in range(2500)]
    windows = windows_of(material.written_rows * 2 + material.textbook_rows + material.paper_rows + invented)
    validation = windows_of([formula.row for formula in formula_samples(args.corpora, "val2014") if formula.row])
    network = LanguageNetwork()
    optimizer = torch.optim.AdamW(network.parameters(), weight_decay=0.1, fused=True)
    steps = EPOCHS * len(windows.split(BATCH))
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimizer, 1e-2, steps, pct_start=0.05, anneal_strategy="linear")
    for _ in range(EPOCHS):
        for batch in windows[torch.randperm(len(windows))].split(BATCH):
            with torch.autocast("cpu", torch.bfloat16):
                logits = network(batch[:, :-1])
            optimizer.zero_grad()
            functional.cross_entropy(logits.float(), batch[:, -1], label_smoothing=0.01).backward()
            optimizer.step()
            schedule.step()
        with torch.no_grad():
            loss = functional.cross_entropy(network(validation[:, :-1]), validation[:, -1])
        print(f"val perplexity {loss.exp():.2f}", flush=True)
    torch.save(network.state_dict(), args.work / "language.pt")


if __name__ == "__main__":
    main()
