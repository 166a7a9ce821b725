"""Leading singular vectors of a sparse matrix."""

import numpy as np

from firth.numeric.arrays import Floats, Sparse
from firth.numeric.products import sparse_times_dense

_SPARE_DIMENSIONS = 16


def truncated_svd(matrix: Sparse, rank: int, seed: int, passes: int = 2) -> tuple[Floats, Floats]:
    """Return up to `rank` left singular vectors and their values, in single precision.

    This is randomised subspace iteration (Halko, Martinsson and Tropp 2011), on our faster
    sparse product and with small eigenproblems in place of QR decompositions.
    """
    matrix = matrix.astype(np.float32)
    transposed = matrix.T.tocsr()
    width = rank + _SPARE_DIMENSIONS
    right = np.random.default_rng(seed).standard_normal((matrix.shape[1], width), np.float32)
    for _ in range(passes):
        left = sparse_times_dense(matrix, right)
        rotation, lengths = _principal_axes(left)
        left = left @ (rotation / lengths)
        right = sparse_times_dense(transposed, left)
    rotation, values = _principal_axes(right)
    return left @ rotation[:, :rank], values[:rank]


def _principal_axes(tall: Floats) -> tuple[Floats, Floats]:
    """Return the right singular vectors and values, without those lost in rounding error."""
    precise = tall.astype(np.float64)
    squares, vectors = np.linalg.eigh(precise.T @ precise)
    order = np.flatnonzero(squares > squares.max(initial=0) * 1e-11)[::-1]
    return vectors[:, order].astype(np.float32), np.sqrt(squares[order]).astype(np.float32)
