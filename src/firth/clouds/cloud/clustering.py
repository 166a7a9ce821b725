"""From a cloud's geometry to its clusters: HDBSCAN's, or groups or senses with patterns inside."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from firth.clouds.cloud.geometry import Geometry, geometry_of
from firth.clouds.cloud.sense_clusters import Levels, find_senses, membership
from firth.clouds.models.embedding import Embedding
from firth.numeric.arrays import Bools, Floats, Ints
from firth.numeric.groups import Graph, closeness, one_hot
from firth.numeric.hdbscan import hdbscan

PLAIN = ("groups", "hdbscan")  # the methods that any distances allow
_MOST_ANCHORS = 1200
_LEAST_SUPPORT = 0.4  # with less of its neighbourhood in its group, a token is noise


class Clustering(NamedTuple):
    method: str | int  # one of PLAIN, a level of the tree of senses, or a number
    min_points: int | None
    seed: int
    finds_senses: bool = False

    def fewest(self, tokens: int) -> int:
        """Return the thesis's 8 up to a thousand tokens; beyond that it would find only dust."""
        return self.min_points or min(max(8, tokens // 125), 100)


class Clusters(NamedTuple):
    labels: Ints  # from 1, largest first; 0 is noise
    nearest: Ints  # the same, with the closest cluster in place of noise
    patterns: Ints  # dense parts of groups, numbered through the cloud; 0 is none
    probability: Floats
    eps: Floats
    core: Floats  # the lower, the better an example
    levels: Levels | None = None


def find_clusters(
    embedding: Embedding, geometry: Geometry, clustering: Clustering, in_names: Callable[[], Bools]
) -> Clusters:
    """`in_names` is asked only for senses, so that a count model's cloud does not pay for it."""
    tokens = embedding.placed
    min_points = clustering.fewest(len(tokens))
    labels, probability, eps, core = hdbscan(geometry.tree(min_points), min_points)
    patterns = np.zeros(len(labels), np.int64)
    if clustering.finds_senses and embedding.cuts:
        vectors, phrasing = embedding.token_vectors(tokens), embedding.phrasing
        level, seed, rows = clustering.method, clustering.seed, phrasing.placed
        labels, levels = find_senses(vectors, in_names(), embedding.cuts, level, seed)
        if len(rows):
            phrases = geometry_of(phrasing, rows, seed)
            patterns[rows] = _find_patterns(phrases, labels[rows], min_points)
        probability, distance = membership(vectors, labels)
        return Clusters(labels, labels, patterns, probability, eps, distance, levels)
    if clustering.method == "hdbscan":
        nearest = geometry.nearest_clusters(labels) if labels.any() else labels
        return Clusters(
            labels, np.where(labels > 0, labels, nearest), patterns, probability, eps, core
        )

    labels, nearest, support = find_groups(geometry, clustering, min_points)
    patterns = _find_patterns(geometry, labels, min_points)
    return Clusters(labels, nearest, patterns, support * (labels > 0), eps, core * (2 - support))


def _find_patterns(geometry: Geometry, labels: Ints, min_points: int) -> Ints:
    patterns, fewest = np.zeros(len(labels), np.int64), max(2, round(0.6 * min_points))
    for group in range(1, labels.max() + 1):
        members = np.flatnonzero(labels == group)
        if len(members) >= 2 * fewest:
            dense = hdbscan(geometry.tree(fewest, members), fewest).labels
            patterns[members] = np.where(dense > 0, dense + patterns.max(), 0)
    return patterns


def find_groups(
    geometry: Geometry, clustering: Clustering, min_points: int
) -> tuple[Ints, Ints, Floats]:
    """Return labels, the nearest group, and the share of each neighbourhood that is in it.

    Groups are found among a subsample of anchors, and other tokens follow their neighbours.
    """
    twins, method, seed = geometry.twins(), clustering.method, clustering.seed
    size, different = len(twins), len(np.unique(twins))
    count = min(method, different) if isinstance(method, int) else None
    if different < 2 or (count is None and size < max(2 * min_points, 4)):
        return np.zeros(size, np.int64), np.zeros(size, np.int64), np.zeros(size)
    anchors = np.sort(np.random.default_rng(seed).permutation(size)[:_MOST_ANCHORS])
    graph = Graph.of(np.vstack(list(geometry.distances_to(anchors, anchors))))
    members = one_hot(graph.groups(count, seed))
    votes = np.zeros((size, members.shape[1]))
    others = np.setdiff1d(np.arange(size), anchors)
    if len(others):
        blocks = geometry.distances_to(others, anchors)
        votes[others] = np.vstack([closeness(block) @ members for block in blocks])
    votes[anchors] = graph.weights @ members
    groups = votes.argmax(axis=1)
    groups[anchors] = members.argmax(axis=1)
    support = (votes[np.arange(size), groups] / votes.sum(axis=1))[twins]
    groups = groups[twins]

    sure = support >= (0 if count else _LEAST_SUPPORT)
    sizes = np.bincount(groups[sure], minlength=members.shape[1])
    numbers = (np.argsort(np.argsort(-sizes, kind="stable")) + 1) * (sizes > 0)
    labels, nearest = numbers[groups] * sure, numbers[groups]
    if labels.any() and not nearest.all():
        nearest = np.where(nearest > 0, nearest, geometry.nearest_clusters(labels))
    return labels, nearest, support
