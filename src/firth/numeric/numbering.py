"""Numbering keys in order of arrival, over many batches, at a cost that does not grow."""

import numpy as np

from firth.numeric.arrays import Ints
from firth.numeric.jit import kernel


class Numbering:
    """A key is a row of two 64-bit hashes, which no two different things will share."""

    def __init__(self) -> None:
        self._keys = np.zeros((0, 2), np.uint64)
        self._table = np.zeros(0, np.int32)
        self._count = 0

    def __len__(self) -> int:
        return self._count

    def add(self, keys: Ints) -> tuple[Ints, Ints]:
        """Return each key's number, and the rows of those that are new."""
        before, numbers = self._count, np.empty(len(keys), np.int32)
        if before + len(keys) > len(self._keys):
            known, room = self._keys[:before], 1 << (before + len(keys)).bit_length()
            self._keys = np.empty((room, 2), np.uint64)
            self._table = np.zeros(2 * room, np.int32)
            _number(known, self._table, self._keys, 0, np.empty(before, np.int32))
        self._count = _number(np.ascontiguousarray(keys), self._table, self._keys, before, numbers)
        highest = np.maximum.accumulate(np.r_[before - 1, numbers])
        return numbers, np.flatnonzero(np.diff(highest))


@kernel
def _number(keys: Ints, table: Ints, known: Ints, count: int, numbers: Ints) -> int:
    mask = len(table) - 1
    for row in range(len(keys)):
        first, second = keys[row, 0], keys[row, 1]
        slot = np.int64(first >> np.uint64(8)) & mask
        while table[slot] and (
            known[table[slot] - 1, 0] != first or known[table[slot] - 1, 1] != second
        ):
            slot = (slot + 1) & mask
        if not table[slot]:
            known[count, 0], known[count, 1] = first, second
            count += 1
            table[slot] = count
        numbers[row] = table[slot] - 1
    return count
