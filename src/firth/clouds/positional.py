"""The recommended model: it knows on which side of the target a word stands, and how near.

A token's vector joins three blocks: a wide window for the topic, and the three words on each
side for the construction. Each is centred over the sample and scaled to unit length. Context
words are represented by an SVD of their PPMI rows.
"""

from dataclasses import dataclass, replace

import numpy as np

from firth.clouds.contexts import Contexts, Selection
from firth.clouds.embedding import without_zero_vectors
from firth.numeric.arrays import Floats, Ints, Sparse, unit_rows
from firth.numeric.products import sparse_times_dense
from firth.numeric.svd import truncated_svd

REACH = 20
NEAR = 3
RANK = 128
DIMENSIONS = 5000
WIDE_WEIGHT = 2.0
# A word with this share of the corpus counts half (Arora, Liang and Ma 2017).
HALF_WEIGHT_SHARE = 1e-3


class _Block:
    """Weighted sums of word vectors: scaled to unit length, centred, and scaled to `length`."""

    def __init__(self, weights: Sparse, word_vectors: Floats, length: float) -> None:
        self._weights, self._word_vectors, self._length = weights, word_vectors, length
        units = unit_rows(sparse_times_dense(weights, word_vectors))
        filled = units.any(axis=1)
        self._centre = units.sum(axis=0) / max(filled.sum(), 1)
        units[filled] -= self._centre
        self.vectors = length * unit_rows(units)

    def parts(self, token: int) -> tuple[Ints, Floats]:
        """Split a vector among its words, which bear the centring in proportion to their weight."""
        row = self._weights[token]
        parts = row.data[:, None] * self._word_vectors[row.indices]
        if self.vectors[token].any():
            parts /= np.linalg.norm(parts.sum(axis=0))
            parts -= np.outer(row.data / row.data.sum(), self._centre)
            return row.indices, parts * self._length / np.linalg.norm(parts.sum(axis=0))
        return row.indices, 0 * parts


@dataclass(frozen=True, eq=False)
class PositionalEmbedding:
    selection: Selection
    _words: Ints
    _word_vectors: Floats
    _blocks: list[_Block]

    @classmethod
    def of(cls, contexts: Contexts, seed: int) -> "PositionalEmbedding":
        counts, distances = contexts.background.layer.counts, np.abs(contexts.offsets)
        wide = contexts.in_window((REACH, REACH), bound=False, weights=1 / np.sqrt(distances))
        damping = HALF_WEIGHT_SHARE / (HALF_WEIGHT_SHARE + counts[wide.words] / counts.sum())
        wide = replace(wide, weights=wide.weights * damping)
        words = wide.used_words
        vectors = _word_vectors(contexts, words, seed)
        wide = without_zero_vectors(wide, words, np.asarray(vectors.any(axis=1)))
        blocks = [_Block(wide.matrix(words), vectors, WIDE_WEIGHT)]
        for window in ((NEAR, 0), (0, NEAR)):
            side = contexts.in_window(window, bound=False, weights=1 / distances)
            blocks.append(_Block(side.matrix(words), vectors, 1))
        return cls(wide, words, vectors, blocks)

    def token_vectors(self, tokens: Ints) -> Floats:
        # The last column keeps a vector from vanishing when all tokens are alike.
        floor = np.full((len(tokens), 1), 1e-6)
        return np.hstack([*(block.vectors[tokens] for block in self._blocks), floor])

    def word_vectors(self, words: Ints) -> Floats:
        return self._word_vectors[np.searchsorted(self._words, words)]

    def parts(self, token: int) -> tuple[Ints, Floats]:
        found, rank = [block.parts(token) for block in self._blocks], self._word_vectors.shape[1]
        columns = found[0][0]  # the wide window holds the others' words
        parts = np.zeros((len(columns), len(found) * rank + 1))
        for number, (own, values) in enumerate(found):
            parts[np.searchsorted(columns, own), number * rank : (number + 1) * rank] = values
        return self._words[columns], parts


def _word_vectors(contexts: Contexts, words: Ints, seed: int) -> Floats:
    background = contexts.background
    rows = background.ppmi(words, background.dimensions(DIMENSIONS, "all", words))
    counts = np.diff(rows.indptr)
    lengths = np.sqrt(np.add.reduceat(np.append(rows.data**2, 0), rows.indptr[:-1]))
    rows.data /= np.repeat(lengths, counts)
    left, values = truncated_svd(rows, RANK, seed)
    return unit_rows((left * np.sqrt(values)).astype(np.float64))
