"""A rough measure of change for a whole vocabulary, from few tokens of each word."""

from collections.abc import Iterator
from itertools import tee

import numpy as np

from firth.clouds.change.gauges import Gauge
from firth.clouds.change.passages import ReadingPlan
from firth.numeric.arrays import Floats, Ints
from firth.numeric.resampling import sum_by
from firth.system import progress
from firth.system.dask_cluster import distribute

# Tokens in each group, and for how many words: all, then so many for each that is to be studied.
_READ, _COUNTED = ((5, None), (12, 5), (30, 2)), ((30, None), (50, 2))
_FEWEST_TOKENS = 3  # for an estimate


def rounds_of(gauge: Gauge) -> tuple[tuple[int, int | None], ...]:
    """Counts say less of a token than an encoder does, and cost far less."""
    return _READ if gauge.reader else _COUNTED


class Screening:
    """The same arguments read the same passages in the same order, so stored work is found."""

    def __init__(self, gauge: Gauge, sides: Ints, words: Ints, counts: Ints, seed: int) -> None:
        self._gauge = gauge
        self._plan = ReadingPlan(gauge.corpus, gauge.layer, sides, words, counts, seed)
        self.tokens = np.zeros((len(words), 2), np.int64)
        self._sums: Floats = np.zeros((2 * len(words), 1), np.float32)

    def run(self, studied: int) -> Iterator[None]:
        """Pause whenever the estimates have got better."""
        rounds = rounds_of(self._gauge)
        for number, (tokens, multiple) in enumerate(rounds, 1):
            wanted = np.sort(self.most_promising(1.5)[: multiple and multiple * studied])
            jobs, sent = tee(self._plan.jobs(wanted, tokens))
            label = f"Screening {len(wanted):,} words (round {number} of {len(rounds)})"
            with progress.task(label, 2 * tokens * len(wanted)) as task:
                for positions, vectors in zip(
                    jobs, distribute(self._gauge.read, sent), strict=True
                ):
                    self._add(positions, vectors)
                    task.advance(np.minimum(self.tokens[wanted], tokens).sum() - task.done)
                    yield

    def estimates(self) -> tuple[Floats, Floats]:
        """Return how much further apart each word's tokens are between the groups than within
        them, and roughly the standard error of that; or NaN."""
        sizes = np.where(self.tokens >= _FEWEST_TOKENS, self.tokens, np.nan)
        sums = self._sums.reshape(len(sizes), 2, -1)
        within = (np.einsum("wgd,wgd->wg", sums, sums) - sizes) / (sizes * (sizes - 1))
        between = np.einsum("wd,wd->w", sums[:, 0], sums[:, 1]) / sizes.prod(axis=1)
        return within.mean(axis=1) - between, (1 - between) * (1 / sizes).mean(axis=1)

    def most_promising(self, doubt: float) -> Ints:
        """Order the words by their estimates, with so many standard errors added."""
        excess, error = self.estimates()
        return np.argsort(-np.nan_to_num(excess + doubt * error, nan=np.inf), kind="stable")

    def _add(self, positions: Ints, vectors: Floats) -> None:
        if self._sums.shape[1] != vectors.shape[1]:
            self._sums = np.zeros((len(self._sums), vectors.shape[1]), np.float32)
        cells, owners, sizes = np.unique(
            self._plan.cells(positions), return_inverse=True, return_counts=True
        )
        self._sums[cells] += sum_by(owners, vectors, len(cells))
        self.tokens.ravel()[cells] += sizes
