"""Fisher's exact test on many 2 x 2 tables. SciPy's takes them one at a time, and underflows."""

import numpy as np

from firth.numeric.arrays import Floats, Ints


def fisher_log10_p(a: Ints, b: Ints, c: Ints, d: Ints) -> Floats:
    """Return log10 of the two-sided p: the chance of any table no likelier than this one."""
    total = int((a + b + c + d).max(initial=0))
    log_factorial = np.append(0, np.cumsum(np.log(np.arange(1, total + 1))))
    margins, kind = np.unique(np.column_stack([a + b, a + c, c + d]), axis=0, return_inverse=True)
    result = np.zeros(len(a))
    for number, (row, column, rest) in enumerate(margins.tolist()):
        lowest = max(0, column - rest)
        cell = np.arange(lowest, min(row, column) + 1)
        cells = (cell, row - cell, column - cell, rest - column + cell)
        chances = -np.sum([log_factorial[values] for values in cells], axis=0)
        ordered = np.sort(chances)
        cumulative = np.logaddexp.accumulate(ordered)
        tables = kind == number
        no_likelier = np.searchsorted(ordered, chances[a[tables] - lowest] + 1e-7, side="right")
        result[tables] = (cumulative[no_likelier - 1] - cumulative[-1]) / np.log(10)
    return result
