"""The recommended model: it knows on which side of the target a word stands, and how near.

A token's vector joins three blocks: a wide window for the topic, and the three words on each
side for the construction. Each is centred over the sample and scaled to unit length. Context
words are represented by an SVD of their PPMI rows.
"""

from dataclasses import dataclass, replace

import numpy as np

from firth.clouds.contexts import Contexts, Selection
from firth.clouds.embedding import placed, without_zero_vectors
from firth.numeric.arrays import Floats, Ints, unit_rows
from firth.numeric.products import sparse_times_dense
from firth.numeric.svd import truncated_svd

REACH = 20
NEAR = 3
RANK = 128
DIMENSIONS = 5000
WIDE_WEIGHT = 2.0
# A word with this share of the corpus counts half (Arora, Liang and Ma 2017).
HALF_WEIGHT_SHARE = 1e-3


@dataclass(frozen=True, eq=False)
class PositionalEmbedding:
    selection: Selection
    _words: Ints
    _word_vectors: Floats
    _token_vectors: Floats

    @classmethod
    def of(cls, contexts: Contexts, seed: int) -> "PositionalEmbedding":
        background = contexts.background
        offsets = contexts.offsets
        wide = contexts.in_window((REACH, REACH), bound=False, weights=1 / np.sqrt(np.abs(offsets)))
        shares = background.layer.counts[wide.words] / background.layer.counts.sum()
        wide = replace(
            wide, weights=wide.weights * HALF_WEIGHT_SHARE / (HALF_WEIGHT_SHARE + shares)
        )
        words = wide.used_words
        vectors = _word_vectors(contexts, words, seed)
        wide = without_zero_vectors(wide, words, vectors.any(axis=1))
        tokens = placed(wide)

        sides = [
            contexts.in_window(window, bound=False, weights=1 / np.abs(offsets))
            for window in ((NEAR, 0), (0, NEAR))
        ]
        # The last column keeps a vector from vanishing when all tokens are alike.
        joined = [np.full((len(contexts.words), 1), 1e-6)]
        for selection, weight in zip([wide, *sides], [WIDE_WEIGHT, 1, 1], strict=True):
            block = unit_rows(sparse_times_dense(selection.matrix(words), vectors))
            filled = block.any(axis=1)
            if len(tokens) and filled.any():
                block[filled] -= block[filled].mean(axis=0)
            joined.insert(-1, weight * unit_rows(block))
        return cls(wide, words, vectors, np.hstack(joined))

    def token_vectors(self, tokens: Ints) -> Floats:
        return self._token_vectors[tokens]

    def word_vectors(self, words: Ints) -> Floats:
        return self._word_vectors[np.searchsorted(self._words, words)]


def _word_vectors(contexts: Contexts, words: Ints, seed: int) -> Floats:
    background = contexts.background
    rows = background.ppmi(words, background.dimensions(DIMENSIONS, "all", words))
    counts = np.diff(rows.indptr)
    lengths = np.sqrt(np.add.reduceat(np.append(rows.data**2, 0), rows.indptr[:-1]))
    rows.data /= np.repeat(lengths, counts)
    left, values = truncated_svd(rows, RANK, seed)
    return unit_rows((left * np.sqrt(values)).astype(np.float64))
