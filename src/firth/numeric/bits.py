"""Bit tricks for kernels."""

import numpy as np

from firth.numeric.jit import inlined

_DE_BRUIJN = 0x03F79D71B4CB0A89
_PLACES = np.argsort([(_DE_BRUIJN << bit) % 2**64 >> 58 for bit in range(64)]).astype(np.uint8)


@inlined
def lowest_bit(bits: np.uint64) -> np.uint64:
    """Return the place of the lowest set bit. The compiler turns this into one instruction."""
    lowest = bits & (~bits + np.uint64(1))
    return np.uint64(_PLACES[lowest * np.uint64(_DE_BRUIJN) >> np.uint64(58)])
