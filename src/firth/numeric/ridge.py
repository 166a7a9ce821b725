"""Classes from a few examples, and which example to ask for next: a Gaussian process."""

import numpy as np

from firth.numeric.arrays import Floats, Ints
from firth.numeric.groups import one_hot

_NOISE = 0.5
_DOUBTFUL_MARGIN = 0.25
_TEMPERATURE = 0.15


class Classifier:
    """Ridge regression on one column for each class, over vectors of about unit length."""

    def __init__(self, examples: Floats, classes: Ints) -> None:
        self._examples = examples.astype(np.float64)
        self._kernel = self._examples @ self._examples.T + _NOISE * np.eye(len(examples))
        targets = one_hot(classes) if len(classes) else np.zeros((0, 1))
        # Doubtful examples are chosen on purpose, so their proportions are only half believed.
        self._prior = 0.5 * targets.sum(axis=0) / max(len(targets), 1)
        self._weights = self._examples.T @ np.linalg.solve(self._kernel, targets - self._prior)

    def predict(self, vectors: Floats) -> tuple[Ints, Floats]:
        """Return each vector's class, and a confidence up to 1."""
        scores = self._scores(vectors)
        odds = np.exp((scores - scores.max(axis=1, keepdims=True)) / _TEMPERATURE)
        return scores.argmax(axis=1), 1 / odds.sum(axis=1)

    def worth_asking(self, vectors: Floats, count: int) -> list[int]:
        """Return the doubtful vectors whose classes would settle most of the other doubt."""
        scores = np.sort(self._scores(vectors), axis=1)
        margins = scores[:, -1] - scores[:, -min(2, scores.shape[1])]
        doubt, across = np.exp(-margins / _DOUBTFUL_MARGIN), self._examples @ vectors.T
        covariance = vectors @ vectors.T - across.T @ np.linalg.solve(self._kernel, across)
        chosen: list[int] = []
        for _ in range(min(count, len(vectors))):
            variance = covariance.diagonal() + _NOISE
            gains = doubt * (doubt @ covariance**2) / variance
            gains[chosen] = -1
            chosen.append(best := int(gains.argmax()))
            covariance -= np.outer(covariance[best], covariance[best] / variance[best])
        return chosen

    def _scores(self, vectors: Floats) -> Floats:
        return vectors @ self._weights + self._prior
