"""Running the whole grid on a sample, and measuring how far apart its models are."""

from collections.abc import Iterator, Sequence
from itertools import groupby

import numpy as np

from firth import parallel
from firth.clouds.contexts import Contexts, Selection
from firth.clouds.embedding import placed, without_zero_vectors
from firth.clouds.models import GridModel
from firth.corpus.derived import Bundle
from firth.numeric import matrix_distances
from firth.numeric.arrays import Bools, Floats, Ints, Sparse, distinct
from firth.numeric.products import gram, rows_reaching, sandwich, sparse_times_dense
from firth.numeric.ranks import (
    cosine_distances,
    doubled_ranks,
    log_rank_table,
    log_ranks,
    row_distances,
    spread_lower,
)

# Models are compared on a subsample when tokens are many: all their matrices are held at once.
MOST_COMPARED = {"euclidean": 1000, "mantel": 700, "procrustes": 400}
MOST_CELLS = 220_000_000


def compare_models(
    models: Sequence[GridModel], contexts: Contexts, draw_order: Ints, measure: str
) -> Bundle:
    """Return the distances between models, and each one's counts of tokens and context words."""
    most = min(MOST_COMPARED[measure], int(np.sqrt(MOST_CELLS / len(models))))
    compared = np.sort(draw_order[:most])
    numbered = groupby(enumerate(models), key=lambda item: (item[1].context, item[1].ppmi))
    families = [(contexts.select(*key), list(members)) for key, members in numbered]
    space = _SharedSpace(contexts, models, [selection for selection, _ in families], compared)

    size, ranked = len(compared), measure == "euclidean"
    stack = np.zeros((size, len(models), size), np.uint16 if ranked else np.float32)
    present = np.zeros((len(models), size), np.bool_)
    counts = np.zeros((len(models), 2), np.int64)

    def run_family(family: tuple[Selection, list[tuple[int, GridModel]]]) -> None:
        selection, members = family
        results = space.distances(selection, [model for _, model in members])
        for (number, _), (kept, rows, distances) in zip(members, results, strict=True):
            present[number, rows] = True
            counts[number] = len(placed(kept)), len(kept.used_words)
            if len(rows):
                matrix = doubled_ranks(distances) if ranked else row_distances(log_ranks(distances))
                spread_lower(matrix, rows, stack, number)

    parallel.run("Computing models", run_family, families)
    with parallel.serial_blas():
        distances = _model_distances(stack, present, measure)
    return {"distances": distances, "counts": counts, "compared": size}


def _model_distances(stack: Ints, present: Bools, measure: str) -> Floats:
    if measure == "euclidean":
        return matrix_distances.mean_row_distance(stack, log_rank_table(len(stack)), present)
    if measure == "mantel":
        return matrix_distances.mantel_distance(stack, present)
    return matrix_distances.procrustes_distance(stack, present)


class _SharedSpace:
    """The second-order rows B of all context words, and what models can share of them.

    The dot products of token vectors are W (B B') W'. For a fixed set of dimensions, B B'
    serves every model. Where the dimensions are a model's own context words, they are few,
    and its vectors are computed outright.
    """

    def __init__(
        self,
        contexts: Contexts,
        models: Sequence[GridModel],
        selections: Sequence[Selection],
        compared: Ints,
    ) -> None:
        background = self._background = contexts.background
        self._compared = compared
        self._words = distinct(np.concatenate([s.used_words for s in selections]))
        fixed = {
            (model.length, model.pool): np.empty(0) for model in models if model.length != "FOC"
        }
        fixed = {key: background.dimensions(*key, self._words) for key in fixed}
        self._columns = distinct(np.concatenate([self._words, *fixed.values()]))
        self._rows = background.ppmi(self._words, self._columns)

        near = [s.words[np.isin(s.tokens, compared)] for s in selections]
        self._compared_words = np.searchsorted(self._words, distinct(np.concatenate(near)))
        rows = self._rows[self._compared_words]
        self._grams = dict(
            zip(fixed, _grams(rows, [self._mask(d) for d in fixed.values()]), strict=True)
        )
        self._has_vector = {
            key: rows_reaching(self._rows, np.searchsorted(self._columns, d))
            for key, d in fixed.items()
        }
        if any(model.length == "FOC" for model in models):
            self._among_words = self._rows[:, self._mask(self._words)]
            self._dense = self._among_words[self._compared_words].toarray()

    def distances(
        self, selection: Selection, models: Sequence[GridModel]
    ) -> Iterator[tuple[Selection, Ints, Floats]]:
        """Yield for each model what it keeps, which compared tokens those are, and their D."""
        weights = selection.matrix(self._words)[self._compared][:, self._compared_words]
        vectors = None
        for model in models:
            if model.length == "FOC":
                own = self._background.dimensions("FOC", model.pool, selection.used_words)
                own = np.searchsorted(self._words, own)
                has_vector = rows_reaching(self._among_words, own)
            else:
                has_vector = self._has_vector[model.length, model.pool]
            kept = without_zero_vectors(selection, self._words, has_vector)
            rows = np.flatnonzero(kept.has_words[self._compared])
            if model.length == "FOC":
                vectors = sparse_times_dense(weights, self._dense) if vectors is None else vectors
                chosen = vectors.take(own, axis=1)[rows]
                products = chosen @ chosen.T
            else:
                products = sandwich(weights[rows], self._grams[model.length, model.pool])
            yield kept, rows, cosine_distances(products)

    def _mask(self, dimensions: Ints) -> Bools:
        return np.isin(self._columns, dimensions)


def _grams(rows: Sparse, masks: list[Bools]) -> list[Floats]:
    """Return B B' for each set of columns. The sets overlap, and their common part is done once."""
    if not masks:
        return []
    common = np.logical_and.reduce(masks)
    shared = gram(rows[:, common])
    return [
        shared + gram(rows[:, mask & ~common]) if (mask & ~common).any() else shared
        for mask in masks
    ]
