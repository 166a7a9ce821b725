"""Positional indexes, and counts of the values that stand near each other in a sequence."""

import numpy as np

from firth import parallel
from firth.numeric.arrays import Ints, Sparse, offsets_of
from firth.numeric.jit import inlined, kernel

# The place of a word's lowest set bit, looked up by de Bruijn multiplication.
_DE_BRUIJN = 0x03F79D71B4CB0A89
_LOWEST_BIT = np.argsort([(_DE_BRUIJN << bit) % 2**64 >> 58 for bit in range(64)])


def positional_index(values: Ints, size: int) -> tuple[Ints, Ints]:
    """Return `(offsets, positions)`: value v stands at `positions[offsets[v]:offsets[v + 1]]`.

    Values of `size` and above are left out.
    """
    offsets = offsets_of(tally(values, size))
    positions = np.empty(offsets[-1], np.uint32)
    _place(values, offsets[:-1].copy(), positions)
    return offsets, positions


def tally(values: Ints, size: int) -> Ints:
    """Count each value below `size`, without the 64-bit copy that `np.bincount` makes."""
    counts = np.zeros(size, np.int64)
    _tally(values, counts)
    return counts


@kernel
def _tally(values: Ints, counts: Ints) -> None:
    for value in values:
        if value < len(counts):
            counts[np.uint32(value)] += 1


@kernel
def _place(values: Ints, cursors: Ints, positions: Ints) -> None:
    for position in range(len(values)):
        value = np.uint32(values[position])
        if value < len(cursors):
            positions[np.uint64(cursors[value])] = position
            cursors[value] += 1


def pad_segments(values: Ints, starts: Ints, gap: int, filler: int) -> Ints:
    """Return `values` with `gap` fillers before each segment start and at both ends."""
    padded = np.empty(len(values) + (len(starts) + 2) * gap, np.int32)
    _pad(values, np.concatenate([[0], starts, [len(values)]]), gap, filler, padded)
    return padded


@kernel
def _pad(values: Ints, bounds: Ints, gap: int, filler: int, padded: Ints) -> None:
    for segment in range(len(bounds)):
        start = bounds[segment]
        stop = bounds[min(segment + 1, len(bounds) - 1)]
        padded[start + segment * gap : start + (segment + 1) * gap] = filler
        source, target = values[start:stop], padded[start + (segment + 1) * gap :]
        for i in range(len(source)):
            target[i] = source[i]


def count_neighbours(
    padded: Ints, nodes: slice, size: int, filler: int, window: tuple[int, int]
) -> tuple[Sparse, Ints, Ints]:
    """Count the values in the window of each position of `padded[nodes]`.

    Return the counts among the values below `size`, and those values' row and column sums
    over all values but `filler`, followed by one sum for all the other values together.
    Values in between must have been replaced by `size`.

    Each row is gathered in a dense scratch row by walking a positional index, so no pair
    is ever hashed or sorted.
    """
    from scipy import sparse

    left, right = window
    offsets, positions = positional_index(padded[nodes], size + 1)
    shifted = padded[nodes.start - left :]
    # Several blocks a thread even out the load: rare values cost more for each occurrence.
    cuts = np.linspace(0, offsets[-1], 8 * parallel.thread_count() + 1)[1:-1]
    bounds = np.unique([0, *np.searchsorted(offsets, cuts), size + 1])

    def count_block(rows: tuple[int, int]) -> tuple[Ints, Ints, Ints, Ints, Ints]:
        block = offsets[rows[0] : rows[1] + 1]
        room = int(np.minimum(np.diff(block) * (left + right), size).sum())
        columns, counts = np.empty(room, np.int32), np.empty(room, np.uint32)
        lengths, row_sums = np.zeros((2, len(block) - 1), np.int64)
        column_sums = np.zeros(filler + 1, np.int64)
        used = _count_rows(
            shifted, block, positions, left, right, size,
            columns, counts, lengths, row_sums, column_sums,
        )  # fmt: skip
        return columns[:used], counts[:used], lengths, row_sums, column_sums

    parts = list(parallel.stream(count_block, zip(bounds[:-1], bounds[1:], strict=True)))
    columns, counts, lengths, row_sums = parallel.stream(
        lambda field: np.concatenate([part[field] for part in parts]), range(4)
    )
    pointers = offsets_of(lengths[:size])
    pointers = pointers.astype(np.int32 if pointers[-1] < 2**31 else np.int64)
    matrix = sparse.csr_matrix(
        (counts[: pointers[-1]], columns[: pointers[-1]], pointers), shape=(size, size)
    )
    return matrix, row_sums, np.sum([part[4] for part in parts], axis=0)[: size + 1]


@inlined
def _lowest_bit(bits: np.uint64) -> int:
    return _LOWEST_BIT[(bits & (~bits + np.uint64(1))) * np.uint64(_DE_BRUIJN) >> np.uint64(58)]


@kernel
def _count_rows(
    values: Ints,
    offsets: Ints,
    positions: Ints,
    left: int,
    right: int,
    size: int,
    columns: Ints,
    counts: Ints,
    lengths: Ints,
    row_sums: Ints,
    column_sums: Ints,
) -> int:
    scratch = np.zeros(len(column_sums), np.uint32)
    # Two levels of bits mark the touched cells, so that they are read back in column order.
    fine = np.zeros(len(scratch) // 64 + 1, np.uint64)
    coarse = np.zeros(len(fine) // 64 + 1, np.uint64)
    one, six, low = np.uint64(1), np.uint64(6), np.uint64(63)
    used = 0
    for row in range(len(offsets) - 1):
        for position in positions[offsets[row] : offsets[row + 1]]:
            for step in range(left + right + 1):
                if step != left:
                    value = np.uint64(values[np.uint64(position) + np.uint64(step)])
                    scratch[value] += 1
                    fine[value >> six] |= one << (value & low)
                    coarse[value >> six >> six] |= one << (value >> six & low)
        before, total = used, 0
        for top in range(len(coarse)):
            words = coarse[top]
            coarse[top] = 0
            while words:
                word = top * 64 + _lowest_bit(words)
                words &= words - one
                bits = fine[word]
                fine[word] = 0
                while bits:
                    column = word * 64 + _lowest_bit(bits)
                    bits &= bits - one
                    count = scratch[column]
                    scratch[column] = 0
                    if column <= size:
                        total += count
                        column_sums[column] += count
                    if column < size:
                        columns[used], counts[used] = column, count
                        used += 1
        lengths[row], row_sums[row] = used - before, total
    return used
