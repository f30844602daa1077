import numpy as np
from numpy.typing import ArrayLike, NDArray

def resample(xy: ArrayLike, count: int) -> NDArray[np.float64]: ...
