"""Fisher's exact test on many 2 x 2 tables. SciPy's takes them one at a time, and underflows."""

import numpy as np

from firth.numeric.arrays import Floats, Ints


def fisher_log10_p(a: Ints, b: Ints, c: Ints, d: Ints) -> Floats:
    """Return log10 of the two-sided p: the chance of any table no likelier than this one."""
    from scipy.special import gammaln

    margins, kind = np.unique(np.column_stack([a + b, a + c, c + d]), axis=0, return_inverse=True)
    result = np.zeros(len(a))
    members = np.split(np.argsort(kind, kind="stable"), np.cumsum(np.bincount(kind))[:-1])
    for tables, (row, column, rest) in zip(members, margins.tolist(), strict=False):
        lowest = max(0, column - rest)
        cell = np.arange(lowest, min(row, column) + 1)
        cells = (cell, row - cell, column - cell, rest - column + cell)
        chances = -np.sum([gammaln(values + 1) for values in cells], axis=0)
        ordered = np.sort(chances)
        cumulative = np.logaddexp.accumulate(ordered)
        no_likelier = np.searchsorted(ordered, chances[a[tables] - lowest] + 1e-6, side="right")
        result[tables] = (cumulative[no_likelier - 1] - cumulative[-1]) / np.log(10)
    return result
