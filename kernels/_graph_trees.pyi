import numpy as np
from numpy.typing import NDArray

_Singles = NDArray[np.float32]

def link_odds(pairs: _Singles, alone: _Singles) -> _Singles: ...
def link_gains(odds: _Singles, owners: NDArray[np.intp], symbols: int) -> tuple[_Singles, float]: ...
def best_trees(
    gains: _Singles, slots: NDArray[np.intc], most: int, margin: float
) -> tuple[NDArray[np.intc], _Singles]: ...
