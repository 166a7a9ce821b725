"""How far two groups of a word's tokens diverge, and how far they would by chance and drift.

The divergence is Jensen-Shannon's, between the groups' shares of the uses. So that no cut between
senses decides it, a token belongs in part to each of the landmark tokens that lie near it.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from firth.numeric.arrays import Bools, Floats, Ints, scramble
from firth.numeric.resampling import PERMUTATIONS, permutations, sum_by
from firth.system.parallel import blocks

LANDMARKS = 200
MORE_PERMUTATIONS = 19_999  # for a small p, which a ranking of many words has to tell apart
_SMALL_P = 0.01
_TOKENS_A_BLOCK = 5000
_LIKELIHOOD_95 = 7.35  # the 95% point of the likelihood ratio for the place of a break
_ROUNDING = 1e-6


class Texts(NamedTuple):
    """The units of the test. A split of the bins puts each text in one of two groups."""

    bins: Ints
    uses: Floats  # the weight of each text's tokens at each landmark

    @classmethod
    def of(
        cls,
        texts: Ints,
        bins: Ints,
        weights: Floats,
        vectors: Callable[[Ints], Floats],
        width: float,
    ) -> Texts:
        """The arrays are about tokens. A text that lies in several bins counts in each.

        `width` is the cosine distance at which a token belongs 1/e as much to a landmark.
        """
        tokens, count = np.arange(len(texts)), bins.max() + 1
        drawn = vectors(np.argsort(scramble(tokens))[: 5 * LANDMARKS])
        landmarks = np.array([*{row.tobytes(): row for row in drawn}.values()][:LANDMARKS])
        texts = tokens if _has_a_lone_text(texts, bins) else texts
        keys, units = np.unique(texts * count + bins, return_inverse=True)
        uses = np.zeros((len(keys), len(landmarks)))
        for block in blocks(len(tokens), _TOKENS_A_BLOCK):
            # The fourth power lets distances within a sense count for next to nothing.
            far = np.square(np.square((1 - vectors(tokens[block]) @ landmarks.T) / width))
            near = np.exp(far.min(axis=1, keepdims=True) - far)
            uses += sum_by(units[block], near, len(keys), weights[block] / near.sum(axis=1))
        return cls(keys % count, uses)


def _has_a_lone_text(texts: Ints, bins: Ints) -> bool:
    """Whether one of two groups is a single text. Then its tokens are all that can be dealt."""
    return bool(bins.max() == 1) and any(len(set(texts[bins == side])) == 1 for side in (0, 1))


class Contrast(NamedTuple):
    split: int  # the one that parts the tokens best
    excess: float  # its divergence, less the mean of those by chance
    by_chance: Floats  # the excess when the texts are dealt out at random

    def p(self, drift: float) -> float:
        """Return how often chance and an exponential drift of this mean come to the excess."""
        short = np.maximum(self.excess - self.by_chance - _ROUNDING, 0)
        reached = np.exp(-short / drift) if drift else short == 0
        return float((1 + reached.sum()) / (1 + len(short)))


def contrast(texts: Texts, splits: Bools, seed: int, count: int = PERMUTATIONS) -> Contrast:
    """`splits` has a row for each way to put some bins in the first group.

    Each dealing of the texts may choose its best split too, so the search costs what it should.
    """
    width, uses, found = len(splits) * max(texts.uses.shape), texts.uses.astype(np.float32), []
    for bins in permutations(texts.bins, seed, count, width=width, dtype=int):
        first = splits[:, bins].reshape(-1, bins.shape[1]).astype(np.float32) @ uses
        second = np.maximum(uses.sum(axis=0) - first, 0)
        found.append(divergence(first, second).reshape(len(splits), -1))
    divergences = np.hstack(found)
    excess = divergences - divergences.mean(axis=1, keepdims=True)
    noise = np.maximum(excess.std(axis=1), _ROUNDING)
    standard = excess / noise[:, None]
    best = int(standard[:, 0].argmax())
    return Contrast(best, float(excess[best, 0]), standard[:, 1:].max(axis=0) * noise[best])


def exact_p(texts: Texts, splits: Bools, seed: int, found: Contrast, drift: float) -> float:
    if (p := found.p(drift)) >= _SMALL_P or len(splits) > 1:
        return p
    return contrast(texts, splits, seed, MORE_PERMUTATIONS).p(drift)


def divergence(first: Floats, second: Floats) -> Floats:
    """Return Jensen and Shannon's, in bits, between the shares in each row of two arrays."""

    def entropy(shares: Floats) -> Floats:
        return -(shares * np.log2(np.maximum(shares, 1e-30))).sum(axis=-1, dtype=float)

    first, second = (side / side.sum(axis=-1, keepdims=True) for side in (first, second))
    return np.maximum(entropy((first + second) / 2) - (entropy(first) + entropy(second)) / 2, 0)


def likely_splits(texts: Texts, splits: Bools, best: int) -> Ints:
    """Return the splits that cannot be told from the best, along the line on which it parts."""
    first, weights = splits[:, texts.bins], texts.uses.sum(axis=1)
    sizes, sides = np.array([first @ weights, ~first @ weights]), [first[best], ~first[best]]
    means = np.array([side @ texts.uses for side in sides]) / sizes[:, best, None]
    line = (means[0] - means[1]) / np.maximum(means.sum(axis=0), 1e-30)
    along = texts.uses @ line
    fit = (first @ along) ** 2 / sizes[0] + (~first @ along) ** 2 / sizes[1]
    residuals = along - weights * np.where(sides[0], *(means @ line))
    # The side that varies more says how easily a text passes for one of the other.
    variance = max((residuals[side] ** 2).sum() / weights[side].sum() for side in sides)
    return np.flatnonzero(fit[best] - fit <= _LIKELIHOOD_95 * variance + 1e-12)
