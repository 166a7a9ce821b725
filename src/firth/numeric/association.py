"""Association measures over the cells of a table of counts.

With a = the cell, R and K its row and column sums and N the grand total,
b = R - a, c = K - a, d = N - a - b - c and e = R K / N.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from firth.numeric.arrays import Floats, Ints, Sparse
from firth.numeric.jit import kernel


@dataclass(frozen=True)
class Cells:
    a: Floats
    R: Floats
    K: Floats
    N: float | Floats

    @property
    def b(self) -> Floats:
        return self.R - self.a

    @property
    def c(self) -> Floats:
        return self.K - self.a

    @property
    def d(self) -> Floats:
        return self.N - self.R - self.K + self.a

    @property
    def e(self) -> Floats:
        return self.R * self.K / self.N


def _pmi(t: Cells) -> Floats:
    return np.log(t.a * t.N / (t.R * t.K))


def _log_likelihood(t: Cells) -> Floats:
    rows, columns = (t.R, t.R, t.N - t.R, t.N - t.R), (t.K, t.N - t.K, t.K, t.N - t.K)
    total = np.zeros_like(t.a)
    for observed, row, column in zip((t.a, t.b, t.c, t.d), rows, columns, strict=True):
        total += np.where(observed > 0, observed * np.log(observed * t.N / (row * column)), 0)
    return 2 * total


MEASURES: dict[str, Callable[[Cells], Floats]] = {
    "pmi": _pmi,
    "ppmi": lambda t: np.maximum(_pmi(t), 0),
    "lik": _log_likelihood,
    "llik": _log_likelihood,
    "chisq": lambda t: t.N * (t.a * t.d - t.b * t.c) ** 2 / (t.R * t.K * (t.N - t.R) * (t.N - t.K)),
    "zscore": lambda t: (t.a - t.e) / np.sqrt(t.e),
    "tscore": lambda t: (t.a - t.e) / np.sqrt(t.a),
    "dice": lambda t: 2 * t.a / (t.R + t.K),
    "deltap": lambda t: t.a / t.R - t.c / (t.N - t.R),
    "deltapColl": lambda t: t.a / t.K - t.b / (t.N - t.K),
    "logratio": lambda t: np.log((t.a / t.R) / (t.c / (t.N - t.R))),
}


def associate(
    measure: str, counts: Ints, row_sums: Ints, column_sums: Ints, total: float | Ints
) -> Floats:
    """Score each cell. An empty cell, or one where the measure is undefined, scores 0."""
    a, rows, columns = (np.asarray(x, np.float64) for x in (counts, row_sums, column_sums))
    with np.errstate(divide="ignore", invalid="ignore"):
        scores = MEASURES[measure](Cells(a, rows, columns, np.asarray(total, np.float64)))
    return np.where((a > 0) & np.isfinite(scores), scores, 0.0)


def ppmi_rows(
    counts: tuple[Ints, Ints, Ints], margins: Ints, total: int, rows: Ints, columns: Ints
) -> Sparse:
    """Return the PPMI of some rows and ascending columns of a symmetric CSR table.

    This is `associate("ppmi")` fused with the slicing, which is where the time would go.
    """
    from scipy import sparse

    values, indices, pointers = counts
    place = np.full(columns[-1] + 1 if len(columns) else 0, -1, np.int32)
    place[columns] = np.arange(len(columns))
    starts, stops = pointers[rows].astype(np.int64), pointers[rows + 1].astype(np.int64)
    room = int(np.minimum(stops - starts, len(columns)).sum()) + 1
    ratios, kept = np.empty(room), np.empty(room, np.int32)
    bounds = np.zeros(len(rows) + 1, np.int32)
    sums = margins.astype(np.float64)
    _keep_attracted(
        values, indices, starts, stops, sums[rows], sums, total, place, ratios, kept, bounds
    )
    scores = np.log(ratios[: bounds[-1]], out=ratios[: bounds[-1]])
    return sparse.csr_matrix((scores, kept[: bounds[-1]], bounds), shape=(len(rows), len(columns)))


@kernel
def _keep_attracted(
    values: Ints,
    indices: Ints,
    starts: Ints,
    stops: Ints,
    row_sums: Floats,
    column_sums: Floats,
    total: int,
    place: Ints,
    ratios: Floats,
    kept: Ints,
    bounds: Ints,
) -> None:
    used = np.uint64(0)
    for row in range(len(starts)):
        row_sum = row_sums[row]
        for cell in range(np.uint64(starts[row]), np.uint64(stops[row])):
            column = np.uint32(indices[cell])
            if column >= len(place):
                break
            # Written always and kept by advancing: a branch here could not be predicted.
            observed, expected = values[cell] * float(total), row_sum * column_sums[column]
            target = place[column]
            ratios[used], kept[used] = observed / expected, target
            used += np.uint64((observed > expected) & (target >= 0))
        bounds[row + 1] = used
