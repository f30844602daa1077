"""A small language model of mathematics: the next token from those before it and from its baseline."""

import numpy as np
from numpy.typing import NDArray

from ...kernels._layers import log_softmax
from ...recognizer.graph.outputs import SHAPES, Link
from ...recognizer.ink import Floats
from ...recognizer.weights import Arrays, dense_layers
from .tree import Tree

Ints = NDArray[np.intp]

# Tokens are the shapes, the links that open a row, and the end of a row.
TOKENS = len(SHAPES) + len(Link) + 1
RECENT, ANCESTORS = 5, 4
CONTEXT = RECENT + ANCESTORS
_MARKERS = np.arange(len(SHAPES), TOKENS)
_HASH = np.array([pow(0x9E3779B97F4A7C15, place + 2, 2**50 - 27) for place in range(CONTEXT)], np.int64)


def token_windows(tree: Tree, classes: Ints) -> Ints:
    """For each labelling in `classes` [labelling, symbol] and each token in turn: its context, and last itself."""
    count, children = len(tree.parents), tree.children()
    end = count + len(Link)
    written, windows = [end] * RECENT, []
    # Each entry is a symbol or a marker, with the symbols and markers on the way to it.
    waiting = [(tree.parents.index(-1), (end,) * ANCESTORS)]
    while waiting:
        token, way = waiting.pop()
        windows.append((*written[-RECENT:], *way, token))
        written.append(token)
        if token < count:
            way = (*way[1:], token)
            if Link.RIGHT not in children[token]:
                waiting.append((end, way))
            for link, child in reversed(children[token].items()):
                if link == Link.RIGHT:
                    waiting.append((child, way))
                else:
                    waiting += [(child, (*way[1:], count + link)), (count + link, way)]
    tokens = np.empty((len(classes), count + len(_MARKERS)), np.intp)
    tokens[:, :count], tokens[:, count:] = classes, _MARKERS
    return tokens[:, np.array(windows)]


class LanguageModel:
    def __init__(self, arrays: Arrays, precision: str) -> None:
        self._embeddings = arrays["embeddings"].astype(np.float32)
        self._hidden, self._out = dense_layers(arrays, precision).values()

    def log_probabilities(self, windows: Ints) -> Floats:
        """Of the last token of each window [n, CONTEXT + 1]. Labellings share most contexts, and each is run once."""
        _, firsts, which = np.unique(windows[:, :-1] @ _HASH, return_index=True, return_inverse=True)
        x = self._embeddings[windows[firsts, :-1]].reshape(len(firsts), -1)
        return log_softmax(self._out(self._hidden(x, relu=True)))[which, windows[:, -1]].astype(np.float64)
