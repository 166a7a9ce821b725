"""Comparing two sets of vectors, such as those of two periods."""

import numpy as np
import polars as pl

from firth.corpus.corpus import Corpus, opening
from firth.corpus.groups import By, time_column, two_groups
from firth.errors import SettingError, TooFewTokensError, require_whole
from firth.numeric.arrays import Floats, Ints
from firth.origins import recorded
from firth.words.training import stored_vectors
from firth.words.vectors import WordVectors

_MOST_ANCHORS = 5000
_FEWEST_SHARED = 3
_ALIKE_IN_FREQUENCY = 201
_DESCRIBED, _NEIGHBOURS = 100, 5


def align_vectors(vectors: WordVectors, to: WordVectors) -> WordVectors:
    """Turn vectors into the space of others, changing no distance between them.

    The rotation is the one that best matches the 5,000 commonest shared words (orthogonal
    Procrustes). PPMI vectors are given the other's contexts instead. Dimensions that the others
    lack are lost.
    """
    if vectors.is_dense != to.is_dense:
        raise SettingError(f"{vectors!r} and {to!r} cannot be aligned. Train both the same way.")
    if to.contexts and vectors.contexts:
        from scipy import sparse

        theirs, ours = _shared(to.contexts, vectors.contexts)
        shape = len(vectors.contexts), len(to.contexts)
        rotation = sparse.csr_matrix((np.ones(len(ours), np.float32), (ours, theirs)), shape)
    else:
        theirs, ours = (places[:_MOST_ANCHORS] for places in _shared(to.words, vectors.words))
        left, _, right = np.linalg.svd(
            vectors.units(ours).T @ to.units(theirs).astype(np.float64), False
        )
        rotation = (left @ right).astype(np.float32)
    settings = {**vectors.settings, "aligned": True}
    return WordVectors(
        vectors.words,
        vectors.array @ rotation,
        counts=vectors.counts,
        contexts=to.contexts,
        settings=settings,
    )


@opening
@recorded
def word_shifts(
    corpus: Corpus,
    by: By | None = None,
    *,
    method: str | None = None,
    layer: str = "norm",
    min_count: int = 20,
) -> pl.DataFrame:
    """Train vectors on each of two groups of documents, and return their `vector_shifts`.

    The groups are by default the earlier and the later half, and the method is svd.
    """
    earlier, later = two_groups(corpus.documents, by or time_column(corpus.documents)).conditions
    first = stored_vectors(corpus, method=method, layer=layer, where=earlier)
    size = {"dimensions": first.array.shape[1]} if first.is_dense else {}
    second = stored_vectors(corpus, method=method, layer=layer, where=later, **size)
    return vector_shifts(first, second, min_count=min_count)


@recorded
def vector_shifts(first: WordVectors, second: WordVectors, *, min_count: int = 20) -> pl.DataFrame:
    """Rank the shared words by how far they lie apart after alignment.

    `shift` is the cosine distance. Rare words move more by chance, so the order is by `excess`,
    the shift less the median of the words of like frequency. The first hundred get their nearest
    words in each set.
    """
    aligned = align_vectors(second, first)
    ours, theirs = _shared(first.words, second.words)
    filled = (first.lengths[ours] > 0) & (second.lengths[theirs] > 0)
    ours, theirs = ours[filled], theirs[filled]
    table = pl.DataFrame(
        {
            "word": [first.words[place] for place in ours],
            "shift": 1 - _cosines(first, ours, aligned, theirs),
        }
    )
    if first.counts is not None and second.counts is not None:
        rarer = pl.min_horizontal("first_count", "second_count")
        table = table.with_columns(
            first_count=pl.Series(first.counts[ours]), second_count=pl.Series(second.counts[theirs])
        )
        table = table.filter(rarer >= require_whole("min_count", min_count, 1)).sort(rarer, "word")
        if not len(table):
            raise TooFewTokensError(
                f"No word occurs {min_count} times on both sides. Lower min_count."
            )
    usual = pl.col("shift").rolling_median(_ALIKE_IN_FREQUENCY, min_samples=1, center=True)
    table = table.insert_column(2, (pl.col("shift") - usual).alias("excess"))
    table = table.sort("excess", "word", descending=[True, False])

    def nearest(vectors: WordVectors) -> pl.Series:
        found = [
            vectors.similar(word, _NEIGHBOURS)["word"] for word in table["word"].head(_DESCRIBED)
        ]
        return pl.Series(found).extend_constant(None, len(table) - len(found))

    return table.with_columns(first_neighbours=nearest(first), second_neighbours=nearest(second))


def _cosines(first: WordVectors, ours: Ints, second: WordVectors, theirs: Ints) -> Floats:
    a, b = first.units(ours), second.units(theirs)
    products = a * b if first.is_dense else a.multiply(b)
    return np.asarray(products.sum(axis=1, dtype=np.float64)).ravel().clip(-1, 1)


def _shared(first: list[str], second: list[str]) -> tuple[Ints, Ints]:
    """Return the places of the words that both lists have, in the order of the first."""
    sides = [
        pl.DataFrame({"word": words}).with_row_index().unique("word", keep="first")
        for words in (first, second)
    ]
    both = sides[0].join(sides[1], on="word").sort("index")
    if len(both) < _FEWEST_SHARED:
        raise TooFewTokensError("The two sets of vectors have next to no words in common.")
    return both["index"].to_numpy(), both["index_right"].to_numpy()
