"""Counting within the segments of a sequence. A negative value is never counted."""

import numpy as np

from firth.numeric.arrays import Bools, Floats, Ints
from firth.numeric.jit import kernel

MTLD_THRESHOLD = 0.72


def count_segments(values: Ints, bounds: Ints, size: int) -> tuple[Ints, Ints, Ints]:
    """Return how many different values each segment has, those values, and their counts."""
    lengths = np.zeros(len(bounds) - 1, np.int64)
    columns, counts = np.empty((2, len(values) + 1), np.int32)
    used = _count_segments(values, bounds, np.zeros(size + 1, np.int32), lengths, columns, counts)
    return lengths, columns[:used].copy(), counts[:used].copy()


@kernel
def _count_segments(
    values: Ints, bounds: Ints, scratch: Ints, lengths: Ints, columns: Ints, counts: Ints
) -> int:
    used = 0
    for segment in range(len(lengths)):
        first = used
        for place in range(bounds[segment], bounds[segment + 1]):
            value = values[np.uint64(place)]
            slot = np.uint32(value + 1)
            # Written always and kept by advancing: a branch here could not be predicted.
            columns[np.uint64(used)] = value
            used += (scratch[slot] == 0) & (value >= 0)
            scratch[slot] += 1
        for cell in range(first, used):
            slot = np.uint32(columns[cell] + 1)
            counts[cell], scratch[slot] = scratch[slot], 0
        lengths[segment] = used - first
    return used


def number_runs(values: Ints, opens: Bools, size: int, length: int) -> tuple[Ints, Ints]:
    """Number the different runs of `length` values in which nothing but the first `opens`.

    Return the number of the run that starts at each place, or -1, and one start of each run.
    """
    count = max(len(values) - length + 1, 0)
    whole = values[:count] >= 0
    for step in range(1, length):
        whole &= (values[step : step + count] >= 0) & ~opens[step : step + count]
    starts = np.flatnonzero(whole)
    keys, kinds = values[starts].astype(np.int64), size
    for step in range(1, length):
        if kinds * size >= 2**63:
            found, keys = np.unique(keys, return_inverse=True)
            kinds = len(found)
        keys, kinds = keys * size + values[starts + step], kinds * size
    order = np.argsort(keys)
    new, starts = np.diff(keys[order], prepend=-1) != 0, starts[order]
    numbers = np.full(len(values), -1, np.int32)
    numbers[starts] = np.cumsum(new, dtype=np.int32) - 1
    return numbers, starts[new]


@kernel
def moving_types(values: Ints, bounds: Ints, window: int, scratch: Ints, means: Floats) -> None:
    """Fill in each segment's mean number of different values in a window, if one fits."""
    for segment in range(len(means)):
        start, stop, types, total = bounds[segment], bounds[segment + 1], 0, 0
        for place in range(start, stop):
            types += scratch[values[place]] == 0
            scratch[values[place]] += 1
            if place - start >= window - 1:
                total += types
                scratch[values[place - window + 1]] -= 1
                types -= scratch[values[place - window + 1]] == 0
        for place in range(max(start, stop - window), stop):
            scratch[values[place]] = 0
        if stop - start >= window:
            means[segment] = total / (stop - start - window + 1)


@kernel
def ratio_falls(values: Ints, bounds: Ints, step: int, seen: Ints, falls: Floats) -> None:
    """Fill in how often the share of different values falls to the threshold, and starts afresh.

    What is left at the end counts for the part of the way that it has fallen. `step` is 1 or -1.
    """
    stretch = 0
    for segment in range(len(falls)):
        start, stop = bounds[segment], bounds[segment + 1]
        stretch, types, tokens = stretch + 1, 0, 0
        for k in range(stop - start):
            value = values[start + k if step > 0 else stop - 1 - k]
            types, tokens = types + (seen[value] != stretch), tokens + 1
            seen[value] = stretch
            if types / tokens <= MTLD_THRESHOLD:
                falls[segment] += 1
                stretch, types, tokens = stretch + 1, 0, 0
        if tokens:
            falls[segment] += (1 - types / tokens) / (1 - MTLD_THRESHOLD)
