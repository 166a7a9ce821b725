"""Running many models of the thesis at once, on the work that they share."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import groupby

import numpy as np

from firth.clouds.context.contexts import Selection
from firth.clouds.context.word_spaces import DENSE
from firth.clouds.models.embedding import Placing, without_zero_vectors
from firth.clouds.models.model import Materials
from firth.clouds.models.thesis import ThesisModel
from firth.numeric.arrays import Bools, Floats, Ints, Sparse, distinct
from firth.numeric.products import gram, rows_reaching, sandwich, sparse_times_dense
from firth.numeric.ranks import cosine_distances, doubled_ranks
from firth.system import parallel


def place_together(
    models: Mapping[int, ThesisModel],
    materials: Materials,
    compared: Ints,
    visitor: Callable[[Placing], None],
) -> None:
    """Show each numbered model's distances to `visitor`, from several threads."""
    grouped = groupby(models, key=lambda number: (models[number].context, models[number].ppmi))
    families = [(materials.contexts.select(*key), list(numbers)) for key, numbers in grouped]
    selections = [selection for selection, _ in families]
    space = _SharedSpace(materials, list(models.values()), selections, compared)

    def run_family(family: tuple[Selection, list[int]]) -> None:
        selection, numbers = family
        results = space.distances(selection, [models[number] for number in numbers])
        for number, (kept, rows, distances) in zip(numbers, results, strict=True):
            visitor(Placing(number, kept, rows, distances, doubled_ranks(distances)))

    parallel.run("Computing models", run_family, families)


class _SharedSpace:
    """The second-order rows B of all context words, and what models can share of them.

    The dot products of token vectors are W (B B') W'. For a fixed set of dimensions, B B'
    serves every model. Where the dimensions are a model's own context words, they are few,
    and its vectors are computed outright.
    """

    def __init__(
        self,
        materials: Materials,
        models: Sequence[ThesisModel],
        selections: Sequence[Selection],
        compared: Ints,
    ) -> None:
        background = self._background = materials.background
        self._compared = compared
        self._words = distinct(np.concatenate([s.used_words for s in selections]))
        fixed: dict[tuple[int | str, str], Ints] = {
            (model.length, model.pool): np.empty(0)
            for model in models
            if isinstance(model.length, int)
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
        for kind in DENSE.keys() & {model.length for model in models}:
            dense = materials.word_space(kind)[self._words].astype(np.float64)
            self._has_vector[kind, "all"] = np.asarray(dense.any(axis=1))
            self._grams[kind, "all"] = dense[self._compared_words] @ dense[self._compared_words].T
        if any(model.length == "FOC" for model in models):
            self._among_words = self._rows[:, self._mask(self._words)]
            self._dense = self._among_words[self._compared_words].toarray()

    def distances(
        self, selection: Selection, models: Sequence[ThesisModel]
    ) -> Iterator[tuple[Selection, Ints, Floats]]:
        """Yield for each model what it keeps, which compared tokens those are, and their D."""
        weights = selection.matrix(self._words)[self._compared][:, self._compared_words]
        vectors = None
        for model in models:
            if model.length == "FOC":
                dimensions = self._background.dimensions("FOC", model.pool, selection.used_words)
                dimensions = np.searchsorted(self._words, dimensions)
                has_vector = rows_reaching(self._among_words, dimensions)
            else:
                has_vector = self._has_vector[model.length, model.pool]
            kept = without_zero_vectors(selection, self._words, has_vector)
            rows = np.flatnonzero(kept.is_placed[self._compared])
            if model.length == "FOC":
                vectors = sparse_times_dense(weights, self._dense) if vectors is None else vectors
                chosen = vectors.take(dimensions, axis=1)[rows]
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
