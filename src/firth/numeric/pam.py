"""Partitioning around medoids (Kaufman and Rousseeuw 1990).

Written here because the maintained Python implementations are under the GPL.
"""

import numpy as np

from firth.numeric.arrays import Floats, Ints

_NEGLIGIBLE = 1e-9


def pam(distances: Floats, count: int) -> tuple[Ints, Ints]:
    """Return the medoids and each item's group, numbered from 0 in order of first member.

    Fewer than `count` medoids come back if fewer items are distinct.
    """
    medoids = _build(distances, count)
    while swap := _best_swap(distances, medoids):
        medoids[swap[0]] = swap[1]
    nearest = distances[medoids].argmin(axis=0)
    nearest[medoids] = np.arange(len(medoids))
    order = np.argsort(np.unique(nearest, return_index=True)[1])
    return np.array(medoids)[order], np.argsort(order)[nearest]


def _build(distances: Floats, count: int) -> list[int]:
    medoids: list[int] = []
    nearest = np.full(len(distances), np.inf)
    while len(medoids) < count and nearest.any():
        costs = np.minimum(distances, nearest).sum(axis=1)
        medoids.append(int(costs.round(9).argmin()))
        nearest = np.minimum(nearest, distances[medoids[-1]])
    return medoids


def _best_swap(distances: Floats, medoids: list[int]) -> tuple[int, int] | None:
    best, swap = distances[medoids].min(axis=0).sum() - _NEGLIGIBLE, None
    for place in range(len(medoids)):
        others = distances[medoids[:place] + medoids[place + 1 :]].min(axis=0, initial=np.inf)
        costs = np.minimum(distances, others).sum(axis=1)
        candidate = int(costs.round(9).argmin())
        if costs[candidate] < best:
            best, swap = costs[candidate] - _NEGLIGIBLE, (place, candidate)
    return swap
