"""A tree of groups whose heights are plain cosine distances.

Nothing is centred or ranked, so one height means the same for every set of vectors: a tight set
stays one group, however many a wide one has.
"""

from typing import NamedTuple

import numpy as np

from firth.numeric.arrays import Bools, Floats, Ints, unit_rows
from firth.system import parallel

MOST_ANCHORS = 2000
NEIGHBOURS = 8
_FEWEST, _SMALLEST_SHARE = 3, 0.01
_WELL_BEYOND = 0.1
_ROWS_A_BLOCK = 2000


class SenseTree(NamedTuple):
    leaves: Ints  # for each vector; the leaves of any branch have consecutive numbers
    joins: Floats  # the height at which each leaf joins the next

    @classmethod
    def of(cls, vectors: Floats, seed: int) -> SenseTree:
        """The tree is grown on a subsample of anchors, and other vectors follow the nearest."""
        anchors = np.sort(np.random.default_rng(seed).permutation(len(vectors))[:MOST_ANCHORS])
        held = vectors[anchors].astype(np.float64)
        leaves, joins = _grow(_smoothed(held))
        if len(anchors) == len(vectors):
            return cls(leaves, joins)
        blocks = parallel.blocks(len(vectors), _ROWS_A_BLOCK)
        nearest = np.concatenate([(vectors[block] @ held.T).argmax(axis=1) for block in blocks])
        return cls(leaves[nearest], joins)

    def cut(self, height: float) -> Ints:
        """Return each vector's group: from 1, largest first."""
        return self._labels(self.joins > height)

    def cut_into(self, count: int) -> Ints:
        """As `cut`, into so many groups or as many as there are."""
        highest = np.argsort(-self.joins, kind="stable")[: count - 1]
        return self._labels(np.isin(np.arange(len(self.joins)), highest))

    def _labels(self, is_cut: Bools) -> Ints:
        groups = np.r_[0, np.cumsum(is_cut)][self.leaves]
        return np.argsort(np.argsort(-np.bincount(groups), kind="stable"))[groups] + 1


def fewest_of(size: int) -> int:
    """Return the size of the smallest group among so many vectors."""
    return max(_FEWEST, round(_SMALLEST_SHARE * size))


def _smoothed(vectors: Floats) -> Floats:
    """Move each vector halfway to the mean of its nearest, which evens out a line's accidents.

    Those that lie well beyond the second nearest are left out, or a small group would dissolve.
    """
    count = min(NEIGHBOURS, len(vectors) - 1)
    cosines = vectors @ vectors.T
    np.fill_diagonal(cosines, -np.inf)
    nearest = np.argpartition(-cosines, count - 1, axis=1)[:, :count]
    near = np.take_along_axis(cosines, nearest, axis=1)
    is_kept = near >= np.sort(near, axis=1)[:, -min(2, count), None] - _WELL_BEYOND
    weights = is_kept / is_kept.sum(axis=1, keepdims=True)
    return unit_rows(vectors + np.einsum("nk,nkd->nd", weights, vectors[nearest]))


def _grow(vectors: Floats) -> tuple[Ints, Floats]:
    """Average linkage, in which a branch that is too small joins the nearest leaf beside it."""
    from scipy.cluster.hierarchy import linkage
    from scipy.spatial.distance import squareform

    size = len(vectors)
    fewest = fewest_of(size)
    merges = linkage(squareform(np.maximum(1 - vectors @ vectors.T, 0), checks=False), "average")
    branches = {row: _Branch([[row]], []) for row in range(size)}
    for node, (left, right, height, _) in enumerate(merges.tolist(), size):
        small, large = sorted((branches.pop(int(left)), branches.pop(int(right))), key=len)
        if len(small) >= fewest:
            joins = [*large.joins, height, *small.joins]
            branches[node] = _Branch(large.leaves + small.leaves, joins)
        else:
            branches[node] = large.adopting(small.leaves[0], vectors)
    (root,) = branches.values()
    leaves = np.empty(size, np.int64)
    for number, rows in enumerate(root.leaves):
        leaves[rows] = number
    return leaves, np.array(root.joins)


class _Branch:
    def __init__(self, leaves: list[list[int]], joins: list[float]) -> None:
        self.leaves, self.joins = leaves, joins

    def __len__(self) -> int:
        return sum(map(len, self.leaves))

    def adopting(self, rows: list[int], vectors: Floats) -> _Branch:
        centres = np.array([vectors[leaf].mean(axis=0) for leaf in self.leaves])
        self.leaves[int((centres @ vectors[rows].mean(axis=0)).argmax())] += rows
        return self
