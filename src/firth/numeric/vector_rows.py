"""Parsing rows of a word and its numbers, written as text or in binary."""

import numpy as np

from firth.numeric.arrays import Floats, Ints
from firth.numeric.jit import kernel

_POWERS = 10.0 ** np.arange(-300, 301)


@kernel
def parse_text_rows(data: Ints, starts: Ints, stops: Ints, out: Floats, word_ends: Ints) -> int:
    """Fill each row of `out` with the last numbers of a line, and note where its word ends.

    Return the first row that has too few numbers, or -1.
    """
    width = out.shape[1]
    for row in range(len(starts)):
        first, stop = starts[row], stops[row]
        for column in range(width - 1, -1, -1):
            while stop > first and data[np.uint64(stop - 1)] <= 32:
                stop -= 1
            # Read backwards, so that a word may hold spaces and digits.
            value, scale, places, digits, exponent, state = 0.0, 1.0, 0, 0, 0, 0
            while stop > first and data[np.uint64(stop - 1)] > 32:
                stop -= 1
                byte = np.int64(data[np.uint64(stop)])
                if 48 <= byte <= 57 and state < 3:
                    value, scale, digits = value + scale * (byte - 48), scale * 10, digits + 1
                elif byte == 46 and state < 2:
                    places, state = digits, 2
                elif (byte == 45 or byte == 43) and digits and state < 3:
                    value, state = value * (44 - byte), 3 + (state > 0)
                elif byte | 32 == 101 and digits and (state == 0 or state == 3):
                    exponent = int(max(min(value, 999), -999))
                    value, scale, digits, state = 0.0, 1.0, 0, 1
                else:
                    return row
            if not digits or stop == first:
                return row
            out[row, column] = value * _POWERS[min(max(exponent - places, -300), 300) + 300]
        word_ends[row] = stop - 1
    return -1


@kernel
def find_binary_rows(data: Ints, at: int, row_bytes: int, starts: Ints, stops: Ints) -> int:
    """Note where each word starts and stops; its numbers follow a space. Return how many fit."""
    for row in range(len(starts)):
        while at < len(data) and data[at] == 10:
            at += 1
        starts[row] = at
        while at < len(data) and data[at] != 32:
            at += 1
        stops[row] = at
        at += 1 + row_bytes
        if at > len(data):
            return row
    return len(starts)


@kernel
def gather_rows(data: Ints, starts: Ints, out: Ints) -> None:
    for row in range(len(out)):
        source, target = data[starts[row] :], out[row]
        for k in range(len(target)):
            target[k] = source[k]
