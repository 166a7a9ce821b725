"""Hashes of sequences, which can be put together from those of their parts."""

import numpy as np

from firth.numeric.arrays import Ints
from firth.numeric.jit import kernel

_DIGEST_BASE = 0x9E3779B97F4A7C15


def segment_digests(keys: Ints, values: Ints, bounds: Ints) -> Ints:
    """Return a hash of `values[keys]` between each two bounds."""
    digests = np.zeros(len(bounds) - 1, np.uint64)
    _digest(keys, values, bounds, digests)
    return digests


def join_digests(first: int, second: int, second_length: int) -> int:
    return (first * pow(_DIGEST_BASE, second_length, 2**64) + second) % 2**64


@kernel
def _digest(keys: Ints, values: Ints, bounds: Ints, digests: Ints) -> None:
    for segment in range(len(digests)):
        digest = np.uint64(0)
        for key in keys[bounds[segment] : bounds[segment + 1]]:
            digest = digest * np.uint64(_DIGEST_BASE) + values[np.uint32(key)]
        digests[segment] = digest
